import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import type { GatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { TaskPicture, type WireTask } from '../../client/wire.ts';
import { atMost, type Finding, figure, median, megabytes } from '../report.ts';
import { fillWithCopies, sampleTaskIds } from '../rig/fill.ts';
import { listByGraphql, operatorToken } from '../rig/graphql.ts';
import { checkAnswer, targetOf } from '../rig/load.ts';
import { databaseBytes, type Subject, tenants } from '../rig/rig.ts';
import { clock, type Script } from '../script.ts';
import type { Bench, Row } from './row.ts';

interface Filled {
  database: string;
  gateway: GatewayProcess & Subject;
  /** The task that all the others are copies of. */
  script: Script;
  taskIds: string[];
}

/** `rows` is how many the query must give. */
type Query = [what: string, rows: number, ask: (filled: Filled) => Promise<number>];

const callsPerRound = 20;

async function fill({ rig, load, rounds }: Bench, copies: number): Promise<Filled> {
  const database = await rig.createDatabase();
  const first = await rig.startGateway(database);
  const script = load.script({ tokens: 20, everyMs: 0 });
  await load.send(targetOf(first, 0), script);
  await first.stop();
  await fillWithCopies(database, copies);
  const taskIds = await sampleTaskIds(database, copies, (rounds + 1) * callsPerRound);
  return { database, script, taskIds, gateway: await rig.startGateway(database) };
}

function queries({ load }: Bench): Query[] {
  async function get({ gateway, script, taskIds }: Filled): Promise<number> {
    checkAnswer(TaskPicture.of(await load.client.call(targetOf(gateway, 0), 'GetTask', { id: taskIds.pop() })), script);
    return 1;
  }
  async function list(
    { gateway }: Filled,
    params: object,
    as: { agent?: string; token?: string } = {},
  ): Promise<number> {
    const target = { url: gateway.agentUrl(as.agent, tenants[0]), token: as.token ?? targetOf(gateway, 0).token };
    return (await load.client.call<{ tasks: WireTask[] }>(target, 'ListTasks', params)).tasks.length;
  }
  const graphql = (kind: 'Task' | 'Message', filter?: string): Query[2] => {
    return ({ gateway }) => listByGraphql(gateway.url, kind, filter);
  };
  return [
    ['GetTask', 1, get],
    ['ListTasks', 50, (filled) => list(filled, {})],
    ['ListTasks, as an operator', 50, (filled) => list(filled, {}, { token: operatorToken })],
    ['ListTasks, an unused state', 0, (filled) => list(filled, { status: 'TASK_STATE_FAILED' })],
    ['ListTasks, an unused context', 0, (filled) => list(filled, { contextId: 'unused' })],
    ['ListTasks, an unused agent', 0, (filled) => list(filled, {}, { agent: 'unused' })],
    ['GraphQL tasks', 20, graphql('Task')],
    ['GraphQL tasks, by status', 20, graphql('Task', 'status: "COMPLETED"')],
    ['GraphQL tasks, an unused status', 0, graphql('Task', 'status: "FAILED"')],
    ['GraphQL tasks, an unused agent', 0, graphql('Task', 'assignedAgentId: "unused"')],
    ['GraphQL messages', 20, graphql('Message')],
  ];
}

async function timeQuery([what, rows, ask]: Query, filled: Filled): Promise<number> {
  const times: number[] = [];
  for (let call = 0; call < callsPerRound; call++) {
    const start = clock();
    const found = await ask(filled);
    times.push(clock() - start);
    if (found !== rows) throw new Error(`${what} gave ${found} rows, not ${rows}.`);
  }
  return median(times);
}

/** Kills a replica with tasks running, and times another from its first takeover to its last answer. */
async function timeRecovery({ rig, load }: Bench, { database, gateway }: Filled, lostTasks: number): Promise<number> {
  const count = async (rows: string): Promise<number> =>
    Number((await runSql(database, `select count(*) from ${rows}`))[0]?.count);
  const doomed = await rig.startGateway(database);
  const tasks = await Promise.all(
    Array.from({ length: lostTasks }, async (_, caller) => {
      const script = load.script({ tokens: 20, everyMs: 0, held: true });
      const params = { ...load.params(script), configuration: { returnImmediately: true } };
      const { task } = await load.client.call<{ task: WireTask }>(targetOf(doomed, caller), 'SendMessage', params);
      return { script, id: task.id, target: targetOf(gateway, caller) };
    }),
  );
  while ((await count("a2a_work join a2a_tasks using (partition_key, task_id) where status = 'SUBMITTED'")) > 0)
    await sleep(100);
  await doomed.kill();
  await rig.releaseRuns();
  const since = new Date().toISOString();
  // Skips the wait for the leases to expire, which is the same at any size.
  await runSql(database, 'update a2a_work set due_at = now()');
  while ((await count('a2a_work')) > 0) await sleep(250);

  let last = 0;
  for (const { script, id, target } of tasks) {
    const task = await load.client.call<WireTask & { status: { timestamp: string } }>(target, 'GetTask', { id });
    checkAnswer(TaskPicture.of(task), script);
    last = Math.max(last, Date.parse(task.status.timestamp));
  }
  const first = gateway.logs().find(({ msg, time }) => msg === 'Took over a task' && String(time) >= since);
  return last - Date.parse(String(first?.time));
}

export const stored: Row = {
  title: '1,000,000 stored tasks against 100,000',
  async run(bench) {
    const [small, large] = await Promise.all([
      fill(bench, Math.round(1e5 * bench.scale)),
      fill(bench, Math.round(1e6 * bench.scale)),
    ]);

    async function compare(what: string, time: (filled: Filled) => Promise<number>): Promise<Finding> {
      const pairs: [number, number][] = [];
      for (let round = 0; round <= bench.rounds; round++) pairs.push([await time(small), await time(large)]);
      const warm = pairs.slice(1);
      const [few, many] = [median(warm.map(([ms]) => ms)), median(warm.map(([, ms]) => ms))];
      return atMost(what, many / few, 1.5, '×', `${figure(few)} ms, ${figure(many)} ms`);
    }

    const findings = [
      { what: 'the larger database', measured: megabytes((await databaseBytes(large.database)).stored) },
    ];
    for (const query of queries(bench)) findings.push(await compare(query[0], (filled) => timeQuery(query, filled)));
    const lostTasks = Math.ceil(500 * bench.scale);
    findings.push(await compare(`recovery of ${lostTasks} tasks`, (filled) => timeRecovery(bench, filled, lostTasks)));
    return findings;
  },
};
