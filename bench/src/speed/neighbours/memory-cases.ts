import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { atMost } from '../report.ts';
import { atOnce, type Case, inTurn, type Scene, tally } from './scene.ts';
import { rpcBody, sendBody } from './tenant.ts';

export const large = 9_000_000;
export const longAnswer = { pieces: 150, length: 100_000 };
export const atOnceReturned = { returnImmediately: true };
const finalState = 'TASK_STATE_COMPLETED';

async function countOpenTasks({ databaseUrl }: Scene): Promise<number> {
  const open = `select count(*) from a2a_tasks where partition_key = 'a2a#loud' and upper(status) <> 'COMPLETED'`;
  return Number((await runSql(databaseUrl, open))[0]?.count);
}

const handover: Case = {
  title: '16 open tasks of 9 MB on each of two replicas, and one gets SIGTERM',
  env: { A2A_SHUTDOWN_GRACE: '1' },
  async run(scene) {
    const leaving = await scene.addReplica();
    const tenants = [scene.loud, scene.tenant('loud', leaving)];
    const sends = await inTurn(scene.scaled(32), (index) => {
      const send = { prompt: scene.script({ held: true }), padding: large, configuration: atOnceReturned };
      return (tenants[index % 2] ?? scene.loud).send(send);
    });
    // The last run's id has to be stored, or nobody can take it over.
    await sleep(1000);
    scene.begin();
    await scene.stopReplica(leaving);
    await sleep(scene.scaled(10_000));
    await scene.rig.releaseRuns();
    for (let waited = 0; waited < 30 && (await countOpenTasks(scene)) > 0; waited++) await sleep(1000);
    return [tally('sends', sends), atMost('not completed in the end', await countOpenTasks(scene), 0, 'tasks')];
  },
};

const sends: Case = {
  title: '40 sends of 9 MB at once',
  async run(scene) {
    const send = () => scene.loud.send({ prompt: scene.script(), padding: large, configuration: { historyLength: 1 } });
    return [tally('sends', await atOnce(scene.scaled(40), send))];
  },
};

const uploads: Case = {
  title: '150 uploads of 9 MB that never finish',
  async run(scene) {
    const body = sendBody({ prompt: scene.script(), padding: large });
    for (let count = scene.scaled(150); count > 0; count--)
      scene.loud.stall(scene.loud.agentPath(), body, body.length + 1);
    await sleep(scene.scaled(5000));
    return [];
  },
};

const replies: Case = {
  title: '80 replies of 15 MB that are never read',
  async run(scene) {
    const { id } = await scene.loud.task({ agent: 'scripted', prompt: longAnswer });
    scene.begin();
    const body = rpcBody('GetTask', { id });
    for (let count = scene.scaled(80); count > 0; count--) scene.loud.stall(scene.loud.agentPath('scripted'), body);
    await sleep(scene.scaled(8000));
    return [];
  },
};

const gated: Case = {
  title: 'One open feed, and 40 tasks of 9 MB that wait for approval',
  async run(scene) {
    const { loud } = scene;
    await loud.save('agents/gated', { metadata: { require_approval: true } });
    const feeds = [await loud.follow('/a2a/a2a_sse'), await loud.follow('/a2a/loud/api/events')];
    const send = () => loud.send({ agent: 'gated', prompt: scene.script(), padding: large });
    return [tally('feeds', feeds, ['served']), tally('sends', await inTurn(scene.scaled(40), send), ['served'])];
  },
};

const reads: Case = {
  title: '30 different tasks of 9 MB, all read at once',
  async run(scene) {
    const tasks = await inTurn(scene.scaled(30), () => scene.loud.task({ prompt: scene.script(), padding: large }));
    scene.begin();
    return [tally('reads', await Promise.all(tasks.map(({ id }) => scene.loud.rpc('GetTask', { id }))))];
  },
};

const answers: Case = {
  title: '30 short prompts at once, each of which gets an answer of 15 MB',
  async run(scene) {
    const send = () => scene.loud.send({ agent: 'scripted', prompt: longAnswer, configuration: atOnceReturned });
    const started = await atOnce(scene.scaled(30), send);
    const running = `select 1 from a2a_work where partition_key = 'a2a#loud'`;
    for (let waited = 0; waited < 60 && (await runSql(scene.databaseUrl, running)).length > 0; waited++)
      await sleep(1000);
    return [tally('sends', started), atMost('not completed in the end', await countOpenTasks(scene), 0, 'tasks')];
  },
};

const subscribers: Case = {
  title: '200 subscribers at once to a running task that has said 15 MB',
  async run(scene) {
    const { loud } = scene;
    const prompt = { ...longAnswer, holdMs: 6000 };
    const { id } = await loud.task({ agent: 'scripted', prompt, configuration: atOnceReturned });
    await sleep(2000);
    scene.begin();
    const subscribe = async () =>
      (await loud.follow(loud.agentPath('scripted'), rpcBody('SubscribeToTask', { id }), finalState)).ended;
    return [tally('subscribers', await atOnce(scene.scaled(200), subscribe), ['served', 'refused', 'cut off'])];
  },
};

const rows: Case = {
  title: '20 GraphQL lists at once, each with the whole text of six tasks of 9 MB',
  async run(scene) {
    await inTurn(6, () => scene.loud.task({ prompt: scene.script(), padding: large }));
    scene.begin();
    const list = () => scene.loud.graphql('{ a2aTaskList(limit: 6) { a2aTaskList { inputData } } }');
    return [tally('lists', await atOnce(scene.scaled(20), list))];
  },
};

const agents: Case = {
  title: '500 agents with 250 KB of settings each, listed ten times at once',
  async run(scene) {
    const metadata = { notes: 'n'.repeat(250_000) };
    await inTurn(scene.scaled(500), (index) => scene.loud.save(`agents/agent-${index}`, { metadata }));
    scene.begin();
    // At 250 MB in memory, not even one list fits this heap's budget.
    const lists = await atOnce(10, () => scene.loud.request('GET', '/a2a/loud/api/agents'));
    return [tally('lists', lists, ['refused'])];
  },
};

const grpc: Case = {
  title: '40 sends of 9 MB at once, over gRPC',
  grpc: true,
  run: async (scene) => [tally('sends', await atOnce(scene.scaled(40), () => scene.grpc.send({}, large)))],
};

export const memoryCases = {
  ...{ handover, sends, uploads, replies, gated },
  ...{ reads, answers, subscribers, rows, agents, grpc },
};
