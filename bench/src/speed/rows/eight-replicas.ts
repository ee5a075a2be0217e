import { atMost, type Finding, figure } from '../report.ts';
import { runCallers, targetOf } from '../rig/load.ts';
import type { Subject } from '../rig/rig.ts';
import { cpuMs } from '../rig/usage.ts';
import { pacedLoad } from './relay.ts';
import type { Bench, Row } from './row.ts';

/** Milliseconds of CPU a task. */
type Cost = Record<'gateways' | 'database', number>;

const warmUpTasks = 2_000;
const total = ({ gateways, database }: Cost): number => gateways + database;

function describe(what: string, cost: Cost): Finding {
  return { what, measured: `${figure(total(cost))} ms CPU a task, of which ${figure(cost.database)} in PostgreSQL` };
}

/** Each replica gets the same warm-up, so that the compiler's work is not counted eight times on one side. */
async function measure({ rig, load, rounds, scale }: Bench, replicas: number, callers: number): Promise<Cost> {
  const database = await rig.createDatabase();
  const gateways = [];
  for (let index = 0; index < replicas; index++) gateways.push(await rig.startGateway(database));
  for (const gateway of gateways) {
    let left = warmUpTasks * scale;
    const warmUp = async (_: unknown, caller: number): Promise<void> => {
      while (left-- > 0) await load.stream(targetOf(gateway, caller), load.script({ tokens: 10, everyMs: 1 }));
    };
    await Promise.all(Array.from({ length: 32 }, warmUp));
  }
  const all: Subject[] = gateways;
  const run = (seconds: number): Promise<number> =>
    runCallers({ ...pacedLoad, callers, seconds: seconds * scale }, (caller) => {
      const target = targetOf(all[caller % replicas] as Subject, Math.floor(caller / replicas));
      return load.stream(target, load.script(pacedLoad.shape));
    });
  const used = (): Cost => ({
    gateways: all.reduce((sum, { pid }) => sum + cpuMs(pid), 0),
    database: cpuMs(rig.databasePid),
  });

  await run(pacedLoad.seconds);
  const before = used();
  const tasks = await run(rounds * 4);
  const after = used();
  await Promise.all(gateways.map((gateway) => gateway.stop()));
  await rig.takeSentTimes();
  return { gateways: (after.gateways - before.gateways) / tasks, database: (after.database - before.database) / tasks };
}

export const eightReplicas: Row = {
  title: '96 paced streams spread over eight replicas, against one',
  async run(bench) {
    const [one, eight, share] = [await measure(bench, 1, 96), await measure(bench, 8, 96), await measure(bench, 1, 12)];
    return [
      describe('one replica, 96 streams', one),
      describe('eight replicas, 12 streams each', eight),
      describe('one replica, 12 streams', share),
      atMost('against one with the whole load', total(eight) / total(one), 1.3, '×'),
      atMost('against one with an eighth of it', total(eight) / total(share), 1.3, '×'),
    ];
  },
};
