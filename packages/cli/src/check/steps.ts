import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CliError } from '../exit.ts';
import { path, type RpcReply } from '../gateway-client.ts';
import { answerOf, Blocked, type FeedFrame, type Probe, type WireTask } from './probe.ts';

/** `run` returns what it saw, and throws unless that is right. */
export interface Step {
  name: string;
  hint: string;
  run(probe: Probe): Promise<string>;
}

export function insist(condition: unknown, otherwise: string): asserts condition {
  if (!condition) throw new Error(otherwise);
}

async function statusOf(request: Promise<unknown>): Promise<number> {
  try {
    await request;
    return 200;
  } catch (error) {
    if (error instanceof CliError && error.status !== undefined) return error.status;
    throw error;
  }
}

/** A handler with no health check is judged by whether its backend answers a task. */
async function provenByTask(probe: Probe): Promise<string> {
  await probe.task();
  return 'the handler has no health check, but a task completed';
}

/** The feed's frames for the test task, up to its final one, which may trail the HTTP reply. */
async function framesOfTask(probe: Probe): Promise<FeedFrame[]> {
  const feed = await probe.feed();
  const { id } = await probe.task();
  const deadline = Date.now() + 10_000;
  for (;;) {
    const frames = feed.filter(({ task_id }) => task_id === id);
    const end = frames.findIndex(({ state }) => state === 'completed');
    if (end >= 0) return frames.slice(0, end + 1);
    if (Date.now() > deadline) return frames;
    await sleep(20);
  }
}

async function cancelOne(probe: Probe, triesLeft = 3): Promise<string> {
  const { id: agentId } = await probe.agent();
  const id = await probe.client.send(agentId, 'This is a cancellation test. Use no tools, and count from 1 to 200.');
  const refusal = await probe.call('CancelTask', { id }).then(
    () => undefined,
    (error: Error) => error.message,
  );
  const { state } = (await probe.call<WireTask>('GetTask', { id })).status;
  // A quick agent can finish before the cancel arrives.
  if (state === 'TASK_STATE_COMPLETED' && triesLeft > 1) return cancelOne(probe, triesLeft - 1);
  insist(state === 'TASK_STATE_CANCELED', `The task is ${state}. ${refusal ?? ''}`.trim());
  return `task ${id}`;
}

const seeLog = "The gateway's log has the cause.";
const proxyHint =
  'A proxy in front must pass event streams on unbuffered, and the route manifest must list /{endpoint_id}/a2a_sse.';

