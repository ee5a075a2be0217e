import type { IncomingMessage } from 'node:http';
import { HttpError } from './http-error.ts';

/** Refuses as soon as the limit is passed, where Express's parsers would first wait for the whole upload. */
export async function readBody(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  if ((request.headers['content-encoding'] ?? 'identity').toLowerCase() !== 'identity') {
    throw new HttpError(415, 'Send the request body uncompressed, without Content-Encoding.');
  }
  if (Number(request.headers['content-length']) > maxBytes) throw tooLarge(maxBytes);
  if (request.destroyed) throw cutShort();
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const onData = (chunk: Buffer): void => {
      size += chunk.length;
      if (size <= maxBytes) chunks.push(chunk);
      else settle(tooLarge(maxBytes));
    };
    const onClose = (): void => settle(cutShort());
    // The listeners go, so that a long event stream does not keep its request's body in memory.
    const settle = (error?: HttpError): void => {
      request.off('data', onData).off('end', settle).off('close', onClose);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks, size));
    };
    request.on('data', onData).on('end', settle).on('close', onClose);
  });
}

export function tooLarge(maxBytes: number): HttpError {
  return new HttpError(413, `The request body is larger than the limit of ${maxBytes} bytes.`);
}

function cutShort(): HttpError {
  return new HttpError(400, 'The connection closed before the request body was complete.');
}
