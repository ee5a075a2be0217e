import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { type ModelMessage, textOfMessage } from '../model/scripted-model.ts';
import { type FakeRun, type RunEvent, RunPlayer, type Step } from './fake-run.ts';
import { FrameQueue, seededSizes } from './frame-queue.ts';
import { chatChunk, chatFrame, isFinal, runFrame } from './frames.ts';
import { ReplayLog } from './replay-log.ts';

export type { FakeApproval, FakeRun, Step } from './fake-run.ts';

/** Steps, or a function from the prompt to steps. A generator is read one step at a time, as the run plays. */
export type Script = readonly Step[] | ((prompt: string) => Iterable<Step>);

export interface FakeHermesOptions {
  /** For prompts that no `on` matches. The default answers `Echo: <prompt>`. */
  script?: Script;
  apiKey?: string;
  /** Defaults to an ephemeral port. */
  port?: number;
  /** Runs past this many get a 429. Defaults to 10, as in Hermes. */
  maxConcurrentRuns?: number;
  /** Seconds until an unanswered approval silently expires. Defaults to 60, as in Hermes. */
  approvalTimeout?: number;
  /** Splits every stream at arbitrary bytes, chosen by this seed. */
  splitSeed?: number;
  /**
   * Plays a release after 0.19, as its source and documentation describe it: none has been run. Not all of them have
   * `replay`. A `profile` is the model name that it lists.
   */
  newer?: { replay?: boolean; profile?: string };
}

export interface FakeHermes {
  url: string;
  apiKey: string;
  /** Every run and chat completion that was started, oldest first. */
  runs: FakeRun[];
  /** How many requests got a 429. */
  readonly refusals: number;
  /** Scripts the prompts that contain `marker`. The latest matching script wins. */
  on(marker: string, script: Script): void;
  /** Those whose prompt contains `marker`. */
  runsOf(marker: string): FakeRun[];
  /** While true, new runs get a 503 with `Retry-After`, as they do while Hermes stops. */
  draining: boolean;
  /** While above zero, a run that is accepted loses its reply with the connection, and this counts down. */
  repliesToLose: number;
  /** Drops every connection. Runs carry on. */
  disconnect(): void;
  /** Drops every connection and forgets every run, as a restart does. The records stay. */
  restart(): void;
  close(): Promise<void>;
}

type Body = Record<string, unknown>;

const maxBodyBytes = 10_000_000;
const newerFeatures = {
  run_steer: true,
  runs_idempotency: { supported: true, durable: true, retention_seconds: 86_400 },
};

