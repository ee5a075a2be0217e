import { atMost, figure, median } from '../report.ts';
import { residentBytes } from '../rig/usage.ts';
import { clock } from '../script.ts';
import type { Row } from './row.ts';

export const start: Row = {
  title: 'Start to ready on PostgreSQL',
  async run({ rig, rounds }) {
    const database = await rig.createDatabase();

    async function measure(): Promise<{ ms: number; bytes: number }> {
      const begun = clock();
      const gateway = await rig.startGateway(database);
      const ready = await fetch(`${gateway.url}/ready`);
      const measured = { ms: clock() - begun, bytes: residentBytes(gateway.pid) };
      if (!ready.ok) throw new Error(`The gateway is not ready: ${await ready.text()}`);
      await gateway.stop();
      return measured;
    }

    const first = await measure();
    const starts = [];
    for (let round = 0; round < rounds; round++) starts.push(await measure());
    const detail = `${figure(first.ms)} ms on an empty database`;
    return [
      atMost('time', median(starts.map(({ ms }) => ms)), 1_000, 'ms', detail),
      atMost('resident memory', median(starts.map(({ bytes }) => bytes)) / 1e6, 120, 'MB'),
    ];
  },
};
