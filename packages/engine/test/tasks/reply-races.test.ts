import { setImmediate as nextTick } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createBackend, newTenant, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

type Moment = 'stores that it delivers' | 'calls the backend';

/** A task that waits at an approval with its stream open. `meddle` is awaited at that moment of the reply's delivery. */
async function pausedTask(moment: Moment, meddle: () => unknown) {
  // The tick lets the engine act on what `meddle` did, none of which needs I/O.
  const at = async (now: Moment) => now === moment && nextTick(await meddle());
  const backend = createBackend({
    async answer(_turn, checkpoint, reply) {
      await at('calls the backend');
      const [run] = backend.runs;
      const from = run.steps.length;
      run.replies.push(reply);
      run.push('Removed', 'end');
      return { ...checkpoint, from };
    },
  });
  backend.onStart = (run) => run.checkpoint().askApproval('p1', 'rm -rf');
  async function append(commit) {
    if (commit.body.includes('"delivering"')) await at('stores that it delivers');
    return store.log.append(commit);
  }
  const log = { ...store.log, append };
  const access = newTenant()();
  const engine = startEngine({ ...store, log }, backend);
  const { id } = await engine.tasks(access).send({ text: 'Clean up', contextId: 'chat' });
  const { pause } = await engine.tasks(access).wait(id);

  async function expectAnswerOnceApproved(replica = engine) {
    const tasks = replica.tasks(access);
    await tasks.decide(id, pause.id, { approved: true });
    expect(await tasks.wait(id)).toMatchObject({ status: 'completed', answer: 'Removed' });
    expect(backend.runs.map(({ replies }) => replies.length)).toEqual([1]);
  }
  return { backend, log, engine, expectAnswerOnceApproved };
}

test.each<Moment>(['stores that it delivers', 'calls the backend'])(
  'a replica that is still taking over a paused run while it %s follows the run to its answer',
  async (moment) => {
    const [preparing, prepared] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const { backend, log, engine, expectAnswerOnceApproved } = await pausedTask(moment, prepared.resolve);
    await engine.drain();

    let calls = 0;
    async function exchanges(...args) {
      const found = await log.exchanges(...args);
      if (calls++ > 0) return found;
      preparing.resolve();
      return prepared.promise.then(() => found);
    }
    const next = startEngine({ ...store, log: { ...log, exchanges } }, backend);
    await preparing.promise;
    await expectAnswerOnceApproved(next);
  },
);

test('a stream that ends at its pause just as the reply is stored is rejoined', async () => {
  const { backend, expectAnswerOnceApproved } = await pausedTask('stores that it delivers', () =>
    backend.runs[0].push('end'),
  );
  await expectAnswerOnceApproved();
});
