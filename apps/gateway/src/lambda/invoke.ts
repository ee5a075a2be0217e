import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { messageOf } from '../config/config-error.ts';
import {
  classify,
  type DirectEvent,
  type HttpEvent,
  isFromApiGateway,
  type LambdaContext,
  partitionOf,
} from './events.ts';
import { endToEndHeaders, forward } from './forward.ts';
import { type HttpAnswer, type Reply, refusal } from './replies.ts';
import type { LambdaApp } from './start-app.ts';

/** Time kept for handing tasks back and answering. */
const reserveMs = 2_000;
/** API Gateway stops waiting for a whole response after this long, however long the function may run. */
const apiGatewayWaitMs = 29_000;

/** A stream that outlasts the invocation just ends, and its reader can subscribe again. */
async function* bodyOf(response: IncomingMessage, cutOff: AbortSignal): AsyncGenerator<Buffer> {
  try {
    yield* response;
  } catch (error) {
    if (!cutOff.aborted) throw error;
  }
}

async function serveHttp(app: LambdaApp, event: HttpEvent, reply: Reply, cutOff: AbortSignal): Promise<unknown> {
  const answer = await forward(event, app.port, cutOff).then(
    (response): HttpAnswer => ({
      statusCode: response.statusCode ?? 500,
      headers: endToEndHeaders(response.headers),
      body: bodyOf(response, cutOff),
    }),
    (error: NodeJS.ErrnoException) => {
      if (cutOff.aborted) return refusal(504, 'The function ran out of time. Send the request again.');
      if (error.code === 'ERR_INVALID_CHAR') return refusal(400, 'A header has a character that HTTP does not allow.');
      throw error;
    },
  );
  return reply.send(answer, event, cutOff);
}

/** IAM has already decided who may invoke the function, so the event carries no token. The result is JSON text. */
async function serveDirect(
  { daemon, publicUrl = 'https://localhost' }: LambdaApp,
  event: DirectEvent,
  signal: AbortSignal,
): Promise<string> {
  let partition: string;
  try {
    partition = partitionOf(event);
  } catch (error) {
    return JSON.stringify({ jsonrpc: '2.0', id: event.id ?? null, error: { code: -32600, message: messageOf(error) } });
  }
  const principal = { subject: 'lambda:invoke', role: 'caller', partitions: [partition] } as const;
  return JSON.stringify(await daemon.dispatch({ principal, partition }, event, { publicUrl, signal }));
}

/** Serves one event. When this returns, the process owns no task, so it may be frozen or ended. */
export async function invoke(app: LambdaApp, given: unknown, context: LambdaContext, reply: Reply): Promise<unknown> {
  const event = classify(given);
  const isHurried = event.kind === 'http' && !reply.streams && isFromApiGateway(event.event);
  const timeMs = Math.min(context.getRemainingTimeInMillis(), isHurried ? apiGatewayWaitMs : Number.POSITIVE_INFINITY);
  const reserved = Math.min(reserveMs, timeMs / 3);
  const [deadline, cutOff] = [new AbortController(), new AbortController()];
  const timers = [
    setTimeout(() => deadline.abort(), timeMs - reserved),
    setTimeout(() => cutOff.abort(), timeMs - reserved / 3),
  ];

  async function serve(): Promise<unknown> {
    if (event.kind === 'http') return serveHttp(app, event.event, reply, cutOff.signal);
    if (event.kind === 'direct') return serveDirect(app, event.event, cutOff.signal);
    return app.daemon.runDueWork(deadline.signal);
  }

  const result = serve();
  const served = Promise.allSettled([result]);
  try {
    // Handing back ends subscriptions, so a request that still waits answers with the task as it stands.
    if (await Promise.race([served.then(() => false), once(deadline.signal, 'abort')]))
      await app.daemon.handBack(deadline.signal);
    await served;
    await app.daemon.handBack(deadline.signal);
    if (!cutOff.signal.aborted) await Promise.race([app.flush(), once(cutOff.signal, 'abort')]);
    return await result;
  } finally {
    for (const timer of timers) clearTimeout(timer);
  }
}
