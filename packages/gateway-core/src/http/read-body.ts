import type { IncomingMessage } from 'node:http';
import { HttpError } from './http-error.ts';

export interface BodyRules {
  maxBytes: number;
  /** How long the upload may make no progress. */
  stallMs: number;
  /** Asks for room, and throws to refuse. A body that is let in without room must come whole within `hurriedMs`. */
  reserve(bytes: number): boolean;
}

const hurriedMs = 5000;

/** Refuses as soon as a limit is passed, where Express's parsers would first wait for the whole upload. */
export async function readBody(request: IncomingMessage, { maxBytes, stallMs, reserve }: BodyRules): Promise<Buffer> {
  if ((request.headers['content-encoding'] ?? 'identity').toLowerCase() !== 'identity') {
    throw new HttpError(415, 'Send the request body uncompressed, without Content-Encoding.');
  }
  const declared = Number(request.headers['content-length']) || 0;
  if (declared > maxBytes) throw tooLarge(maxBytes);
  if (request.destroyed) throw cutShort();
  const hasRoom = reserve(declared);
  // One buffer, since a list of chunks takes a hundred times their size when each is one byte.
  let body = Buffer.allocUnsafe(declared);
  let size = 0;

  function append(chunk: Buffer): void {
    const needed = size + chunk.length;
    if (needed > maxBytes) throw tooLarge(maxBytes);
    if (needed > declared) reserve(needed);
    if (needed > body.length) body = Buffer.concat([body.subarray(0, size)], Math.min(maxBytes, 2 * needed));
    size += chunk.copy(body, size);
  }

  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => settle(stalled()), hasRoom ? stallMs : Math.min(stallMs, hurriedMs));
    const onData = (chunk: Buffer): void => {
      try {
        append(chunk);
        if (hasRoom) timer.refresh();
      } catch (error) {
        settle(error);
      }
    };
    const onClose = (): void => settle(cutShort());
    // The listeners go, so that a long event stream does not keep its request's body in memory.
    const settle = (error?: unknown): void => {
      clearTimeout(timer);
      request.off('data', onData).off('end', settle).off('close', onClose);
      if (error) reject(error);
      else resolve(body.subarray(0, size));
    };
    request.on('data', onData).on('end', settle).on('close', onClose);
  });
}

function stalled(): HttpError {
  return new HttpError(408, 'The request body stopped arriving. Send it again.', { headers: { Connection: 'close' } });
}

export function tooLarge(maxBytes: number): HttpError {
  return new HttpError(413, `The request body is larger than the limit of ${maxBytes} bytes.`);
}

function cutShort(): HttpError {
  return new HttpError(400, 'The connection closed before the request body was complete.');
}
