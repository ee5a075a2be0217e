import type { WireEvent } from '../../client/wire.ts';
import { atMost, figure, median, percentile } from '../report.ts';
import { Arrivals, checkAnswer, runCallers, targetOf } from '../rig/load.ts';
import { pacedLoad } from './relay.ts';
import type { Row } from './row.ts';

export const replica: Row = {
  title: '100 paced tasks, each sent to one replica and read on another',
  async run({ rig, load, rounds, scale }) {
    const database = await rig.createDatabase();
    const [owner, other] = [await rig.startGateway(database), await rig.startGateway(database)];

    async function measure(seconds: number): Promise<number[]> {
      const arrivals = new Arrivals();
      await runCallers({ ...pacedLoad, seconds }, async (caller) => {
        const script = load.script(pacedLoad.shape);
        const params = { ...load.params(script), configuration: { returnImmediately: true } };
        const { task } = await load.client.call<WireEvent>(targetOf(owner, caller), 'SendMessage', params);
        const watch = arrivals.watch(script);
        checkAnswer(await load.read(targetOf(other, caller), 'SubscribeToTask', { id: task?.id }, watch), script);
      });
      return arrivals.delays(await rig.takeSentTimes());
    }

    await measure(pacedLoad.seconds * scale);
    const delays = await measure(rounds * 4 * scale);
    const detail = `median ${figure(median(delays))} ms, ${delays.length} tokens`;
    return [atMost('token delay, p99', percentile(delays, 0.99), 150, 'ms', detail)];
  },
};
