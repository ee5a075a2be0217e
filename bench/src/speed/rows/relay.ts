import { atMost, type Finding, figure, kilobytes, median, megabytes, percentile } from '../report.ts';
import { startLiteLlm } from '../rig/litellm.ts';
import { Arrivals, runCallers, type Shape, targetOf } from '../rig/load.ts';
import { databaseBytes, type Subject } from '../rig/rig.ts';
import { cpuMs, residentBytes } from '../rig/usage.ts';
import { clock } from '../script.ts';
import type { Bench, Row } from './row.ts';

interface Workload {
  shape: Shape;
  blocking?: boolean;
  callers: number;
  /** No task starts later than this into a caller's round. */
  seconds: number;
  rampMs?: number;
  /** The most CPU that the gateway may use, as a multiple of the floor's. */
  limit: number;
}

/** `cpu` and `databaseCpu` are milliseconds per task, and the delays milliseconds per token. */
type Round = Record<'tasks' | 'cpu' | 'databaseCpu' | 'rate' | 'delay' | 'slowDelay', number>;

const warmUpRounds = 2;

async function runRound({ rig, load, scale }: Bench, subject: Subject, workload: Workload): Promise<Round> {
  const isPaced = workload.shape.everyMs > 0;
  const arrivals = new Arrivals();
  const [start, cpu, databaseCpu] = [clock(), cpuMs(subject.pid), cpuMs(rig.databasePid)];
  const tasks = await runCallers({ ...workload, seconds: workload.seconds * scale }, (caller) => {
    const [target, script] = [targetOf(subject, caller), load.script(workload.shape)];
    if (workload.blocking) return load.send(target, script);
    return load.stream(target, script, isPaced ? arrivals.watch(script) : undefined);
  });
  const used = {
    tasks,
    rate: tasks / ((clock() - start) / 1000),
    cpu: (cpuMs(subject.pid) - cpu) / tasks,
    databaseCpu: (cpuMs(rig.databasePid) - databaseCpu) / tasks,
  };
  const delays = isPaced ? arrivals.delays(await rig.takeSentTimes()) : [0];
  return { ...used, delay: median(delays), slowDelay: percentile(delays, 0.99) };
}

function describe(subject: Subject, rounds: Round[], { shape }: Workload): Finding {
  const of = (key: keyof Round): string => figure(median(rounds.map((round) => round[key])));
  const pace = shape.everyMs > 0 ? `token delay ${of('delay')} ms, p99 ${of('slowDelay')} ms` : `${of('rate')} tasks/s`;
  const memory = megabytes(residentBytes(subject.pid));
  return { what: subject.name, measured: `${of('cpu')} ms CPU a task, ${pace}, ${memory} resident` };
}

/** Floor and gateway take turns, and each round is compared with its neighbour, so both meet the same noise. */
async function compare(bench: Bench, workload: Workload): Promise<Finding[]> {
  const { rig } = bench;
  const database = await rig.createDatabase();
  // V8 takes the other's turn for idleness, and gives up heap and compiled code that a steady load would keep.
  const nodeArgs = bench.shrink ? [] : ['--no-memory-reducer'];
  const [floor, gateway] = [await rig.startFloor(nodeArgs), await rig.startGateway(database, nodeArgs)];
  const subjects = [floor, gateway, ...(bench.peer ? [await startLiteLlm(rig)] : [])];
  const results = subjects.map((): Round[] => []);
  for (let round = 0; round < warmUpRounds; round++) {
    for (const subject of subjects) await runRound(bench, subject, workload);
  }
  const before = await databaseBytes(database);
  for (let round = 0; round < bench.rounds; round++) {
    for (const [index, subject] of subjects.entries()) results[index]?.push(await runRound(bench, subject, workload));
  }
  const after = await databaseBytes(database);

  const [floors = [], gateways = []] = results;
  const paired = (compare: (gateway: Round, floor: Round) => number): number[] =>
    gateways.map((round, index) => compare(round, floors[index] as Round));
  const range = (values: number[]): string => `${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
  const ratios = paired((ours, theirs) => ours.cpu / theirs.cpu);
  const added = paired((ours, theirs) => ours.delay - theirs.delay);
  const tasks = gateways.reduce((sum, round) => sum + round.tasks, 0);
  const grown = (key: 'stored' | 'wal'): string => kilobytes((after[key] - before[key]) / tasks);
  const databaseCpu = figure(median(gateways.map((round) => round.databaseCpu)));
  return [
    ...subjects.map((subject, index) => describe(subject, results[index] ?? [], workload)),
    { what: 'PostgreSQL', measured: `${databaseCpu} ms CPU, ${grown('stored')} stored, ${grown('wal')} of WAL a task` },
    atMost('gateway CPU', median(ratios), workload.limit, '× floor', range(ratios)),
    ...(workload.shape.everyMs > 0 ? [atMost('added delay per token', median(added), 1, 'ms', range(added))] : []),
  ];
}

/** Callers start over a second, so that their tokens do not arrive in step, and each does two tasks. */
export const pacedLoad = { shape: { tokens: 200, everyMs: 20 }, callers: 100, seconds: 6, rampMs: 1_020 };

export const paced: Row = {
  title: '100 streams, 200 tokens each at 50 a second',
  run: (bench) => compare(bench, { ...pacedLoad, limit: 1.5 }),
};

export const burst: Row = {
  title: '16 callers, 200 tokens each with no delay',
  run: (bench) => compare(bench, { shape: { tokens: 200, everyMs: 0 }, callers: 16, seconds: 4, limit: 1 }),
};

export const blocking: Row = {
  title: '16 callers, blocking, 5 tokens',
  run: (bench) =>
    compare(bench, { shape: { tokens: 5, everyMs: 0 }, blocking: true, callers: 16, seconds: 4, limit: 2.5 }),
};
