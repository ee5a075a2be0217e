import { Writable } from 'node:stream';

// The process of a function: a stand-in for Lambda's Node.js runtime, which takes invocations over IPC.

export interface Invocation {
  event: unknown;
  timeoutMs: number;
}

export type Report = { head: object } | { chunk: string } | { result: unknown } | { error: string };

const report = (message: Report): boolean | undefined => process.send?.(message);
const streaming = new WeakSet<object>();
const heads = new WeakMap<Writable, object>();

Object.assign(globalThis, {
  awslambda: {
    streamifyResponse: (handler: object) => streaming.add(handler) && handler,
    HttpResponseStream: { from: (stream: Writable, head: object) => heads.set(stream, head) && stream },
  },
});

const [file = '', name = ''] = process.argv.slice(2);
const handler = (await import(file))[name];

function responseStream(): Writable {
  const stream: Writable = new Writable({
    write(chunk: Buffer, _encoding, done) {
      // As in Lambda, the status and headers go out only with a write.
      const head = heads.get(stream);
      if (head && heads.delete(stream)) report({ head });
      report({ chunk: chunk.toString('base64') });
      done();
    },
    final(done) {
      report({ result: undefined });
      done();
    },
  });
  return stream;
}

process.on('message', async ({ event, timeoutMs }: Invocation) => {
  const endsAt = Date.now() + timeoutMs;
  const context = { getRemainingTimeInMillis: (): number => endsAt - Date.now() };
  const timer = setTimeout(() => report({ error: 'Task timed out' }), timeoutMs);
  try {
    if (streaming.has(handler)) await handler(event, responseStream(), context);
    else report({ result: await handler(event, context) });
  } catch (error) {
    report({ error: String(error) });
  }
  clearTimeout(timer);
});
