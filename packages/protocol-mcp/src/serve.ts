import { DaemonError } from '@a2a-gateway/engine';
import { type EntryPoint, HttpError } from '@a2a-gateway/gateway-core';
import { CLIENT_CAPABILITIES_META_KEY, type ClientCapabilities, createMcpHandler } from '@modelcontextprotocol/server';
import type { Caller } from './caller.ts';
import { createServer } from './create-server.ts';
import type { McpOptions } from './mcp-options.ts';
import { Reply } from './reply.ts';
import { resumedCall, resumeId } from './resume.ts';
import type { Waits } from './waits.ts';

interface Exchange {
  request: Parameters<EntryPoint>[0];
  response: Parameters<EntryPoint>[1];
  context: Parameters<EntryPoint>[2];
  options: McpOptions;
  waits: Waits;
}

/** The SDK has checked these fields by the time that anything reads them. */
interface Envelope {
  id?: unknown;
  params?: { _meta?: { [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } };
}

/** Time to send a reply before the gateway ends the stream of credentials that expire. */
const expiryMarginMs = 1_000;
const loopbackNames = ['localhost', '127.0.0.1', '[::1]'];
const headersOfProtocol = ['accept', 'content-type', 'mcp-protocol-version', 'mcp-method', 'mcp-name'];

/** MCP asks for this check even of a request with a token. */
function checkOrigin({ request, response, context }: Exchange): void {
  const { origin } = request.headers;
  if (origin === undefined) return;
  // The public URL may come from the request, and over plain HTTP anyone can point a name of theirs at this address.
  const own = new URL(context.publicUrl);
  if (origin === own.origin && (own.protocol === 'https:' || loopbackNames.includes(own.hostname))) return;
  if (['*', origin].includes(String(response.getHeader('access-control-allow-origin')))) return;
  throw new HttpError(403, 'A page of this origin may not call the MCP endpoint. List it in the CORS origins.');
}

async function readMessage({ request, context }: Exchange): Promise<{ message: unknown; headers: Headers }> {
  const headers = new Headers(
    headersOfProtocol.flatMap((name) => request.headersDistinct[name]?.map((value) => [name, value]) ?? []),
  );
  if (request.method === 'POST') {
    const message = await context.readJson();
    // One request would start many tasks, and count once against the rate limit.
    if (Array.isArray(message)) throw new HttpError(400, 'MCP has no batches. Send one message in each request.');
    return { message, headers };
  }
  const eventId = request.get('last-event-id');
  if (eventId === undefined)
    throw new HttpError(405, 'This MCP endpoint has no sessions. Send a POST.', { headers: { Allow: 'POST' } });
  headers.set('accept', 'application/json, text/event-stream');
  headers.set('content-type', 'application/json');
  return { message: resumedCall(eventId), headers };
}

function tasksOf({ engine }: McpOptions, access: Caller['access']): Caller['tasks'] {
  try {
    return engine.tasks(access);
  } catch (error) {
    throw DaemonError.is(error) ? new HttpError(error.code === 'forbidden' ? 403 : 400, error.message) : error;
  }
}

/** Answers one request with a server of its own, so that nothing is kept between two. */
export async function serve(exchange: Exchange): Promise<void> {
  const { request, response, context, options, waits } = exchange;
  const { principal, partition, publicUrl, logger } = context;
  if (!principal || partition === undefined)
    throw new HttpError(403, 'The MCP route needs sign-in, and {endpoint_id} in its path.');
  checkOrigin(exchange);
  const { message, headers } = await readMessage(exchange);
  const access = { principal, partition };
  const tasks = tasksOf(options, access);
  const { id: requestId, params } = (message ?? {}) as Envelope;
  const reply = new Reply(response, context, requestId);
  if (request.method !== 'POST') reply.openStream();

  await waits.during(async (shutdown) => {
    let era: string | undefined;
    const caller: Caller = {
      ...{ access, tasks, logger },
      hurry: AbortSignal.any([shutdown, reply.closed]),
      agents: options.engine.agents,
      traceparent: request.headers.traceparent,
      delegation: request.get('x-delegation'),
      capabilities: params?._meta?.[CLIENT_CAPABILITIES_META_KEY] ?? {},
      approvalUrl: (taskId) => options.approvalUrl?.({ publicUrl, partition, taskId }),
      waitMs: Math.min(waits.longestMs, (principal.expiresAt ?? Infinity) - Date.now() - expiryMarginMs),
      // Before 2026-07-28, a broken connection says nothing of what the client wants.
      hasCanceled: () => era === 'modern' && reply.wasAbandoned,
      openStream: () => reply.openStream(),
      allowResuming(wait) {
        const id = resumeId(headers.get('mcp-protocol-version'), requestId, wait);
        if (id !== undefined) reply.markResumable(id);
      },
      reserve: async (value) => context.reserveReply?.(value),
    };
    const handler = createMcpHandler(
      (made) => {
        era = made.era;
        return createServer(caller, options.version);
      },
      // The gateway's streams keep themselves alive. What the SDK reports here is nearly always a client's mistake.
      { keepAliveMs: 0, onerror: (error) => logger.debug({ error: error.message }, 'an MCP request was refused') },
    );
    const sent = new Request(publicUrl, { method: 'POST', headers, signal: reply.closed });
    await reply.relay(await handler.fetch(sent, { parsedBody: message }));
  });
}
