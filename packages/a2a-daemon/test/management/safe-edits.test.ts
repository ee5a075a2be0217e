import { createLocalProvider, signToken } from '@a2a-gateway/gateway-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startTestGateway } from '../support/gateway.ts';
import { createBackendHandler, ownUrl, type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

function tenant() {
  const made = rig.tenant();
  const write = (method: string, path: string, headers: object, body?: object) =>
    made.operator.json(method, `/a2a/${made.part}/api/${path}`, body, headers);
  return { ...made, write };
}

describe.each([
  ['agents/buyer', 'metadata'],
  ['agents/a2a-hermes-agent', 'metadata'],
  ['defaults', 'settings'],
])('%s', (path, field) => {
  async function opened() {
    const made = tenant();
    await made.operator.api('PUT', 'agents/buyer', {});
    const put = (etag: string, settings: object) =>
      made.write('PUT', path, { 'if-match': etag }, { [field]: settings });
    return { ...made, put, etag: (await made.operator.get(path)).etag as string };
  }

  test('a save from a stale copy does not turn approval off again', async () => {
    const { put, etag, operator } = await opened();
    const first = await put(etag, { require_approval: true });
    expect(await put(etag, { description: 'Buys' })).toEqual(refusal(412, 'Someone has changed'));
    expect(await operator.get(path)).toEqual(first.body);
    for (const wrong of ['', first.body.etag.slice(1, -1)]) expect((await put(wrong, {})).status).toBe(412);
    expect((await put(`"other", W/${first.body.etag}`, {})).status).toBe(200);
    expect((await put('*', {})).status).toBe(200);
  });

  test('one of several saves at once wins', async () => {
    const { put, etag, operator } = await opened();
    const replies = await Promise.all([1, 2, 3, 4].map((version) => put(etag, { version })));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412, 412]);
    expect(await operator.get(path)).toEqual(replies.find(({ status }) => status === 200)?.body);
  });

  test('a near miss of a policy key is refused', async () => {
    const { put, etag } = await opened();
    expect(await put(etag, { require_aproval: true })).toEqual(refusal(400, 'Write require_approval'));
  });
});

test('an agent is created only if it is new, and a stale copy does not bring a deleted one back', async () => {
  const { write, operator, alice, part } = tenant();
  const create = () => write('PUT', 'agents/buyer', { 'if-none-match': '*' }, {});
  const replies = await Promise.all([create(), create()]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 412]);
  const headers = { 'if-match': (await operator.get('agents/buyer')).etag };
  expect((await alice.json('DELETE', `/a2a/${part}/api/agents/buyer`, undefined, { 'if-match': '"x"' })).status).toBe(
    403,
  );
  expect((await write('DELETE', 'agents/buyer', headers)).status).toBe(204);
  expect(await write('PUT', 'agents/buyer', headers, {})).toEqual(refusal(412, 'Someone has deleted'));
});

describe.each(['with', 'without'])('on a store %s a conditional delete', (has) => {
  test.each([
    ['a stale If-Match', { require_approval: true }, 412],
    ["an operator's deletion", { hermes_api_url: ownUrl }, 403],
  ])('%s does not remove what is saved at that moment', async (_, metadata, status) => {
    const { write, admin, operator } = tenant();
    const { etag } = (await operator.api('PUT', 'agents/buyer', {})).body;
    const rows = rig.store.agents;
    const { get, remove } = rows;
    if (has === 'without') rows.remove = undefined;
    const spy = vi.spyOn(rows, 'get').mockImplementationOnce(async (...key) => {
      const row = await get(...key);
      await admin.api('PUT', 'agents/buyer', { metadata });
      return row;
    });
    onTestFinished(() => {
      spy.mockRestore();
      rows.remove = remove;
    });
    expect((await write('DELETE', 'agents/buyer', status === 412 ? { 'if-match': etag } : {})).status).toBe(status);
    expect(await admin.get('agents/buyer')).toMatchObject({ metadata });
    expect((await admin.api('DELETE', 'agents/buyer')).status).toBe(204);
    expect((await admin.api('GET', 'agents/buyer')).status).toBe(404);
  });
});

