import { atMost, figure, megabytes } from '../report.ts';
import { eventLoopMs } from '../rig/usage.ts';
import type { Bench, Row } from '../rows/row.ts';
import type { Play } from '../servers/scripted-handler.ts';
import { atOnceReturned } from './memory-cases.ts';
import { atOnce, inTurn, Scene, tally } from './scene.ts';
import { insist, type Outcome, rpcBody, type Send } from './tenant.ts';
import { startWebhookHost } from './webhook-host.ts';

/** Something that a tenant or a backend can have more of. `build` makes that many, and leaves them open. */
interface Dimension {
  what: string;
  size: number;
  build(scene: Scene, size: number): Promise<unknown>;
}

/** Below this, a difference in the heap is compiled code and caches. */
const noiseBytes = 500_000;

function requireServed(answers: (Outcome | { outcome: Outcome })[]): void {
  const { met, measured } = tally('', answers, ['served']);
  if (!met) throw new Error(measured);
}

const subscribe = ({ loud }: Scene, id: string) =>
  loud.follow(loud.agentPath('scripted'), rpcBody('SubscribeToTask', { id }));

/** Runs a task up to a question. Its subscriber keeps it in memory. */
async function pausedTask(scene: Scene, play: Play, more: Partial<Send> = {}): Promise<string> {
  const { id } = await scene.loud.task({ agent: 'scripted', prompt: { ...play, asks: true }, ...more });
  requireServed([await subscribe(scene, id)]);
  return id;
}

function answer({ loud }: Scene, taskId: string, play: Play = {}): Promise<unknown> {
  return loud.task({ agent: 'scripted', prompt: { ...play, asks: true }, message: { taskId } });
}

/** Opens readers of a paused task, which then says 50 tokens. */
function readers(what: string, open: (scene: Scene, id: string) => Promise<Outcome | { outcome: Outcome }>): Dimension {
  async function build(scene: Scene, size: number): Promise<void> {
    const id = await pausedTask(scene, {});
    requireServed(await inTurn(size, () => open(scene, id)));
    await answer(scene, id, { pieces: 50, everyMs: 20 });
  }
  return { what, size: 100, build };
}

const dimensions: Record<string, Dimension> = {
  tools: { what: 'tool events in a burst', size: 2000, build: (scene, tools) => pausedTask(scene, { tools }) },
  artifacts: { what: 'artifacts', size: 2000, build: (scene, artifacts) => pausedTask(scene, { artifacts }) },
  answer: {
    what: 'pieces of 100 KB in an answer',
    size: 15,
    build: (scene, pieces) => pausedTask(scene, { pieces, length: 100_000 }),
  },
  message: {
    what: 'characters in a message',
    size: 900_000,
    build: (scene, padding) => pausedTask(scene, {}, { padding }),
  },
  fields: {
    what: 'JSON fields in a message',
    size: 9500,
    build(scene, length) {
      const metadata = Object.fromEntries(Array.from({ length }, (_, index) => [`field${index}`, 1]));
      return pausedTask(scene, {}, { message: { metadata } });
    },
  },
  pauses: {
    what: 'questions and answers in one task',
    size: 49,
    async build(scene, size) {
      const id = await pausedTask(scene, {});
      await inTurn(size, () => answer(scene, id, { pieces: 1, length: 1000 }));
    },
  },
  turns: {
    what: 'tasks in one conversation',
    size: 50,
    build: ({ loud }, size) =>
      inTurn(size, () => loud.task({ agent: 'scripted', prompt: { pieces: 1 }, message: { contextId: `of-${size}` } })),
  },
  tasks: {
    what: 'running tasks',
    size: 150,
    build: (scene, size) =>
      inTurn(size, () => scene.loud.task({ prompt: scene.script({ held: true }), configuration: atOnceReturned })),
  },
  subscribers: readers('subscribers to a task', subscribe),
  feeds: readers('feeds', ({ loud }) => loud.follow('/a2a/a2a_sse')),
  grpc: readers('subscribers over gRPC', ({ grpc }, id) => grpc.subscribe(id)),
  webhooks: {
    what: 'push configurations on each of 20 tasks',
    size: 1,
    async build(scene, size) {
      const host = await startWebhookHost(scene.rig.closing);
      await inTurn(20, async () => {
        const taskId = await pausedTask(scene, {});
        const add = (index: number) =>
          scene.loud.rpc('CreateTaskPushNotificationConfig', { taskId, url: `${host.url}/${index}` }, 'scripted');
        requireServed(await inTurn(size, add));
        await answer(scene, taskId);
      });
      // Each hears of the first question, of the work, and of the second question.
      await host.heard(20 * size * 3);
    },
  },
  selections: {
    what: 'repeats of a field in each of 20 GraphQL queries',
    size: 16,
    async build({ loud }, size) {
      const query = `{ a2aTaskList(limit: 1) { ${'a2aTaskList { taskId status } '.repeat(size)} } }`;
      requireServed(await inTurn(20, () => loud.graphql(query)));
    },
  },
  agents: {
    what: 'agents, saved and then listed ten times',
    size: 100,
    async build({ loud }, size) {
      await inTurn(size, (index) => loud.save(`agents/agent-${index}`, { name: 'An agent' }));
      await atOnce(10, () => insist(() => loud.request('GET', '/a2a/loud/api/agents')));
    },
  },
};

/** Each size gets a new replica, warmed up at a fifth of the smaller one. */
async function measure(
  bench: Bench,
  { size, build }: Dimension,
  times: number,
): Promise<{ cpu: number; heap: number }> {
  const scene = await Scene.start(bench, { grpc: true, env: { GATEWAY_OUTBOUND_ALLOW: '127.0.0.1' } });
  await build(scene, scene.scaled(size / 5));
  const heapBefore = await scene.liveBytes();
  const cpuBefore = eventLoopMs(scene.gateway.pid);
  await build(scene, scene.scaled(size) * times);
  const cpu = eventLoopMs(scene.gateway.pid) - cpuBefore;
  const heap = (await scene.liveBytes()) - heapBefore;
  await scene.gateway.kill();
  return { cpu, heap };
}

function atTenTimes(dimension: Dimension): Row {
  const { what, size } = dimension;
  return {
    title: `${figure(size * 10)} ${what}, against ${figure(size)}`,
    async run(bench) {
      const [usual, tenfold] = [await measure(bench, dimension, 1), await measure(bench, dimension, 10)];
      const heaps = `${megabytes(usual.heap)}, ${megabytes(tenfold.heap)}`;
      return [
        atMost('CPU', tenfold.cpu / usual.cpu, 12, '×', `${figure(usual.cpu)} ms, ${figure(tenfold.cpu)} ms`),
        atMost('live memory', Math.max(tenfold.heap, noiseBytes) / Math.max(usual.heap, noiseBytes), 12, '×', heaps),
      ];
    },
  };
}

export const growth: [string, Row][] = Object.entries(dimensions).map(([name, dimension]) => [
  `growth/${name}`,
  atTenTimes(dimension),
]);
