import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect, gate, openTestStore, type Store, startReplica } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

test.for(['2025-11-25', '2026-07-28'])('a %s call names its parent, whose cancel then ends it', async (revision) => {
  const rig = await startReplica(store, { daemon: { agents: [{ id: 'buyer' }, { id: 'clerk' }] } });
  const { id } = await rig.tasks.send({ text: rig.handler.script(gate()) });
  await expect.poll(() => rig.handler.turns).toHaveLength(1);
  const { client, call } = await connect(revision, rig);
  const ask = (name: string, message: string, chain: unknown = rig.handler.turns[0].delegation) =>
    client.callTool({ name, arguments: { message }, _meta: { 'a2a-gateway/delegation': chain } });
  const refusal = (words: string) => ({ isError: true, content: [{ text: expect.stringContaining(words) }] });
  expect(await ask('ask_buyer', 'Hi')).toMatchObject(refusal('a loop: buyer → buyer'));
  expect(await ask('ask_clerk', 'Hi', { hops: 1 })).toMatchObject(refusal('damaged'));

  const { structuredContent: child } = await ask('ask_clerk', rig.handler.script({ approval: 'Pay' }));
  expect(child).toMatchObject({ state: 'input-required', parent_task_id: id });
  await rig.tasks.cancel(id);
  await expect.poll(() => call('get_task', { task_id: child.task_id })).toMatchObject({ state: 'canceled' });
  const operator = await connect(revision, rig, await rig.token({ role: 'operator' }));
  expect(await operator.call('get_task', { task_id: id })).toMatchObject({ child_task_ids: [child.task_id] });
});

test('the header serves as well as _meta', async () => {
  const rig = await startReplica(store);
  await rig.tasks.wait((await rig.tasks.send({ text: 'Hi' })).id);
  const headers = { authorization: `Bearer ${await rig.token()}`, 'x-delegation': rig.handler.turns[0].delegation };
  const { call } = await connect('2025-11-25', rig, undefined, { requestInit: { headers } });
  expect(await call('ask_buyer', { message: 'Hi' })).toMatchObject({ said: expect.stringContaining('a loop') });
});
