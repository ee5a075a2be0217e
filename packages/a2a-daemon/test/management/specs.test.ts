import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { mask, ownUrl, type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    timing: { tenantCheckMs: 20 },
    encryptionKeys: [randomBytes(32).toString('hex')],
    agents: [{ id: 'helper', name: 'Helper', metadata: { agent_type: 'other' } }],
  });
});
afterAll(() => rig.close());

function open() {
  const tenant = rig.tenant();
  const route = `tenants/${encodeURIComponent(tenant.partition)}`;
  const call = (action: string) => (spec: unknown, prune?: boolean) =>
    tenant.admin.api('POST', `${route}/${action}`, { spec, prune });
  const backendOf = async (id: string) => {
    expect(await tenant.admin.get(`agents/${id}/health`)).toMatchObject({ status: 'ok' });
    return rig.hermes.checked.at(-1);
  };
  const show = async () => (await tenant.admin.get(`${route}/spec`)).spec;
  return { ...tenant, route, show, backendOf, plan: call('plan'), apply: call('apply') };
}

test('without pruning nothing goes; with it, all that the spec lacks but keys and other tenants', async () => {
  const [{ admin, apply, show }, neighbour] = [open(), open()];
  const whole = {
    defaults: { instructions: 'Be brief.' },
    agents: {
      helper: { name: 'Mine', settings: { agent_type: 'other', require_approval: true } },
      kept: { name: 'Kept', status: 'inactive', settings: { tone: 'dry', hermes_timeout: 5 } },
      old: { settings: {} },
    },
    budget: { tasks: 5, cost: 1 },
  };
  await Promise.all([apply(whole), neighbour.apply(whole)]);
  const { id } = (await admin.api('POST', 'keys', { name: 'app' })).body;
  await admin.api('PUT', `keys/${id}/budget`, { tasks: 1 });

  const less = { agents: { helper: {}, kept: { settings: { hermesTimeout: 5 } } }, budget: { tasks: 5 } };
  expect((await apply(less)).body).toMatchObject({
    changes: [],
    unlisted: [
      ...['agents.helper.name', 'agents.helper.settings.require_approval'],
      ...['agents.kept.name', 'agents.kept.settings.tone', 'agents.kept.status'],
      ...['agents.old', 'budget.cost', 'defaults.instructions'],
    ],
  });
  expect(await show()).toEqual(whole);

  await apply(less, true);
  const helper = { name: 'Helper', settings: { agent_type: 'other' } };
  expect(await show()).toEqual({ ...less, agents: { ...less.agents, helper } });
  expect((await apply(less, true)).body.changes).toEqual([]);
  expect((await apply({}, true)).body.changes[0]).toMatchObject({ note: expect.stringContaining('built in') });
  expect(await show()).toEqual({});
  expect(await admin.get('keys')).toMatchObject({ keys: [{ id, status: 'active' }] });
  expect(await admin.get('budgets')).toMatchObject({ budgets: [{ limits: { tasks: 1 } }] });
  expect(await neighbour.show()).toEqual(whole);
});

test("pruning takes a built-in agent's setting back to its built-in value", async () => {
  const { admin, apply } = open();
  await admin.api('PUT', 'agents/helper', { metadata: { agent_type: 'hermes' } });
  await apply({ agents: { helper: {} } }, true);
  expect(await admin.get('agents/helper')).toMatchObject({ type: 'other' });
});

test('a secret that is only kept never follows an address, and one that is given does', async () => {
  const { apply, plan, show, backendOf } = open();
  const own = (settings: object) => ({ agents: { own: { settings } } });
  await apply(own({ hermes_api_url: ownUrl, hermes_api_key: 'one' }));
  expect(await show()).toEqual(own({ hermes_api_url: ownUrl, hermes_api_key: mask }));
  await apply(own({ hermes_timeout: 9 }));
  expect(await backendOf('own')).toMatchObject({ hermes_api_key: 'one', hermes_timeout: 9 });
  expect((await plan(own({ hermes_api_url: 'http://new.test' }))).body.problems).toEqual([
    { path: ['agents', 'own', 'settings', 'hermes_api_key'], message: expect.stringContaining('never sent') },
  ]);

  const heirs = { heir: { settings: { hermes_api_key: 'two' } }, left: { settings: { hermes_api_key: 'three' } } };
  await apply({ defaults: { hermes_api_url: ownUrl }, agents: heirs });
  const defaults = { hermes_api_url: 'http://new.test' };
  expect(await apply({ defaults, agents: { heir: {} } })).toEqual(refusal(400, 'never sent to a new address'));
  const moved = { defaults, agents: { heir: heirs.heir } };
  expect((await apply(moved)).body).toMatchObject({
    changes: [{ kind: 'defaults' }, { id: 'heir', fields: [], note: expect.stringContaining('entered again') }],
    warnings: [expect.stringMatching(/^left cannot run/)],
  });
  expect(await backendOf('heir')).toMatchObject({ ...defaults, hermes_api_key: 'two' });
  expect((await apply(moved)).body.changes).toEqual([]);
});

