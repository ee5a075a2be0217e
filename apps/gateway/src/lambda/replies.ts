import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { STATUS_CODES } from 'node:http';
import type { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { HttpEvent } from './events.ts';

export interface HttpAnswer {
  statusCode: number;
  headers: Record<string, string>;
  body: AsyncIterable<Buffer> | Iterable<Buffer>;
}

/** One of Lambda's two ways to answer an HTTP event. */
export interface Reply {
  streams: boolean;
  /** Reads the whole answer, and gives what the handler should return. */
  send(answer: HttpAnswer, event: HttpEvent, signal: AbortSignal): Promise<unknown>;
}

/** The global `awslambda` of Lambda's Node.js runtime. */
export interface StreamingRuntime {
  streamifyResponse<Handler>(handler: Handler): Handler;
  HttpResponseStream: { from(stream: Writable, head: Omit<HttpAnswer, 'body'>): Writable };
}

const lambdaLimit = {
  bytes: 6 * 1024 * 1024,
  advice: "The response is over Lambda's limit of 6 MB. Ask with historyLength 0, or deploy the streaming handler.",
};
const loadBalancerLimit = {
  bytes: 1_000_000,
  advice: "The response is over the load balancer's limit of 1 MB. Ask with historyLength 0, or use a function URL.",
};

export function refusal(statusCode: number, detail: string): HttpAnswer {
  return {
    statusCode,
    headers: { 'content-type': 'application/json' },
    body: [Buffer.from(JSON.stringify({ detail }))],
  };
}

/** With multi-value headers turned on, a load balancer sends only those, and ignores any others in the answer. */
function headFor({ requestContext, multiValueHeaders }: HttpEvent, { statusCode, headers }: HttpAnswer): object {
  if (!requestContext.elb) return { statusCode, headers };
  const status = { statusCode, statusDescription: `${statusCode} ${STATUS_CODES[statusCode] ?? ''}` };
  if (!multiValueHeaders) return { ...status, headers };
  const lists = Object.entries(headers).map(([name, value]) => [name, [value]]);
  return { ...status, multiValueHeaders: Object.fromEntries(lists) };
}

export const bufferedReply: Reply = {
  streams: false,
  async send(answer, event, signal) {
    const bytes = Buffer.concat(await Array.fromAsync(answer.body));
    const isBase64Encoded = !isUtf8(bytes);
    const body = bytes.toString(isBase64Encoded ? 'base64' : 'utf8');
    const result = { ...headFor(event, answer), isBase64Encoded, body };
    const { bytes: maxBytes, advice } = event.requestContext.elb ? loadBalancerLimit : lambdaLimit;
    if (Buffer.byteLength(JSON.stringify(result)) <= maxBytes) return result;
    return bufferedReply.send(refusal(502, advice), event, signal);
  },
};

/** The stream stays open until `end`, since the function may be frozen as soon as it closes. */
export function streamedReply(
  runtime: StreamingRuntime,
  stream: Writable,
): Reply & { end(result: unknown): Promise<void> } {
  return {
    streams: true,
    async send({ body, ...head }, _event, signal) {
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
