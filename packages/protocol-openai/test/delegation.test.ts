import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Store } from '../../a2a-daemon/src/index.ts';
import { ask, gate, openTestStore, refusalOf, startReplica } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

test("a chat names its parent: a loop is refused for good, and the parent's cancel ends only its own child", async () => {
  const { client, handler, tasks } = await startReplica(store);
  const parents = [];
  for (const count of [1, 2]) {
    const { id } = await tasks.send({ text: handler.script(gate()) });
    await expect.poll(() => handler.turns).toHaveLength(count);
    parents.push({ id, headers: { 'X-Delegation': handler.turns.at(-1)?.delegation } });
  }
  const loop = await refusalOf(ask(client, 'Hi', parents[0]));
  expect(loop).toMatchObject({ status: 409, message: expect.stringContaining('a loop: buyer → buyer') });
  expect(loop.headers?.get('x-should-retry')).toBe('false');
  expect(await refusalOf(ask(client, 'Hi', { headers: { 'X-Delegation': 'junk' } }))).toMatchObject({ status: 400 });

  // A retry of the same words for another parent must not join the first parent's child.
  for (const { headers } of parents)
    await ask(client, 'Pay', { model: 'team/guarded', headers: { ...headers, 'x-stainless-retry-count': '1' } });
  const [first, second] = await Promise.all(parents.map(async ({ id }) => (await tasks.get(id)).children![0].taskId));
  await tasks.cancel(parents[0].id);
  await expect.poll(() => tasks.get(first)).toMatchObject({ status: 'canceled' });
  expect(await tasks.get(second)).toMatchObject({ status: 'input-required', parent: { taskId: parents[1].id } });
});
