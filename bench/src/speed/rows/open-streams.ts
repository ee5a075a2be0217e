import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, type Finding, figure, median, megabytes } from '../report.ts';
import { checkAnswer, runCallers, targetOf } from '../rig/load.ts';
import type { Subject } from '../rig/rig.ts';
import { cpuMs, openFileLimit, residentBytes } from '../rig/usage.ts';
import { clock } from '../script.ts';
import type { Bench, Row } from './row.ts';

const openingAtOnce = 50;
const spareFiles = 200;
const restSeconds = 20;
const short = { tokens: 5, everyMs: 0 };

/** Opens one stream and calls `opened` once it is being served. Resolves when it has ended, checked. */
type Opener = (index: number, opened: () => void) => Promise<void>;

async function openAll(count: number, open: Opener): Promise<Promise<void>[]> {
  const streams: Promise<void>[] = [];
  await Promise.all(
    Array.from({ length: openingAtOnce }, async () => {
      while (streams.length < count) {
        const opened = Promise.withResolvers<void>();
        const stream = open(streams.length, opened.resolve);
        streams.push(stream);
        await Promise.race([opened.promise, stream]);
      }
    }),
  );
  return streams;
}

async function timeNewTask({ load }: Bench, subject: Subject): Promise<number> {
  const times: number[] = [];
  for (let index = 0; index < 200; index++) {
    const start = clock();
    await load.send(targetOf(subject, index), load.script(short));
    times.push(clock() - start);
  }
  return median(times);
}

/** Resident memory is read as it is, with whatever garbage the process has not yet collected. */
async function hold(bench: Bench, subject: Subject, count: number, open: Opener): Promise<[number, Finding]> {
  const { rig, load, scale } = bench;
  // Brings the heap's young generation and the compiled code to their working size, which no stream adds to.
  await runCallers({ callers: 16, seconds: 4 * scale }, (caller) =>
    load.stream(targetOf(subject, caller), load.script(short)),
  );
  const idleMs = await timeNewTask(bench, subject);
  const before = residentBytes(subject.pid);
  const streams = await openAll(count, open);
  const cpu = cpuMs(subject.pid);
  await sleep(restSeconds * 1000 * scale);
  const share = (cpuMs(subject.pid) - cpu) / (restSeconds * 10 * scale);
  const after = residentBytes(subject.pid);
  const busyMs = await timeNewTask(bench, subject);
  await rig.releaseRuns();
  await Promise.all(streams);
  const memory = `${megabytes(before)} to ${megabytes(after)} resident, ${figure(share)}% of a core at rest`;
  const measured = `${memory}, a new task in ${figure(busyMs)} ms (${figure(idleMs)} ms with none open)`;
  return [(after - before) / count / 1e3, { what: subject.name, measured }];
}

export const openStreams: Row = {
  title: '10,000 open streams on one process',
  async run(bench) {
    const { rig, load, scale } = bench;
    const database = await rig.createDatabase();
    const wanted = Math.ceil(10_000 * scale);
    const send =
      (subject: Subject): Opener =>
      (index, opened) =>
        load.stream(
          targetOf(subject, index),
          load.script({ ...short, held: true }),
          ({ answer }) => answer && opened(),
        );

    const [floor, gateway] = [await rig.startFloor(), await rig.startGateway(database)];
    // A running task takes two sockets, its caller's and its backend's.
    const count = Math.min(wanted, Math.floor((openFileLimit(gateway.pid) - spareFiles) / 2));
    const [floorEach, floorFinding] = await hold(bench, floor, count, send(floor));
    const [each, finding] = await hold(bench, gateway, count, send(gateway));
    await gateway.stop();

    // The same tasks run on one replica, and the streams are open on another.
    const [owner, reader] = [await rig.startGateway(database), await rig.startGateway(database)];
    const subscribe: Opener = async (index, opened) => {
      const script = load.script({ ...short, held: true });
      const params = { ...load.params(script), configuration: { returnImmediately: true } };
      const { task } = await load.client.call<{ task: { id: string } }>(targetOf(owner, index), 'SendMessage', params);
      checkAnswer(await load.read(targetOf(reader, index), 'SubscribeToTask', { id: task.id }, opened), script);
    };
    const [readerEach, readerFinding] = await hold(bench, { ...reader, name: 'reading replica' }, wanted, subscribe);
    return [
      floorFinding,
      finding,
      readerFinding,
      atMost('a stream and its running task', each, 40, 'KB', `${count} streams; floor ${figure(floorEach)} KB`),
      atMost("a stream of another replica's task", readerEach, 40, 'KB', `${wanted} streams`),
    ];
  },
};
