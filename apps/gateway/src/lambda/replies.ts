import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';

export interface HttpAnswer {
  statusCode: number;
  headers: Record<string, string>;
  body: AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** One of Lambda's two ways to answer an HTTP event. */
export interface Reply {
  streams: boolean;
  /** Reads the whole answer, and gives what the handler should return. */
  send(answer: HttpAnswer, signal: AbortSignal): Promise<unknown>;
}

/** The global `awslambda` of Lambda's Node.js runtime. */
export interface StreamingRuntime {
  streamifyResponse<Handler>(handler: Handler): Handler;
  HttpResponseStream: { from(stream: Writable, head: Omit<HttpAnswer, 'body'>): Writable };
}

const maxBufferedBytes = 6 * 1024 * 1024;

export function refusal(statusCode: number, detail: string): HttpAnswer {
  return {
    statusCode,
    headers: { 'content-type': 'application/json' },
    body: [Buffer.from(JSON.stringify({ detail }))],
  };
}

export const bufferedReply: Reply = {
  streams: false,
  async send({ statusCode, headers, body }, signal) {
    const bytes = Buffer.concat(await Array.fromAsync(body));
    const isBase64Encoded = !isUtf8(bytes);
    const result = { statusCode, headers, isBase64Encoded, body: bytes.toString(isBase64Encoded ? 'base64' : 'utf8') };
    if (Buffer.byteLength(JSON.stringify(result)) <= maxBufferedBytes) return result;
    const detail =
      "The response is over Lambda's limit of 6 MB. Ask with historyLength 0, or deploy the streaming handler.";
    return bufferedReply.send(refusal(502, detail), signal);
  },
};

/** The stream stays open until `end`, since the function may be frozen as soon as it closes. */
export function streamedReply(
  runtime: StreamingRuntime,
  stream: Writable,
): Reply & { end(result: unknown): Promise<void> } {
  return {
    streams: true,
    async send({ body, ...head }, signal) {
      const response = runtime.HttpResponseStream.from(stream, head);
      // The status and headers go out with the first write, which an empty body would never make.
      response.write('');
      for await (const chunk of body) {
        if (!response.write(chunk)) await once(response, 'drain', { signal });
      }
    },
    async end(result) {
      if (result !== undefined) stream.write(JSON.stringify(result));
      stream.end();
      await finished(stream);
    },
  };
}