export const steps: readonly Step[] = [
  {
    name: 'gateway health',
    hint: 'Check that the gateway runs, and that --url, or GATEWAY_HOST and GATEWAY_PORT, name it.',
    run: (probe) => probe.gateway(),
  },
  {
    name: 'readiness',
    hint: 'The gateway is stopping, or cannot reach its database. Check that the database runs, and DATABASE_URL or PG_*.',
    async run(probe) {
      await probe.gateway();
      await probe.client.json('/ready', { token: null });
      return 'the database answers';
    },
  },
  {
    name: 'sign-in',
    hint: "Pass an operator's or admin's --token, or run this with the gateway's JWT_SECRET_KEY.",
    async run(probe) {
      const { subject, role } = await probe.signedIn();
      return `${subject}, as ${role}`;
    },
  },
  // Before any step that sends a task.
  {
    name: 'feed connection',
    hint: proxyHint,
    async run(probe) {
      await probe.feed();
      return 'connected';
    },
  },
  {
    name: 'agent settings',
    hint: 'Set HERMES_API_URL and HERMES_API_KEY for the default agent, or choose another with --agent.',
    async run(probe) {
      const { id, type } = await probe.agent();
      return `${id} (${type})`;
    },
  },
  {
    name: 'backend health',
    hint: 'Start the backend, and check that the gateway can reach its address, such as HERMES_API_URL.',
    async run(probe) {
      const { status, detail } = await probe.health();
      if (status === 'unchecked') return provenByTask(probe);
      insist(status === 'ok' || status === 'unauthorized', detail ?? status);
      return 'it answers';
    },
  },
  {
    name: 'backend key',
    hint: "Give the agent its backend's key. For Hermes, HERMES_API_KEY must equal Hermes' API_SERVER_KEY.",
    async run(probe) {
      const { status, detail } = await probe.health();
      if (status === 'unchecked') return provenByTask(probe);
      insist(status !== 'unauthorized', detail ?? status);
      if (status !== 'ok') throw new Blocked('The backend is not healthy.');
      return 'it is accepted';
    },
  },
  {
    name: 'agent card',
    hint: 'Clients call the address on the card. Behind a proxy, set GATEWAY_PUBLIC_URL.',
    async run(probe) {
      const route = `${probe.client.agentPath((await probe.agent()).id)}.well-known/agent-card.json`;
      type Card = { supportedInterfaces?: { protocolBinding: string; url: string }[] };
      const card = await probe.client.json<Card>(route, { token: null });
      const url = card.supportedInterfaces?.find(({ protocolBinding }) => protocolBinding === 'JSONRPC')?.url ?? '';
      insist(URL.canParse(url), 'The card has no JSON-RPC address.');
      const isLocal = (address: string): boolean =>
        /^(localhost|127\..*|0\.0\.0\.0|\[::1?\])$/.test(new URL(address).hostname);
      insist(isLocal(probe.client.target.url) || !isLocal(url), `The card sends clients to ${url}.`);
      return url;
    },
  },
  {
    name: 'GraphQL ping',
    hint: 'The route manifest must list /{endpoint_id}/a2a_core_graphql.',
    async run(probe) {
      await probe.signedIn();
      const route = path`/${probe.client.target.endpoint}/a2a_core_graphql`;
      const request = { body: { query: '{ ping }' }, headers: probe.partHeader };
      const reply = await probe.client.json<{ data?: { ping?: string } }>(route, request);
      insist(reply.data?.ping, `It answered ${JSON.stringify(reply)}.`);
      return reply.data.ping;
    },
  },
  {
    name: 'send',
    hint: "If the backend's health and key passed, look at its model provider and its own log.",
    run: async (probe) => `task ${(await probe.task()).id}`,
  },
  {
    name: 'live tokens',
    hint: proxyHint,
    async run(probe) {
      const pieces = (await framesOfTask(probe)).filter(({ artifact }) => artifact?.text);
      insist(pieces.length > 0, 'No text of the task came over the feed.');
      return `${pieces.length} on the feed before the task ended`;
    },
  },
  {
    name: 'completed status',
    hint: proxyHint,
    async run(probe) {
      insist((await framesOfTask(probe)).at(-1)?.state === 'completed', 'The feed never said that the task completed.');
      return 'seen on the feed';
    },
  },
  {
    name: 'whole reply',
    hint: "An empty reply usually means that the backend's model is not set up.",
    async run(probe) {
      const task = await probe.task();
      const reply = answerOf(task);
      const { answer } = await probe.client.api('GET tasks/{id}', { id: task.id });
      insist(reply.trim(), 'The HTTP response has no text.');
      insist(
        reply === answer,
        `The HTTP response has ${reply.length} characters, and the stored answer ${answer.length}.`,
      );
      return `${reply.length} characters in the HTTP response`;
    },
  },
  {
    name: 'get',
    hint: `Every replica must use the same database. ${seeLog}`,
    async run(probe) {
      const sent = await probe.task();
      const task = await probe.call<WireTask>('GetTask', { id: sent.id });
      insist(
        task.status.state === sent.status.state && answerOf(task) === answerOf(sent),
        'The task differs from the reply.',
      );
      return 'the same state and answer';
    },
  },
  {
    name: 'list',
    hint: `Every replica must use the same database. ${seeLog}`,
    async run(probe) {
      const { id, contextId } = await probe.task();
      const { tasks = [] } = await probe.call<{ tasks?: WireTask[] }>('ListTasks', { contextId });
      insist(
        tasks.some((task) => task.id === id),
        'The task is not listed.',
      );
      return 'the task is listed';
    },
  },
  {
    name: 'cancel',
    hint: `An agent that answers within milliseconds cannot be canceled in time. Otherwise: ${seeLog}`,
    async run(probe) {
      await probe.task();
      return cancelOne(probe);
    },
  },
  {
    name: 'unknown method',
    hint: 'A proxy in front may be rewriting replies.',
    async run(probe) {
      const body = { jsonrpc: '2.0', id: 1, method: 'NoSuchMethod', params: {} };
      const { error } = await probe.client.json<RpcReply<unknown>>(probe.client.agentPath((await probe.agent()).id), {
        body,
      });
      insist(error?.code === -32601, `Expected the error -32601, but got ${error?.code ?? 'a result'}.`);
      return 'error -32601';
    },
  },
  {
    name: 'no token refused',
    hint: 'Check for "auth: false" in the route manifest, and for a proxy that adds credentials.',
    async run(probe) {
      await probe.gateway();
      const status = await statusOf(probe.client.json(probe.client.apiPath('/tasks'), { token: null }));
      insist(status === 401, `Expected HTTP 401, but got ${status}.`);
      return 'HTTP 401';
    },
  },
  {
    name: 'other tenant refused',
    hint: 'Tenants may not be kept apart. Check for a proxy that caches replies or rewrites paths.',
    async run(probe) {
      const { id } = await probe.task();
      const { endpoint, sign } = probe.client.target;
      const other = `check-${randomUUID().slice(0, 8)}`;
      const elsewhere = await statusOf(probe.client.json(path`/${endpoint}/${other}/api/tasks/${id}`));
      insist(elsewhere === 403 || elsewhere === 404, `Asking another partition for the task gave HTTP ${elsewhere}.`);
      if (!sign) return `HTTP ${elsewhere} for the task in another partition`;
      const token = await sign({
        subject: other,
        role: 'operator',
        partitions: [`${endpoint}#${other}`],
        expiresInSeconds: 60,
      });
      const status = await statusOf(probe.client.json(probe.client.apiPath(path`/tasks/${id}`), { token }));
      insist(status === 403, `Another tenant's token got HTTP ${status}.`);
      return `HTTP 403 for its token, and ${elsewhere} for the task in its partition`;
    },
  },
];
