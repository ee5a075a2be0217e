import type { Json } from '@a2a-gateway/handler';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createBackendHandler, mask, ownUrl, type Rig, refusal, sharedUrl, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    agents: [{ id: 'preset', metadata: { hermes_api_url: ownUrl, hermes_api_key: 'preset-key' } }],
  });
});
afterAll(() => rig.close());

const own = { hermes_api_url: ownUrl, hermes_api_key: 'own-key' };
const masked = { hermes_api_url: ownUrl, hermes_api_key: mask };

async function withAgent(metadata: object = own) {
  const tenant = rig.tenant();
  expect((await tenant.admin.api('PUT', 'agents/a', { metadata })).status).toBe(200);
  return { ...tenant, stored: async () => (await rig.store.agents.get(tenant.partition, 'a'))?.metadata };
}

function storeUnchecked(partition: string, metadata: Json) {
  const blank = { name: null, capabilities: null, endpointUrl: null, status: 'active', updatedBy: null };
  return rig.store.agents.put(partition, {
    ...blank,
    id: 'old',
    metadata,
    createdAt: new Date(),
    updatedAt: new Date(),
  });
}

describe('agents', () => {
  it('describes the handlers and the policy', async () => {
    const { handlers, policy } = await rig.tenant().operator.get('handlers');
    expect(handlers[0]).toMatchObject({ name: 'hermes', secrets: ['hermes_api_key'], addresses: ['hermes_api_url'] });
    expect(handlers[0].schema.properties.hermes_timeout.default).toBe(300);
    expect(policy.schema.properties).toHaveProperty('require_approval');
  });

  it('creates, updates and deletes an agent, which is callable at once', async () => {
    const { operator, alice } = rig.tenant();
    expect((await operator.api('GET', 'agents/tasks')).status).toBe(404);
    await operator.api('PUT', 'agents/tasks', { name: 'One', capabilities: ['x'], metadata: { hermesTimeout: 5 } });
    const { body } = await operator.api('PUT', 'agents/tasks', { name: 'Two' });
    expect(body).toMatchObject({
      name: 'Two',
      capabilities: ['x'],
      metadata: { hermes_timeout: 5 },
      updatedBy: 'olga',
    });
    expect(await (await fetch(body.cardUrl)).json()).toMatchObject({ name: 'Two' });
    await alice.send('hi', { agent: 'tasks' });
    expect(rig.hermes.turns.at(-1)?.config).toMatchObject({ hermes_api_url: sharedUrl, hermes_timeout: 5 });

    expect((await operator.api('DELETE', 'agents/tasks')).status).toBe(204);
    expect((await operator.api('DELETE', 'agents/tasks')).status).toBe(404);
    expect(await operator.api('DELETE', 'agents/preset')).toEqual(refusal(409, 'built in'));
    expect((await operator.get('agents')).agents).toMatchObject([
      { id: 'a2a-hermes-agent', builtIn: true, isDefault: true },
      { id: 'preset', metadata: masked },
    ]);
  });

  it('applies the roles', async () => {
    const { alice, approver, as } = await withAgent();
    expect(await alice.get('agents/a')).toMatchObject({ id: 'a', metadata: null });
    expect((await approver.api('GET', 'agents')).status).toBe(403);
    for (const route of [
      'PUT agents/b',
      'DELETE agents/a',
      'GET agents/a/health',
      'POST agents/a/test',
      'GET defaults',
      'GET handlers',
      'GET keys',
    ]) {
      const [method = '', path = ''] = route.split(' ');
      for (const who of [alice, approver])
        expect((await who.api(method, path, method === 'GET' ? undefined : {})).status, route).toBe(403);
    }
    const limited = as({ subject: 'lee', role: 'operator', agents: ['b'] });
    expect((await limited.api('PUT', 'agents/b', {})).status).toBe(200);
    expect((await limited.get('agents')).agents).toMatchObject([{ id: 'b' }]);
    expect((await limited.api('PUT', 'agents/a', { name: 'mine' })).status).toBe(403);
    expect((await limited.api('PUT', 'defaults', { settings: {} })).status).toBe(403);
  });

  it.each([
    [{ metadata: { hermes_timeout: -1 } }, 'hermes_timeout'],
    [{ metadata: { agent_type: 'nope' } }, 'hermes, other'],
    [{ metadata: { require_approval: 'perhaps' } }, 'require_approval'],
    [{ metadata: { approval_webhook_url: 'ftp://hooks.test/x' } }, 'approval_webhook_url'],
    [{ metadata: { hermes_timeout: 1, hermesTimeout: 2 } }, 'Keep one'],
    [{ metadata: { note: ['a\0b'] } }, 'NUL'],
    [{ metadata: { '\ud800': 1 } }, 'surrogate'],
    [{ metadata: { note: 'x'.repeat(300_000) } }, '262144'],
    [{ metadata: [] }, 'JSON object'],
    [{ name: 'a\0' }, 'NUL'],
    [{ capabilities: ['\udc00'] }, 'surrogate'],
    [{ metdata: {} }, 'metdata'],
  ])('refuses bad input %#, and stores nothing', async (body, detail) => {
    const { admin } = rig.tenant();
    expect(await admin.api('PUT', 'agents/a', body)).toEqual(refusal(400, detail));
    expect((await admin.api('GET', 'agents/a')).status).toBe(404);
  });

  it('treats an id that cannot be stored as absent', async () => {
    const { admin } = rig.tenant();
    for (const kind of ['agents', 'tasks']) expect((await admin.api('GET', `${kind}/a%00`)).status).toBe(404);
    expect((await admin.api('DELETE', 'keys/a%00')).status).toBe(404);
    expect((await admin.api('PUT', 'agents/a%00', {})).status).toBe(400);
  });

  it('lists a broken agent with its problem, and lets it be switched off', async () => {
    const { operator, partition } = rig.tenant();
    await storeUnchecked(partition, { agent_type: 'core_engine' });
    const { body } = await operator.api('PUT', 'agents/old', { status: 'inactive' });
    expect(body).toMatchObject({ status: 'inactive', type: null, problem: expect.stringContaining('core_engine') });
    expect(await operator.get('agents/old/health')).toMatchObject({ status: 'misconfigured' });
  });

  it('takes incomplete defaults, and refuses wrong ones', async () => {
    const { operator } = rig.tenant();
    const put = (settings: object) => operator.api('PUT', 'defaults', { settings });
    expect(await put({ other_timeout: 'soon' })).toEqual(refusal(400, 'other_timeout'));
    expect(await put({ approval_timeout: 0 })).toEqual(refusal(400, 'approval_timeout'));
    expect(await put({ agent_type: 'nope' })).toEqual(refusal(400, 'nope'));
    await put({ requireApproval: true, approval_webhook_url: 'https://hooks.example.com/T0/abc' });
    expect((await operator.get('defaults')).settings).toEqual({ require_approval: true, approval_webhook_url: mask });
    expect(await operator.get('agents/preset')).toMatchObject({ requiresApproval: true });
  });
});

