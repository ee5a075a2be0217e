import { atMost, figure, median, megabytes } from '../report.ts';
import { targetOf } from '../rig/load.ts';
import { residentBytes } from '../rig/usage.ts';
import { clock } from '../script.ts';
import type { Row } from './row.ts';

export const start: Row = {
  title: 'Start to ready on PostgreSQL',
  async run({ rig, load, rounds }) {
    const database = await rig.createDatabase();

    async function measure(): Promise<Record<'ms' | 'bytes' | 'taskMs' | 'taskBytes', number>> {
      const begun = clock();
      const gateway = await rig.startGateway(database);
      const ready = await fetch(`${gateway.url}/ready`);
      const measured = { ms: clock() - begun, bytes: residentBytes(gateway.pid) };
      if (!ready.ok) throw new Error(`The gateway is not ready: ${await ready.text()}`);
      const sent = clock();
      await load.send(targetOf(gateway, 0), load.script({ tokens: 5, everyMs: 0 }));
      const afterTask = { taskMs: clock() - sent, taskBytes: residentBytes(gateway.pid) };
      await gateway.stop();
      return { ...measured, ...afterTask };
    }

    const first = await measure();
    const starts = [];
    for (let round = 0; round < rounds; round++) starts.push(await measure());
    const [taskMs, taskBytes] = [median(starts.map((one) => one.taskMs)), median(starts.map((one) => one.taskBytes))];
    const detail = `${figure(first.ms)} ms on an empty database`;
    return [
      atMost('time', median(starts.map(({ ms }) => ms)), 1_000, 'ms', detail),
      atMost('resident memory', median(starts.map(({ bytes }) => bytes)) / 1e6, 120, 'MB'),
      { what: 'the first task', measured: `${figure(taskMs)} ms, then ${megabytes(taskBytes)} resident` },
    ];
  },
};
