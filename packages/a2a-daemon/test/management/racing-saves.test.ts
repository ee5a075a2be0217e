import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { mask, ownUrl, type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

const old = { hermes_api_url: ownUrl, hermes_api_key: 'old-key' };
const moved = { hermes_api_url: 'http://moved.test', hermes_api_key: 'new-key' };

/** Runs `step` just after the next read of the row `awaited`, as another replica might. */
function afterNextRead(kind: 'agents' | 'settings', awaited: string, step: () => Promise<unknown>) {
  const rows = rig.store[kind];
  const read = rows.get.bind(rows);
  const spy = vi.spyOn(rows, 'get').mockImplementation(async (partition, id) => {
    if (id !== awaited) return read(partition, id) as never;
    spy.mockRestore();
    const row = await read(partition, id);
    await step();
    return row as never;
  });
  onTestFinished(() => spy.mockRestore());
}

test.each([
  ['changes', old],
  ['creates', undefined],
])("an operator's save keeps the address of an agent that an admin %s at that moment", async (_, before) => {
  const { admin, operator, partition } = rig.tenant();
  if (before) await admin.api('PUT', 'agents/buyer', { metadata: before });
  afterNextRead('agents', 'buyer', () => admin.api('PUT', 'agents/buyer', { metadata: moved }));
  expect((await operator.api('PUT', 'agents/buyer', { name: 'Buyer' })).status).toBe(200);
  expect(await rig.store.agents.get(partition, 'buyer')).toMatchObject({ name: 'Buyer', metadata: moved });
});

test("an operator's save does not bring back the address of an agent that an admin deletes", async () => {
  const { admin, operator, partition } = rig.tenant();
  await admin.api('PUT', 'agents/buyer', { metadata: old });
  afterNextRead('agents', 'buyer', () => admin.api('DELETE', 'agents/buyer'));
  await operator.api('PUT', 'agents/buyer', { name: 'Buyer' });
  expect((await rig.store.agents.get(partition, 'buyer'))?.metadata).toEqual({});
});

test('defaults that hold the address from before are refused', async () => {
  const { admin, operator, partition } = rig.tenant();
  await admin.api('PUT', 'defaults', { settings: old });
  afterNextRead('settings', 'defaults', () => admin.api('PUT', 'defaults', { settings: moved }));
  const settings = { ...old, hermes_api_key: mask, instructions: 'Be brief' };
  expect(await operator.api('PUT', 'defaults', { settings })).toEqual(refusal(403, 'Only an admin'));
  expect((await rig.store.settings.get(partition, 'defaults'))?.setting).toEqual(moved);
});