test('a page of another origin can use the tags, and hears that a built-in agent is active again', async () => {
  const [secret, origin] = ['a secret for the tests of tags', 'https://app.example.com'];
  const { authenticate } = await createLocalProvider({ secret });
  const gateway = await startTestGateway(
    { handlers: [createBackendHandler('hermes')], settings: { hermes_api_url: ownUrl } },
    { authenticate, corsOrigins: [origin] },
  );
  onTestFinished(() => gateway.close());
  const authorization = `Bearer ${await signToken({ subject: 'root', role: 'admin' }, { secret })}`;
  const call = (method: string, path: string, headers = {}, body?: object) =>
    fetch(`${gateway.url}/a2a/acme/api/${path}`, {
      method,
      headers: { origin, authorization, ...headers },
      body: JSON.stringify(body),
    });
  const agent = 'agents/a2a-hermes-agent';

  const asked = { 'access-control-request-method': 'PUT', 'access-control-request-headers': 'if-match,if-none-match' };
  expect((await call('OPTIONS', agent, asked)).headers.get('access-control-allow-headers')).toMatch(
    /if-match,if-none-match/i,
  );
  for (const reply of [
    await call('GET', agent),
    await call('GET', 'defaults'),
    await call('PUT', 'defaults', {}, { settings: {} }),
  ]) {
    expect(await reply.json()).toMatchObject({ etag: reply.headers.get('etag') });
  }
  const saved = await call('PUT', agent, {}, { status: 'inactive' });
  const etag = saved.headers.get('etag');
  expect(await saved.json()).toMatchObject({ etag, overridesBuiltIn: true });
  expect((await call('GET', agent, { 'if-none-match': etag, 'cache-control': 'max-age=0' })).status).toBe(200);
  const deleted = await call('DELETE', agent, { 'if-match': etag });
  expect([deleted.status, deleted.headers.get('x-built-in-agent')]).toEqual([204, 'active']);
  expect(deleted.headers.get('access-control-expose-headers')).toMatch(/ETag.*X-Built-In-Agent/);
  expect(await (await call('GET', agent)).json()).toMatchObject({ status: 'active', overridesBuiltIn: false });
  await call('PUT', 'agents/buyer', {}, {});
  expect((await call('DELETE', 'agents/buyer')).headers.has('x-built-in-agent')).toBe(false);
});

describe('near misses of policy keys', () => {
  test.each(
    Object.entries({
      require_approval: [
        'requires_approval',
        'requiresApproval',
        'requireapproval',
        'require-approval',
        'require_approval ',
        'reqiure_aproval',
        'approval_required',
        'require_аpproval',
      ],
      separate_approver: ['seperate_approver', 'separate_approval'],
      approval_timeout: ['approval_timeout_ms'],
      instructions: ['instruction'],
    }),
  )('of %s are refused', async (meant, keys) => {
    const { operator } = tenant();
    for (const key of keys) {
      expect(await operator.api('PUT', 'agents/buyer', { metadata: { [key]: true } }), key).toEqual(
        refusal(400, `Write ${meant},`),
      );
    }
    expect((await operator.api('GET', 'agents/buyer')).status).toBe(404);
  });

  test('leave other keys alone', async () => {
    const keys = [
      'requireApproval',
      'instructors',
      'constructions',
      'approval',
      'approver',
      'approval_team',
      'require_login',
      'num_of_pages',
      'timeout',
      '_',
    ];
    const metadata = { ...Object.fromEntries(keys.map((key) => [key, true])), notes: { require_aproval: 1 } };
    expect(await tenant().operator.api('PUT', 'agents/buyer', { metadata })).toMatchObject({
      status: 200,
      body: { warnings: [] },
    });
  });

  test("are refused by GraphQL and SilvaEngine's registration, but not in settings that no agent reads", async () => {
    const { operator, part } = tenant();
    const typo = { require_aproval: true };
    const mutate = async (call: string) =>
      JSON.stringify(await operator.graphql(`mutation { ${call} { __typename } }`));
    const where = `endpointId: "a2a", partId: "${part}", updatedBy: "o"`;
    const agent = `${where}, agentId: "buyer", agentName: "B", endpointUrl: "", capabilities: []`;
    const setting = (id: string) =>
      `insertUpdateA2aSetting(${where}, settingId: "${id}", setting: { require_aproval: true })`;
    expect(await mutate(`insertUpdateA2aAgent(${agent}, metadata: { require_aproval: true })`)).toContain(
      'Write require_approval',
    );
    expect(await mutate(setting('defaults'))).toContain('Write require_approval');
    expect(await mutate(setting('other'))).not.toContain('errors');
    const agent_data = { agent_id: 'buyer', agent_name: 'B', capabilities: [], metadata: typo };
    const params = {
      message: { role: 'user', parts: [{ text: 'x' }] },
      metadata: { operation: 'agent_registration', agent_data },
    };
    const { body } = await operator.json(
      'POST',
      '/a2a/a2a',
      { jsonrpc: '2.0', id: 1, method: 'message/send', params },
      { 'part-id': part },
    );
    expect(body.error.message).toContain('Write require_approval');
  });

  test('that are already stored are pointed out, and block no repair', async () => {
    const { operator, alice, partition } = tenant();
    await operator.api('PUT', 'agents/buyer', {});
    const row = (await rig.store.agents.get(partition, 'buyer'))!;
    await rig.store.agents.put(partition, { ...row, metadata: { require_aproval: true } });
    const put = (metadata: object) => operator.api('PUT', 'agents/buyer', { metadata });
    expect((await put({ require_aproval: true, description: 'Buys' })).body.warnings).toEqual([
      expect.stringContaining('"require_aproval" has no effect'),
    ]);
    expect((await alice.get('agents/buyer')).warnings).toEqual([]);
    expect((await put({ require_aproval: 'yes' })).status).toBe(400);
    expect((await put({ require_approval: true })).body).toMatchObject({ requiresApproval: true, warnings: [] });
  });
});