/** Starts a stand-in for the API server of Hermes Agent 0.19 on loopback. Its chat completions always stream. */
export async function startFakeHermes({
  script: fallback = (prompt) => ['Echo: ', prompt],
  apiKey = 'fake-hermes-key-0123456789',
  port = 0,
  maxConcurrentRuns = 10,
  approvalTimeout = 60,
  splitSeed,
  newer,
}: FakeHermesOptions = {}): Promise<FakeHermes> {
  const runs: FakeRun[] = [];
  const scripts: { marker: string; script: Script }[] = [];
  const known = new Map<string, { player: RunPlayer; queue: FrameQueue; log?: ReplayLog }>();
  /** Later releases keep these through a restart. */
  const keyed = new Map<string, { request: string; runId: string; lastStatus?: object }>();
  const modelName = newer?.profile ?? 'hermes-agent';
  const active = new Set<RunPlayer>();
  let refusals = 0;

  function start(mode: FakeRun['mode'], request: IncomingMessage, body: Body, response: ServerResponse): void {
    if (hermes.draining) {
      response.setHeader('retry-after', '1');
      refuse(response, 503, 'Gateway is draining existing work; retry shortly.', 'gateway_draining');
      return;
    }
    const key = newer && mode === 'run' ? request.headers['idempotency-key']?.toString() : undefined;
    const fingerprint = key ? JSON.stringify([body, request.headers['x-hermes-session-key']]) : '';
    const earlier = key && keyed.get(key);
    if (earlier) {
      if (earlier.request === fingerprint) accept(response, earlier.runId, true);
      else refuse(response, 409, 'The key was used with another request', 'idempotency_key_conflict');
      return;
    }
    if (active.size >= maxConcurrentRuns) {
      refusals++;
      response.setHeader('retry-after', '1');
      refuse(response, 429, `Too many concurrent runs (max ${maxConcurrentRuns})`, 'rate_limit_exceeded');
      return;
    }
    const input = (mode === 'run' ? body.input : body.messages) as string | ModelMessage[] | undefined;
    const message = typeof input === 'string' ? { role: 'user', content: input } : input?.at(-1);
    if (!message?.content) {
      refuse(response, 400, 'No user message found in input', null);
      return;
    }

    const prompt = textOfMessage(message);
    const queue = new FrameQueue(splitSeed === undefined ? undefined : seededSizes(splitSeed + runs.length));
    const log = newer?.replay && mode === 'run' ? new ReplayLog() : undefined;
    function forward(event: RunEvent): void {
      const frame = mode === 'run' ? runFrame(event) : chatFrame(event);
      if (log) log.add(event);
      else if (frame) queue.send(frame);
      if (!isFinal(event)) return;
      queue.end();
      active.delete(player);
    }
    const listener = { event: forward, cut: () => (log ?? queue).cut() };
    const rules = { approvalTimeoutMs: approvalTimeout * 1000, isNewer: newer !== undefined };
    const player = new RunPlayer({ mode, prompt, body, headers: request.headers }, listener, rules);
    runs.push(player.record);
    active.add(player);
    if (mode === 'run') {
      known.set(player.record.id, { player, queue, log });
      if (key) keyed.set(key, { request: fingerprint, runId: player.record.id });
      accept(response, player.record.id, false);
    } else {
      queue.attach(response);
      queue.send(chatChunk({ role: 'assistant' }));
      response.on('close', () => player.stop());
    }
    const script = scripts.findLast(({ marker }) => prompt.includes(marker))?.script ?? fallback;
    // A later release hands any other name to the provider.
    if (newer && mode === 'run' && (body.model ?? modelName) !== modelName)
      void player.play([{ fail: 'Unknown model' }]);
    else void player.play(typeof script === 'function' ? script(prompt) : script);
  }

  function accept(response: ServerResponse, runId: string, replayed: boolean): void {
    if (hermes.repliesToLose > 0) {
      hermes.repliesToLose--;
      response.destroy();
    } else reply(response, 202, { run_id: runId, status: 'started', ...(newer && { replayed }) });
  }

  function serveRun(id: string, action: string, body: Body, response: ServerResponse): void {
    const { player, queue, log } = known.get(id) ?? {};
    const kept = !player && action === 'GET ' && [...keyed.values()].find(({ runId }) => runId === id)?.lastStatus;
    if (player && action === 'POST /stop') player.record.stops++;

    if (player && action === 'GET ') reply(response, 200, player.status());
    else if (kept) reply(response, 200, kept);
    else if (log && action === 'GET /events') log.attach(response);
    else if (queue?.destroyed === false && action === 'GET /events') queue.attach(response);
    else if (player && action === 'POST /approval') serveApproval(player, body, response);
    else if (player?.finished === false && action === 'POST /stop') {
      player.stop();
      reply(response, 200, { run_id: id, status: 'stopping' });
    } else refuse(response, 404, `Run not found: ${id}`, 'run_not_found');
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const route = `${request.method} ${request.url}`;
    const raw = request.method === 'POST' ? await text(request) : '';
    const body: Body = raw ? JSON.parse(raw) : {};
    const [, id, action = ''] = /^\/v1\/runs\/([^/]+)(\/\w+)?$/.exec(request.url ?? '') ?? [];
    const routes = ['GET /v1/models', 'GET /v1/capabilities', 'POST /v1/runs', 'POST /v1/chat/completions'];

    if (route === 'GET /health') reply(response, 200, { status: 'ok', platform: 'hermes-agent', version: '0.19.0' });
    else if (!id && !routes.includes(route)) response.writeHead(404).end('404: Not Found');
    else if (Buffer.byteLength(raw) > maxBodyBytes) refuse(response, 413, 'Request body too large.', 'body_too_large');
    else if (request.headers.authorization !== `Bearer ${apiKey}`)
      refuse(response, 401, 'Invalid API key', 'invalid_api_key');
    else if (id) serveRun(id, `${request.method} ${action}`, body, response);
    else if (route === 'GET /v1/models')
      reply(response, 200, { object: 'list', data: [{ id: modelName, object: 'model' }] });
    else if (route === 'GET /v1/capabilities')
      reply(response, 200, { features: { run_submission: true, ...(newer && newerFeatures) } });
    else start(route === 'POST /v1/runs' ? 'run' : 'chat', request, body, response);
  }

  const server = createServer({ keepAliveTimeout: 75_000 }, (request, response) => {
    serve(request, response).catch((error: Error) => refuse(response, 400, error.message, null));
  });
  await once(server.listen({ port, host: '127.0.0.1', backlog: 4096 }), 'listening');

  function restart(): void {
    server.closeAllConnections();
    for (const entry of keyed.values()) {
      const player = known.get(entry.runId)?.player;
      if (player) entry.lastStatus = player.finished ? player.status() : { run_id: entry.runId, status: 'interrupted' };
    }
    known.clear();
    for (const player of active) player.stop();
  }

  const hermes: FakeHermes = {
    draining: false,
    repliesToLose: 0,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    runs,
    get refusals() {
      return refusals;
    },
    on: (marker, script) => void scripts.push({ marker, script }),
    runsOf: (marker) => runs.filter(({ prompt }) => prompt.includes(marker)),
    disconnect: () => server.closeAllConnections(),
    restart,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      restart();
      await closed;
    },
  };
  return hermes;
}

function serveApproval(player: RunPlayer, { choice, all, request_id }: Body, response: ServerResponse): void {
  const { id } = player.record;
  if (typeof choice !== 'string' || !['once', 'session', 'always', 'deny'].includes(choice)) {
    refuse(response, 400, 'Invalid approval choice', 'invalid_approval_choice');
  } else if (player.finished) {
    refuse(response, 409, `Run has no active approval session: ${id}`, 'approval_not_active');
  } else {
    const resolved = player.answer(choice, all === true, request_id);
    if (resolved === 0) refuse(response, 409, `Run has no pending approval: ${id}`, 'approval_not_pending');
    else reply(response, 200, { object: 'hermes.run.approval_response', run_id: id, choice, resolved });
  }
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, status: number, message: string, code: string | null): void {
  const type = status === 429 ? 'rate_limit_error' : 'invalid_request_error';
  reply(response, status, { error: { message, type, param: null, code } });
}
