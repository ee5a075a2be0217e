import { HandlerError } from './handler-error.ts';
import type { FilePart, Part } from './part.ts';

/**
 * Turns each `text/*` or JSON file into a text part between two lines that name it, for a model that takes no files.
 * One that cannot be read throws a `rejected` error.
 *
 * @example
 * const prompt = textOf(withTextFiles(turn.parts));
 */
export function withTextFiles(parts: readonly Part[]): Part[] {
  return parts.map((part) => {
    const text = part.type === 'file' && textOfFile(part);
    return text ? { type: 'text', text } : part;
  });
}

function textOfFile({ mediaType, filename, base64 }: FilePart): string | undefined {
  const type = /^\s*(text\/[\w.+-]+|application\/json)\s*(;|$)/i.exec(mediaType)?.[1]?.toLowerCase();
  if (!type) return undefined;
  const name = JSON.stringify(filename?.slice(0, 255) || 'unnamed');
  const refuse = (reason: string): HandlerError => new HandlerError(`The file ${name} ${reason}`, { code: 'rejected' });
  if (base64 === undefined)
    throw refuse('was given by address, which this agent does not fetch. Send its bytes instead.');
  const text = decode(Buffer.from(base64, 'base64'), /;\s*charset="?([\w-]+)/i.exec(mediaType)?.[1]);
  if (text === undefined || text.includes('\0')) throw refuse('cannot be read as text. Save it as UTF-8.');
  return `[File ${name} (${type})]\n${text}\n[End of file ${name}]`;
}

function decode(bytes: Buffer, charset: string | undefined): string | undefined {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be', efbb: 'utf-8' }[bytes.toString('hex', 0, 2)];
  const known = marked ?? charset;
  // What is unlabelled and not UTF-8 is most often a spreadsheet's export from Windows.
  for (const encoding of known ? [known] : ['utf-8', 'windows-1252']) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      // The bytes are in another encoding.
    }
  }
  return undefined;
}
