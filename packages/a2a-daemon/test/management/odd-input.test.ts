import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

test.each(['agent_type', 'module_name', 'class_name'])('an object in %s is refused as no known type', async (key) => {
  const { admin } = rig.tenant();
  const settings = { [key]: { toString: 1 } };
  const refused = refusal(400, 'Set agent_type to one of');
  expect(await admin.api('PUT', 'agents/odd', { metadata: settings })).toEqual(refused);
  expect(await admin.api('PUT', 'defaults', { settings })).toEqual(refused);
});

test('an agent id that no row could have lists no tasks, from an address or from a token', async () => {
  const { alice, as, part } = rig.tenant();
  await alice.send('Hi');
  expect((await alice.json('GET', `/a2a/${part}/agents/a%00b/tasks`)).body).toMatchObject({ totalSize: 0 });
  const limited = as({ subject: 'alice', agents: ['a\0b'] });
  expect(await limited.get('tasks')).toMatchObject({ total: 0 });
  expect((await limited.graphql('{ a2aTaskList { total } }')).data).toEqual({ a2aTaskList: { total: 0 } });
});
