import { atMost, type Finding, figure, kilobytes, median, megabytes, percentile, range } from '../report.ts';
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
  /** The gateway's CPU as a multiple of the floor's, and the kilobytes that a task writes. */
  limits: { cpu: number; stored?: number; wal?: number };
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

/** A gateway, on a database of its own. */
type Stored = Subject & { database: string };

interface Result {
  subject: Subject | Stored;
  rounds: Round[];
  /** Bytes, in all of the rounds. */
  stored: number;
  wal: number;
}

async function startSubjects({ rig, shrink, beside, peer }: Bench): Promise<(Subject | Stored)[]> {
  // V8 takes the other's turn for idleness, and gives up heap and compiled code that a steady load would keep.
  const nodeArgs = shrink ? [] : ['--no-memory-reducer'];
  async function startGateway(name: string, checkout?: string): Promise<Stored> {
    const database = await rig.createDatabase();
    return { ...(await rig.startGateway(database, nodeArgs, {}, checkout)), name, database };
  }
  return [
    await rig.startFloor(nodeArgs),
    await startGateway('gateway'),
    ...(beside ? [await startGateway('the other clone', beside)] : []),
    ...(peer ? [await startLiteLlm(rig)] : []),
  ];
}

async function addRound(bench: Bench, result: Result, workload: Workload): Promise<void> {
  const { subject } = result;
  const bytes = async () => ('database' in subject ? databaseBytes(subject.database) : { stored: 0, wal: 0 });
  const before = await bytes();
  result.rounds.push(await runRound(bench, subject, workload));
  const after = await bytes();
  result.stored += after.stored - before.stored;
  result.wal += after.wal - before.wal;
}

function perTask(result: Result, key: 'stored' | 'wal'): number {
  return result[key] / result.rounds.reduce((sum, { tasks }) => sum + tasks, 0);
}

/** The servers take turns, and each round is compared with the floor's before it, so that both meet the same noise. */
async function compare(bench: Bench, workload: Workload): Promise<Finding[]> {
  const subjects = await startSubjects(bench);
  for (let round = 0; round < warmUpRounds; round++) {
    for (const subject of subjects) await runRound(bench, subject, workload);
  }
  const results = subjects.map((subject): Result => ({ subject, rounds: [], stored: 0, wal: 0 }));
  for (let round = 0; round < bench.rounds; round++) {
    for (const result of results) await addRound(bench, result, workload);
  }

  const [floor, gateway] = results as [Result, Result];
  const paired = ({ rounds }: Result, compare: (round: Round, floor: Round) => number): number[] =>
    rounds.map((round, index) => compare(round, floor.rounds[index] as Round));
  const ratiosOf = (result: Result): number[] => paired(result, (ours, theirs) => ours.cpu / theirs.cpu);
  const describeAll = (result: Result): Finding[] => {
    const { subject, rounds } = result;
    const own = describe(subject, rounds, workload);
    if (result !== floor) own.measured += `, ${figure(median(ratiosOf(result)))} × floor`;
    if (!('database' in subject)) return [own];
    const cpu = figure(median(rounds.map(({ databaseCpu }) => databaseCpu)));
    const [stored, wal] = [kilobytes(perTask(result, 'stored')), kilobytes(perTask(result, 'wal'))];
    return [own, { what: 'its PostgreSQL', measured: `${cpu} ms CPU, ${stored} stored, ${wal} of WAL a task` }];
  };
  const ratios = ratiosOf(gateway);
  const added = paired(gateway, (ours, theirs) => ours.delay - theirs.delay);
  const { cpu, ...kilobyteLimits } = workload.limits;
  return [
    ...results.flatMap(describeAll),
    atMost('gateway CPU', median(ratios), cpu, '× floor', range(ratios)),
    atMost('resident memory', residentBytes(gateway.subject.pid) / 1e6, 200, 'MB'),
    ...Object.entries(kilobyteLimits).map(([key, limit]) =>
      atMost(`${key === 'wal' ? 'WAL' : key}, a task`, perTask(gateway, key as 'stored' | 'wal') / 1e3, limit, 'KB'),
    ),
    ...(workload.shape.everyMs > 0 ? [atMost('added delay per token', median(added), 1, 'ms', range(added))] : []),
  ];
}

/** Callers start over a second, so that their tokens do not arrive in step, and each does two tasks. */
export const pacedLoad = { shape: { tokens: 200, everyMs: 20 }, callers: 100, seconds: 6, rampMs: 1_020 };
export const blockingLoad = { shape: { tokens: 5, everyMs: 0 }, callers: 16, seconds: 4 };

export const paced: Row = {
  title: '100 streams, 200 tokens each at 50 a second',
  run: (bench) => compare(bench, { ...pacedLoad, limits: { cpu: 1.3, wal: 12 } }),
};

export const burst: Row = {
  title: '16 callers, 200 tokens each with no delay',
  run: (bench) =>
    compare(bench, { shape: { tokens: 200, everyMs: 0 }, callers: 16, seconds: 4, limits: { cpu: 1.25 } }),
};

export const blocking: Row = {
  title: '16 callers, blocking, 5 tokens',
  run: (bench) => compare(bench, { ...blockingLoad, blocking: true, limits: { cpu: 4, stored: 4 } }),
};
