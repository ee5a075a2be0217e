import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { mask, ownUrl, type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

const usage = { type: 'usage', usage: { inputTokens: 10, outputTokens: 2 } } as const;
const deeds = ({ records }) => records.map(({ actor, action, target }) => `${actor} ${action} ${target}`).sort();

describe('the audit trail', () => {
  test('shows who switched approval off, whatever name they gave', async () => {
    const { part, admin, operator } = rig.tenant();
    await admin.api('PUT', 'agents/buyer', {
      name: 'Buyer',
      endpointUrl: ownUrl,
      metadata: { require_approval: true },
    });
    const { errors } = await operator.graphql(`mutation {
      insertUpdateA2aAgent(
        endpointId: "a2a", partId: "${part}", agentId: "buyer", agentName: "Buyer", endpointUrl: "${ownUrl}",
        metadata: { require_approval: false }, updatedBy: "root"
      ) { a2aAgent { agentId } }
    }`);
    expect(errors).toBeUndefined();
    expect((await admin.get('audit?action=agent.updated')).records).toEqual([
      {
        ...{ id: expect.any(String), at: expect.any(String), actor: 'olga', action: 'agent.updated' },
        ...{ target: 'buyer', agentId: 'buyer' },
        details: { changes: [{ field: 'metadata.require_approval', before: true, after: false }] },
      },
    ]);
  });

  test('covers agents, defaults, keys and budgets, holds no secret, and leaves out what was refused', async () => {
    const { admin, operator } = rig.tenant();
    const metadata = (key: string) => ({ hermes_api_url: ownUrl.replace('//', '//u:hush-0@'), hermes_api_key: key });
    await admin.api('PUT', 'agents/buyer', { metadata: metadata('hush-1') });
    await admin.api('PUT', 'agents/buyer', { metadata: metadata('hush-2') });
    expect((await operator.api('DELETE', 'agents/buyer')).status).toBe(403);
    await admin.api('DELETE', 'agents/buyer');
    await operator.api('PUT', 'defaults', { settings: { approval_webhook_url: 'https://hooks.test/hush-3' } });
    const { id, key } = (await operator.api('POST', 'keys', { name: 'app' })).body;
    await operator.api('PUT', `keys/${id}/budget`, { tasks: 5 });
    await operator.api('DELETE', `keys/${id}/budget`);
    await operator.api('DELETE', `keys/${id}`);
    await operator.api('DELETE', `keys/${id}`);

    const trail = await operator.get('audit');
    expect(deeds(trail)).toEqual([
      ...[`olga budget.removed key:app/${id}`, `olga budget.set key:app/${id}`],
      ...[`olga key.created ${id}`, `olga key.revoked ${id}`, 'olga setting.created defaults'],
      ...['root agent.created buyer', 'root agent.deleted buyer', 'root agent.updated buyer'],
    ]);
    expect(JSON.stringify(trail)).not.toMatch(new RegExp(`hush|${key}|hash`));
    expect(trail.records.find(({ action }) => action === 'agent.updated').details.changes).toEqual([
      { field: 'metadata.hermes_api_key', before: mask, after: mask },
    ]);
  });

  test('has no route that edits it', async () => {
    const { admin } = rig.tenant();
    for (const method of ['POST', 'PUT', 'DELETE']) expect((await admin.api(method, 'audit', {})).status).toBe(405);
  });
});

describe('usage', () => {
  test('is grouped, and an operator who is limited to an agent sees only its usage and records', async () => {
    const { admin, alice, bob, as } = rig.tenant();
    await admin.api('PUT', 'agents/buyer', { metadata: { price_per_task: 0.5 } });
    await admin.api('PUT', 'agents/other', {});
    await admin.api('PUT', 'budget', { tasks: 100 });
    for (const caller of [alice, alice, bob]) await caller.send(rig.hermes.script(usage, 'Hi'), { agent: 'buyer' });
    await bob.send('Hi', { agent: 'other' });
    expect(await admin.get('usage?groupBy=agent,caller')).toMatchObject({
      rows: [
        { agent: 'buyer', caller: 'alice', tasks: 2, inputTokens: 20, outputTokens: 4, cost: 1 },
        { agent: 'buyer', caller: 'bob', tasks: 1, cost: 0.5 },
        { agent: 'other', caller: 'bob', tasks: 1, unknownTasks: 1, unpricedTasks: 1 },
      ],
      total: { tasks: 4, cost: 1.5 },
    });
    expect(await admin.get('usage?from=2020-02-03')).toMatchObject({ to: '2020-02-29', rows: [], total: { tasks: 0 } });

    const limited = as({ subject: 'lim', role: 'operator', agents: ['other'] });
    expect((await limited.get('usage')).total.tasks).toBe(1);
    expect((await limited.get('usage?agentId=buyer')).total.tasks).toBe(0);
    expect(deeds(await limited.get('audit'))).toEqual(['root agent.created other']);
    expect(await limited.get('budgets')).toEqual({ budgets: [] });
  });

  test('as CSV holds no formula, and no number in exponent form', async () => {
    const { admin, as, part } = rig.tenant();
    await admin.api('PUT', 'defaults', { settings: { price_per_million_input_tokens: 0.01 } });
    for (const subject of ['=cmd|"/c calc"!A1', 'a;+1', ' @x', 'zoë'])
      await as({ subject }).send(rig.hermes.script(usage, 'Hi'));
    const response = await admin.request('GET', `/a2a/${part}/api/usage?groupBy=caller&format=csv`);
    expect(response.headers.get('content-type')).toContain('text/csv');
    const figures = ',1,0,0,10,2,0.0000001';
    expect(
      Buffer.from(await response.arrayBuffer())
        .toString()
        .split('\r\n'),
    ).toEqual([
      '\ufeff"caller","tasks","unknownTasks","unpricedTasks","inputTokens","outputTokens","cost"',
      ...[`"' @x"`, `"'=cmd|""/c calc""!A1"`, `"a;'+1"`, '"zoë"'].map((name) => name + figures),
      '',
    ]);
  });

  test('only an admin sets a price, in any spelling, or removes one', async () => {
    const { admin, operator } = rig.tenant();
    await admin.api('PUT', 'agents/buyer', { metadata: { price_per_task: 1 } });
    for (const [method, path, body] of [
      ['PUT', 'agents/buyer', { metadata: {} }],
      ['PUT', 'agents/new', { metadata: { pricePerTask: 0 } }],
      ['PUT', 'defaults', { settings: { price_per_million_output_tokens: 0 } }],
      ['DELETE', 'agents/buyer'],
    ])
      expect(await operator.api(method, path, body)).toEqual(refusal(403, 'Only an admin'));
    const kept = { metadata: { price_per_task: 1, instructions: 'Be brief.' } };
    expect((await operator.api('PUT', 'agents/buyer', kept)).status).toBe(200);
    expect(await admin.api('PUT', 'agents/buyer', { metadata: { price_per_task: -1 } })).toEqual(
      refusal(400, 'price_per_task'),
    );
  });
});

test('each role is held to its part', async () => {
  const { part, admin, operator, approver, alice } = rig.tenant();
  for (const path of ['audit', 'usage', 'budgets']) {
    for (const who of [approver, alice]) expect((await who.api('GET', path)).status).toBe(403);
    expect((await rig.tenant().operator.json('GET', `/a2a/${part}/api/${path}`)).status).toBe(403);
  }
  await admin.api('PUT', 'budget', { cost: 5 });
  expect(await operator.api('PUT', 'budget', { cost: 500 })).toEqual(refusal(403, 'Only an admin'));
  expect(await operator.api('DELETE', 'budget')).toEqual(refusal(403, 'Only an admin'));
  const { id, key } = (await operator.api('POST', 'keys', { name: 'script', role: 'operator' })).body;
  await operator.api('PUT', `keys/${id}/budget`, { tasks: 1 });
  expect(await rig.client(part, key).api('DELETE', `keys/${id}/budget`)).toEqual(refusal(403, 'An API key cannot'));
  expect((await operator.get('budgets')).budgets).toMatchObject([
    { subject: null, limits: { cost: 5 }, updatedBy: 'root' },
    { subject: `key:script/${id}`, limits: { tasks: 1 }, used: { tasks: 0, tokens: 0, cost: 0 }, spent: false },
  ]);
});

test.each([
  ['GET', 'audit?limit=101', undefined, 400, 'limit'],
  ['GET', 'audit?cursor=x', undefined, 400, 'cursor'],
  ['GET', 'audit?since=yesterday', undefined, 400, 'since'],
  ['GET', 'audit?actor=%00', undefined, 400, 'NUL'],
  ['GET', 'usage?from=2026-02-30', undefined, 400, 'from'],
  ['GET', 'usage?from=2026-02-02&to=2026-02-01', undefined, 400, 'before from'],
  ['GET', 'usage?from=2024-01-01&to=2026-01-01', undefined, 400, '366 days'],
  ['GET', 'usage?groupBy=model', undefined, 400, 'groupBy'],
  ['PUT', 'budget', {}, 400, 'needs a limit'],
  ['PUT', 'budget', { tasks: 1.5 }, 400, 'whole numbers'],
  ['PUT', 'budget', { cost: -1 }, 400, 'below 0'],
  ['PUT', 'budget', { task: 1 }, 400, 'task'],
  ['PUT', 'keys/none/budget', { tasks: 1 }, 404, 'no key'],
  ['DELETE', 'budget', undefined, 404, 'no such budget'],
])('%s %s with %j is refused', async (method, path, body, status, detail) => {
  expect(await rig.tenant().admin.api(method, path, body)).toEqual(refusal(status, detail));
});

test('on a store without them, saves and tasks work, and their routes answer 501', async () => {
  const plain = await startRig({ store: { ...rig.store, audit: undefined, usage: undefined } });
  onTestFinished(() => plain.close());
  const { admin, alice } = plain.tenant();
  expect((await admin.api('PUT', 'agents/buyer', { metadata: { price_per_task: 1 } })).status).toBeLessThan(300);
  await alice.send('Hi', { agent: 'buyer' });
  for (const path of ['audit', 'usage', 'budgets']) expect(await admin.api('GET', path)).toEqual(refusal(501, 'store'));
  expect(await admin.api('PUT', 'budget', { tasks: 1 })).toEqual(refusal(501, 'store'));
});