describe('addresses', () => {
  it.each(['hermes_api_url', 'hermesApiUrl', 'HERMES_API_URL', 'other_api_url'])(
    'only an admin sets %s',
    async (key) => {
      const { operator } = rig.tenant();
      const metadata = { [key]: ownUrl };
      expect(await operator.api('PUT', 'agents/a', { metadata })).toEqual(refusal(403, 'Only an admin'));
      expect(await operator.api('POST', 'agents/a/test', { metadata })).toEqual(refusal(403, 'Only an admin'));
      expect(await operator.api('PUT', 'defaults', { settings: metadata })).toEqual(refusal(403, 'Only an admin'));
    },
  );

  it('only an admin changes or removes one', async () => {
    const { operator, admin, stored } = await withAgent();
    for (const address of [sharedUrl, '', null, undefined]) {
      const metadata = { ...masked, hermes_api_url: address };
      expect((await operator.api('PUT', 'agents/a', { metadata })).status).toBe(403);
      expect((await operator.api('PUT', 'agents/preset', { metadata })).status).toBe(403);
    }
    expect((await operator.api('DELETE', 'agents/a')).status).toBe(403);
    expect(await stored()).toEqual(own);
    expect((await admin.api('DELETE', 'agents/a')).status).toBe(204);
  });

  it('never takes a kept secret to a new address', async () => {
    const { admin, stored } = await withAgent();
    const metadata = { ...masked, hermes_api_url: 'http://new.test' };
    expect(await admin.api('PUT', 'agents/a', { metadata })).toEqual(refusal(400, 'Enter hermes_api_key again'));
    expect(await admin.api('POST', 'agents/a/test', { metadata })).toEqual(refusal(400, 'again'));
    expect(await stored()).toEqual(own);
    await admin.api('POST', 'agents/b/test', { metadata: { hermes_api_url: 'http://new.test' } });
    expect(rig.hermes.checked.at(-1)).toEqual({ hermes_api_url: 'http://new.test', hermes_timeout: 300 });
  });

  it('lets an operator change the type, unless the handlers share a secret', async () => {
    const { operator } = await withAgent();
    const { body } = await operator.api('PUT', 'agents/a', { metadata: { ...masked, agent_type: 'other' } });
    expect(body.type).toBe('other');

    const handlers = [createBackendHandler('hermes', 'api_key'), createBackendHandler('other', 'api_key')];
    const sharing = await startRig({ store: rig.store, handlers });
    const tenant = sharing.tenant();
    const metadata = { hermes_api_url: ownUrl, api_key: mask, class_name: 'OtherHandler' };
    await tenant.admin.api('PUT', 'agents/a', { metadata: { hermes_api_url: ownUrl, api_key: 'own-key' } });
    expect(await tenant.operator.api('PUT', 'agents/a', { metadata })).toEqual(refusal(403, 'agent type other'));
    expect((await tenant.operator.api('PUT', 'defaults', { settings: { agent_type: 'other' } })).status).toBe(403);
    expect((await tenant.admin.api('PUT', 'agents/a', { metadata })).status).toBe(200);
    await sharing.close();
  });
});

