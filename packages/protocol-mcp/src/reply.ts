import { StringDecoder } from 'node:string_decoder';
import type { EntryPoint, EventStream, RequestContext } from '@a2a-gateway/gateway-core';
import { createParser } from 'eventsource-parser';

type HttpResponse = Parameters<EntryPoint>[1];

/** Clients try twice to resume a stream, so this gives a gateway ten seconds to restart. */
const resumeAfterMs = 5_000;

/** Shared, since making one and its stack for each call is slow. */
const replyClosed = Object.freeze(new DOMException('The reply is closed.', 'AbortError'));

async function readMessages(reply: Response, onMessage: (message: string) => void): Promise<void> {
  if (!reply.body) return;
  if (!reply.headers.get('content-type')?.startsWith('text/event-stream')) return onMessage(await reply.text());
  const parser = createParser({ onEvent: ({ data }) => onMessage(data) });
  const decoder = new StringDecoder();
  for await (const chunk of reply.body) parser.feed(decoder.write(chunk));
}

/**
 * Carries the SDK's reply over the gateway's own streams, which its Node adapter would go round: they have the
 * partition's limits and memory, and end with the credentials. A call that does not wait gets plain JSON.
 */
export class Reply {
  readonly #response: HttpResponse;
  readonly #context: RequestContext;
  readonly #requestId: unknown;
  readonly #closed = new AbortController();
  #stream: EventStream | undefined;
  #wasAbandoned = false;
  #isComplete = false;

  constructor(response: HttpResponse, context: RequestContext, requestId: unknown) {
    this.#response = response;
    this.#context = context;
    this.#requestId = requestId;
    if (response.destroyed) this.#close();
    response.on('close', () => this.#close());
  }

  /** Aborts once nothing more can be sent. */
  get closed(): AbortSignal {
    return this.#closed.signal;
  }

  /** Whether the client hung up, rather than the gateway. */
  get wasAbandoned(): boolean {
    return this.#wasAbandoned;
  }

  openStream(): void {
    if (this.#stream) return;
    this.#stream = this.#context.openStream({
      endsAt: this.#context.principal?.expiresAt,
      lastEvent: () => this.#lastEvent(),
    });
    this.#stream.onClose(() => this.#close());
  }

  markResumable(id: string): void {
    this.#stream?.send('', { id, retryMs: resumeAfterMs });
  }

  async relay(reply: Response): Promise<void> {
    const held: string[] = [];
    await readMessages(reply, (message) => (this.#stream ? this.#stream.send(message) : held.push(message)));
    if (held.length > 1) this.openStream();
    this.#isComplete = true;
    if (this.#stream) {
      for (const message of held) this.#stream.send(message);
      this.#stream.end();
    } else if (held[0]) this.#response.status(reply.status).type('json').end(held[0]);
    else this.#response.status(reply.status).end();
  }

  /** Without it, a client waits for the reply until its own time limit. */
  #lastEvent(): { data: string } | undefined {
    if (this.#isComplete) return undefined;
    const error = { code: -32000, message: 'The gateway ended this call, as its credentials are no longer valid.' };
    return { data: JSON.stringify({ jsonrpc: '2.0', id: this.#requestId, error }) };
  }

  #close(): void {
    this.#wasAbandoned ||= !this.closed.aborted && !this.#response.writableEnded;
    this.#closed.abort(replyClosed);
  }
}
