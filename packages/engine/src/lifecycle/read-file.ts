import { DaemonError } from '../daemon-error.ts';
import { FileKey } from './file-key.ts';
import { fileFormat, fileVersion, headerSchema, type Line, lineSchema } from './file-lines.ts';

export type Bytes = AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>;

/** A line of the file that has passed its checks. The header is number 1. */
export type NumberedLine = Line & { n: number; bytes: number };

const [lineFeed, carriageReturn] = [10, 13];
const maxHeaderBytes = 4_096;
/** Room for a task of the default limits' size, at three bytes a character. */
const maxLineBytes = 256 * 1024 * 1024;

export function badFile(message: string): DaemonError {
  return new DaemonError('invalid-request', message);
}

const notAnExport = (): DaemonError => badFile('This is no export of a tenant, or its first line is damaged.');

/** Lines stay bytes until their code is checked, so junk never reaches the heap. */
async function* splitLines(file: Bytes): AsyncGenerator<Buffer> {
  let pieces: Uint8Array[] = [];
  let length = 0;
  let isFirst = true;
  const take = (): Buffer => {
    const line = Buffer.concat(pieces);
    [pieces, length, isFirst] = [[], 0, false];
    return line.at(-1) === carriageReturn ? line.subarray(0, -1) : line;
  };
  for await (const given of file) {
    const chunk = typeof given === 'string' ? Buffer.from(given) : given;
    for (let start = 0; start < chunk.length; ) {
      const found = chunk.indexOf(lineFeed, start);
      const end = found < 0 ? chunk.length : found;
      pieces.push(chunk.subarray(start, end));
      length += end - start;
      if (isFirst && length > maxHeaderBytes) throw notAnExport();
      if (length > maxLineBytes) throw badFile(`A line of the file is longer than ${maxLineBytes} bytes.`);
      if (found >= 0 && length > 0) yield take();
      start = end + 1;
    }
  }
  if (length > 0) yield take();
}

function readHeader(line: Buffer | undefined): { partition: string; salt: string } {
  let fields: { format?: unknown; version?: unknown } | null;
  try {
    fields = JSON.parse(String(line));
  } catch {
    throw notAnExport();
  }
  if (fields?.format !== fileFormat || typeof fields.version !== 'number') throw notAnExport();
  if (fields.version !== fileVersion)
    throw badFile(
      `The file has version ${fields.version}, and this gateway reads ${fileVersion}. Upgrade the gateway.`,
    );
  const header = headerSchema.safeParse(fields);
  if (!header.success) throw notAnExport();
  return header.data;
}

async function* checkLines(lines: AsyncIterable<Buffer>, key: FileKey): AsyncGenerator<NumberedLine> {
  let last: NumberedLine | undefined;
  for await (const bytes of lines) {
    if (bytes.length === 0) continue;
    const place = last ? `Line ${last.n + 1} of the file` : 'The line after the header';
    const fields = key.read(bytes);
    if (!fields) throw badFile(`${place} is damaged or cut short. Import a whole copy.`);
    const n = Number(Reflect.get(fields, 'n'));
    if (last && n !== last.n + 1) throw badFile(`${place} is missing or out of place. Import a whole copy.`);
    const line = lineSchema.safeParse(fields);
    if (!line.success) {
      const [issue] = line.error.issues;
      throw badFile(`${place} is not valid. ${issue?.path.join('.')}: ${issue?.message}`);
    }
    last = { ...line.data, n, bytes: bytes.length };
    yield last;
  }
}

/** Checks the header at once, and the other lines as they are read. They follow each other, but may start anywhere. */
export async function readFile(
  file: Bytes,
  { partition, passphrase }: { partition: string; passphrase: string },
): Promise<{ id: string; lines: AsyncIterable<NumberedLine> } & AsyncDisposable> {
  const lines = splitLines(file);
  const close = async (): Promise<void> => void (await lines.return(undefined));
  try {
    const first = (await lines.next()).value as Buffer | undefined;
    const header = readHeader(first);
    const key = await FileKey.of(passphrase, header.salt);
    if (!key.read(first as Buffer)) throw badFile("The passphrase is wrong, or the file's first line is damaged.");
    if (header.partition !== partition) {
      const reason = 'A tenant keeps its name, which is part of its keys and conversations.';
      throw badFile(`The file is of ${header.partition}, not of ${partition}. ${reason}`);
    }
    return { id: header.salt, lines: checkLines(lines, key), [Symbol.asyncDispose]: close };
  } catch (error) {
    await close();
    throw error;
  }
}