describe('secrets', () => {
  it('masks them wherever they are, and keeps them when the masks come back', async () => {
    const { operator, partition } = rig.tenant();
    const shown = { max_tokens: 9, hermes_timeout: 3, use_auth: true };
    const hidden = (secret: (name: string) => string) => ({
      other_api_key: secret('a'),
      slackToken: secret('b'),
      tools: [{ headers: { Authorization: secret('c'), 'X-API-Key': secret('d') } }],
      database: `postgres://${secret('e')}@db.test/x`,
    });
    const metadata = { ...shown, ...hidden((name) => `user:${name}`) };
    await storeUnchecked(partition, metadata);
    const read = (await operator.get('agents/old')).metadata;
    expect(read).toEqual({ ...shown, ...hidden(() => mask) });
    await operator.api('PUT', 'agents/old', { metadata: { ...read, description: 'new' } });
    expect((await rig.store.agents.get(partition, 'old'))?.metadata).toEqual({ ...metadata, description: 'new' });
  });

  it('keeps one across spellings, replaces it and removes it', async () => {
    const { operator, stored } = await withAgent();
    await operator.api('PUT', 'agents/a', { metadata: { hermesApiUrl: ownUrl, hermesApiKey: mask } });
    expect(await stored()).toEqual({ hermesApiUrl: ownUrl, hermesApiKey: 'own-key' });
    await operator.api('PUT', 'agents/a', { metadata: { ...own, hermes_api_key: 'next' } });
    expect(await stored()).toEqual({ ...own, hermes_api_key: 'next' });
    await operator.api('PUT', 'agents/a', { metadata: { hermes_api_url: ownUrl } });
    expect(await stored()).toEqual({ hermes_api_url: ownUrl });
  });

  it('refuses a mask that stands for nothing', async () => {
    const { admin } = await withAgent();
    expect(await admin.api('PUT', 'agents/copy', { metadata: masked })).toEqual(refusal(400, 'Enter the real value'));
    expect((await admin.api('PUT', 'agents/a', { metadata: { ...masked, description: mask } })).status).toBe(400);
  });
});

describe('health', () => {
  it('checks a saved agent with its own key', async () => {
    const { operator } = await withAgent();
    expect(await operator.get('agents/a/health')).toEqual({ status: 'ok', detail: null });
    expect(rig.hermes.checked.at(-1)).toMatchObject(own);
  });

  it.each([
    ['own.test', 'right', 'ok'],
    ['own.test', 'wrong', 'unauthorized'],
    ['down.test', 'right', 'unreachable'],
    ['silent.test', 'right', 'unreachable'],
    ['faulty.test', 'right', 'failed'],
  ])('tests %s with the %s key as %s, and stores nothing', async (host, key, status) => {
    const { admin } = rig.tenant();
    const metadata = { hermes_api_url: `http://${host}`, hermes_api_key: key };
    const { body } = await admin.api('POST', 'agents/a/test?timeout=0.05', { metadata });
    expect(body.status).toBe(status);
    expect(String(body.detail)).not.toContain(key);
    expect((await admin.api('GET', 'agents/a')).status).toBe(404);
  });
});
