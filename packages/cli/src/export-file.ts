import { createReadStream, existsSync } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { CliError, messageOf } from './exit.ts';

interface LastLine {
  type?: string;
  row?: { tasks: number; openTasks: number };
  detail?: string;
}

const lineFeed = 10;
/** A request of this size takes seconds on any store, so no proxy gives up on it. */
const stretchBytes = 2 * 1024 * 1024;
const tailBytes = 4_096;

async function readLastLine(file: string): Promise<LastLine> {
  await using handle = await open(file);
  const position = Math.max(0, (await handle.stat()).size - tailBytes);
  const { buffer, bytesRead } = await handle.read({ buffer: Buffer.alloc(tailBytes), position });
  try {
    return Object(JSON.parse(String(buffer.toString('utf8', 0, bytesRead).trimEnd().split('\n').at(-1))));
  } catch {
    return {};
  }
}

/** The file gets its name only once it is whole and on disk. Only its owner may read it. */
export async function saveExport(
  file: string,
  start: () => Promise<AsyncIterable<Uint8Array>>,
): Promise<{ tasks: number; openTasks: number }> {
  if (existsSync(file)) throw new CliError('usage', `${file} exists. Name a new file.`);
  const partial = `${file}.${process.pid}.partial`;
  const failed = (reason: string): CliError => new CliError('failed', `The export failed, and left no file. ${reason}`);
  try {
    await using handle = await open(partial, 'wx', 0o600).catch((error: unknown) => {
      throw new CliError('usage', `${file} cannot be written (${messageOf(error)}).`);
    });
    await handle
      .writeFile(await start())
      .catch((error: Error) => Promise.reject(failed(messageOf(error.cause ?? error))));
    await handle.sync();
    const { type, row, detail = 'The reply ended early.' } = await readLastLine(partial);
    if (type !== 'end' || !row) throw failed(detail);
    await rename(partial, file);
    return row;
  } finally {
    await rm(partial, { force: true });
  }
}

/** The file as requests: whole lines, each time after its first. A cut file is refused before any is sent. */
export async function* stretchesOf(file: string): AsyncGenerator<{ lines: Blob; more: boolean }> {
  const last = await readLastLine(file).catch((error: unknown) => {
    throw new CliError('usage', `${file} cannot be read (${messageOf(error)}).`);
  });
  if (last.type !== 'end') throw new CliError('usage', `${file} is cut short, or is no export of a tenant.`);
  let header: Buffer<ArrayBuffer> | undefined;
  let pieces: Buffer<ArrayBuffer>[] = [];
  let length = 0;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer<ArrayBuffer>>) {
    header ??= chunk.subarray(0, chunk.indexOf(lineFeed) + 1);
    length += chunk.length;
    const end = length < stretchBytes ? 0 : chunk.lastIndexOf(lineFeed) + 1;
    if (end > 0) {
      yield { lines: new Blob([...pieces, chunk.subarray(0, end)]), more: true };
      [pieces, length] = [[header], 0];
    }
    pieces.push(chunk.subarray(end));
  }
  yield { lines: new Blob(pieces), more: false };
}