test('an approval that moves between the defaults and an agent holds after every single write', async () => {
  const { admin, apply } = open();
  const gated = { require_approval: true };
  const inDefaults = { defaults: gated, agents: { buyer: {}, old: {} } };
  await apply(inDefaults);
  const known = (await admin.get('audit')).records.length;
  await apply({ agents: { buyer: { settings: { ...gated, tone: 'dry' } } } }, true);
  await apply({ ...inDefaults, agents: { buyer: {} } }, true);

  const { records } = await admin.get('audit');
  const writes = records.slice(0, -known).reverse();
  const approval: Record<string, unknown> = { defaults: true };
  for (const { target, details } of writes) {
    for (const { field, after } of details.changes) if (field.endsWith('.require_approval')) approval[target] = after;
    expect(approval.buyer ?? approval.defaults).toBe(true);
  }
  expect(writes.map(({ target }: { target: string }) => target).join()).toBe('old,buyer,defaults,buyer,defaults,buyer');
});

test('of two specs at once, each write is whole or refused, and one more run settles it', async () => {
  const { apply, show } = open();
  const specOf = (tone: string) => ({
    agents: Object.fromEntries(['a', 'b', 'c'].map((id) => [id, { settings: { [tone]: true } }])),
  });
  await apply({});
  const replies = await Promise.all([apply(specOf('dry')), apply(specOf('warm'))]);
  // A run that succeeded was not overwritten by one that had compared before it.
  const { agents } = await show();
  for (const [index, tone] of ['dry', 'warm'].entries()) {
    if (replies[index]?.status === 200) expect(agents).toMatchObject(specOf(tone).agents);
    else expect(replies[index]).toEqual(refusal(409, 'Apply it again'));
  }
  await apply(specOf('dry'), true);
  expect(await show()).toEqual(specOf('dry'));
});

test('only an admin may, a suspended tenant stays so, and odd specs are refused without a write', async () => {
  const { admin, operator, route, apply, plan } = open();
  expect(await admin.api('GET', `${route}/spec`)).toEqual(refusal(404, 'There is no tenant'));
  for (const action of ['plan', 'apply'])
    expect(await operator.api('POST', `${route}/${action}`, { spec: {} })).toEqual(refusal(403, 'Only an admin'));
  expect(await operator.api('GET', `${route}/spec`)).toEqual(refusal(403, 'Only an admin'));
  const agents = [{ '..': {} }, { 'a\0': {} }, { a: null }, { a: { name: '\0' } }, { a: { settings: { x: '\0' } } }];
  for (const spec of [null, [], { defaults: [] }, { budget: { tasks: -1 } }, ...agents.map((agents) => ({ agents }))]) {
    expect((await plan(spec)).body.problems).toHaveLength(1);
    expect(await apply(spec)).toEqual(refusal(400, 'Nothing was changed'));
  }
  expect(await admin.api('GET', `${route}/spec`)).toEqual(refusal(404, 'There is no tenant'));

  await apply({});
  await admin.api('POST', `${route}/suspend`);
  expect((await apply({ agents: { a: {} } })).body).toMatchObject({
    changes: [{ id: 'a', action: 'create' }],
    warnings: [expect.stringContaining('is suspended')],
  });
  expect(await operator.api('GET', 'agents')).toEqual(refusal(403, 'is suspended'));
});

test('a spec does not bring a deleted tenant back', async () => {
  const { admin, partition, route, apply } = open();
  await apply({ agents: { a: {} } });
  const remove = async () => (await admin.api('DELETE', `${route}?confirm=${encodeURIComponent(partition)}`)).body;
  await expect.poll(remove).toMatchObject({ status: 'deleted' });
  expect(await apply({ agents: { a: {} } })).toEqual(refusal(400, 'was deleted'));
  expect(await admin.api('GET', `${route}/spec`)).toEqual(refusal(409, 'was deleted'));
});
