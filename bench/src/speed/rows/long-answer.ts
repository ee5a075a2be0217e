import { atMost, type Finding, figure, kilobytes, median } from '../report.ts';
import { targetOf } from '../rig/load.ts';
import { databaseBytes } from '../rig/rig.ts';
import { clock } from '../script.ts';
import type { Row } from './row.ts';

type Cost = Record<'ms' | 'stored' | 'wal', number>;

export const longAnswer: Row = {
  title: 'An answer of 20,000 tokens against one of 2,000',
  async run({ rig, load, rounds, scale }) {
    const database = await rig.createDatabase();
    const gateway = await rig.startGateway(database);
    const tasks = Math.ceil(32 * scale);

    async function measure(tokens: number): Promise<Cost> {
      const before = await databaseBytes(database);
      const times: number[] = [];
      for (let index = 0; index < tasks; index++) {
        const start = clock();
        await load.stream(targetOf(gateway, index), load.script({ tokens, everyMs: 0 }));
        times.push(clock() - start);
      }
      const after = await databaseBytes(database);
      return {
        ms: median(times),
        stored: (after.stored - before.stored) / tasks,
        wal: (after.wal - before.wal) / tasks,
      };
    }

    await measure(20_000);
    const pairs: [Cost, Cost][] = [];
    for (let round = 0; round < rounds; round++) pairs.push([await measure(2_000), await measure(20_000)]);
    const compare = (what: string, key: keyof Cost, show: (value: number) => string): Finding => {
      const [short, long] = [median(pairs.map(([cost]) => cost[key])), median(pairs.map(([, cost]) => cost[key]))];
      return atMost(what, long / short, 11, '×', `${show(short)}, ${show(long)}`);
    };
    return [
      compare('time', 'ms', (ms) => `${figure(ms)} ms`),
      compare('bytes stored', 'stored', kilobytes),
      compare('bytes of WAL', 'wal', kilobytes),
    ];
  },
};
