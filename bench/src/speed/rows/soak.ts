import { setTimeout as sleep } from 'node:timers/promises';
import { A2aClient, Refusal, type Target } from '../../client/a2a-client.ts';
import { TaskPicture, type WireTask } from '../../client/wire.ts';
import { atMost, median, megabytes } from '../report.ts';
import { listByGraphql } from '../rig/graphql.ts';
import { checkAnswer, type Load, runCallers, targetOf } from '../rig/load.ts';
import { residentBytes } from '../rig/usage.ts';
import type { Row } from './row.ts';

const alreadyFinished = -32004;
const minutes = 30;
const samplesPerMinute = 30;
const paced = { tokens: 200, everyMs: 20 };

async function sendAndRead(load: Load, target: Target): Promise<void> {
  const script = load.script({ tokens: 5, everyMs: 0 });
  const id = await load.send(target, script);
  checkAnswer(TaskPicture.of(await load.client.call(target, 'GetTask', { id })), script);
}

async function cancel(load: Load, target: Target): Promise<void> {
  const begun = Promise.withResolvers<string>();
  const params = load.params(load.script({ ...paced, held: true }));
  const [{ id, state }] = await Promise.all([
    load.read(target, 'SendStreamingMessage', params, ({ id, answer }) => answer && begun.resolve(id)),
    begun.promise.then((id) => load.client.call(target, 'CancelTask', { id })),
  ]);
  if (state !== 'canceled') throw new Error(`Task ${id} is ${state}, not canceled.`);
}

async function hangUpAndReturn(load: Load, target: Target): Promise<void> {
  const script = load.script(paced);
  const leaver = new A2aClient();
  const picture = new TaskPicture();
  await leaver
    .stream(
      target,
      'SendStreamingMessage',
      load.params(script),
      (event) => picture.apply(event).answer && leaver.close(),
    )
    .catch((error: unknown) => picture.answer || Promise.reject(error));
  const { id } = picture;
  const ended = await load.read(target, 'SubscribeToTask', { id }).catch(async (error: unknown) => {
    if (!(error instanceof Refusal) || error.code !== alreadyFinished) throw error;
    return TaskPicture.of(await load.client.call(target, 'GetTask', { id }));
  });
  checkAnswer(ended, script);
}

export const soak: Row = {
  title: 'Thirty minutes of mixed load',
  async run({ rig, load, scale }) {
    const gateway = await rig.startGateway(await rig.createDatabase());
    const mix: [callers: number, restMs: number, task: (target: Target) => Promise<unknown>][] = [
      [32, 0, (target) => load.stream(target, load.script(paced))],
      [16, 0, (target) => hangUpAndReturn(load, target)],
      [4, 100, (target) => load.stream(target, load.script({ tokens: 200, everyMs: 0 }))],
      [8, 100, (target) => sendAndRead(load, target)],
      [2, 100, (target) => cancel(load, target)],
      [1, 500, (target) => load.client.call<{ tasks: WireTask[] }>(target, 'ListTasks', {})],
      [1, 500, () => listByGraphql(gateway.url, 'Task')],
    ];
    const samples: number[] = [];
    using _sampling = setInterval(() => samples.push(residentBytes(gateway.pid)), (60_000 * scale) / samplesPerMinute);
    const counts = await Promise.all(
      mix.map(([callers, restMs, task]) =>
        runCallers({ callers, seconds: minutes * 60 * scale, rampMs: 1_000 }, async (caller) => {
          await task(targetOf(gateway, caller));
          await sleep(restMs);
        }),
      ),
    );
    const byMinute = Array.from({ length: minutes }, (_, minute) =>
      median(samples.slice(minute * samplesPerMinute, (minute + 1) * samplesPerMinute)),
    );
    const growth = median(byMinute.slice(-5)) / median(byMinute.slice(5, 10));
    return [
      { what: 'operations', measured: String(counts.reduce((sum, count) => sum + count)) },
      { what: 'resident, by minute', measured: byMinute.map(megabytes).join(', ') },
      atMost('minutes 26–30 against 6–10', growth, 1.05, '×'),
    ];
  },
};
