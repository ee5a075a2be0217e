import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { basename, extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { CliError, messageOf } from './exit.ts';
import type { Attachment } from './gateway-client.ts';

/** Far more than a gateway takes by default, and little enough to hold in memory. */
const maxMebibytes = 64;

const mediaTypes: Readonly<Record<string, string>> = {
  '.csv': 'text/csv',
  '.gif': 'image/gif',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.json': 'application/json',
  '.md': 'text/markdown',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.webp': 'image/webp',
};

/** Source code, logs and the like have too many extensions to list, so what reads as text is sent as text. */
function mediaTypeOf(path: string, bytes: Buffer): string {
  const isText = isUtf8(bytes) && !bytes.includes(0);
  return mediaTypes[extname(path).toLowerCase()] ?? (isText ? 'text/plain' : 'application/octet-stream');
}

export async function readAttachment(path: string): Promise<Attachment> {
  const maxBytes = maxMebibytes * 2 ** 20;
  // A pipe has no size to ask for. `end` is inclusive, so one byte too many is read.
  const bytes = await buffer(createReadStream(path, { end: maxBytes })).catch((error: unknown) => {
    throw new CliError('usage', `--file cannot read ${path}: ${messageOf(error)}`);
  });
  if (bytes.length === 0) throw new CliError('usage', `--file: ${path} is empty.`);
  if (bytes.length > maxBytes) throw new CliError('usage', `--file: ${path} is larger than ${maxMebibytes} MiB.`);
  return { filename: basename(path), mediaType: mediaTypeOf(path, bytes), bytes };
}
