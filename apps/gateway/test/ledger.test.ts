import { runCli, testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { sharedDatabases } from './support/databases.ts';
import { addAgent, hermesEnv, startForTest } from './support/helpers.ts';

const spent = /monthly budget for tasks: 1 of 1\. It resets at \d{4}-\d\d-01T00:00:00\.000Z/;

async function start(env = {}) {
  const hermes = await startFakeHermes();
  onTestFinished(() => hermes.close());
  const gateway = await startForTest({ env: { ...env, ...hermesEnv(hermes) } });
  await addAgent(gateway, 'buyer', { price_per_task: 0.25, price_per_million_output_tokens: 1000 });
  const request = (method: string, path: string, body?: object, grant = {}, headers = {}) =>
    fetch(gateway.url + path, {
      method,
      headers: { authorization: `Bearer ${gateway.token(grant)}`, 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
  const chat = (more = {}) =>
    request('POST', '/a2a/acme/v1/chat/completions', {
      ...{ model: 'buyer', messages: [{ role: 'user', content: crypto.randomUUID() }], ...more },
    });
  expect((await chat()).status).toBe(200);
  return { gateway, request, chat };
}

test.each(sharedDatabases)('on $name, a task is counted and a budget is kept and audited', async ({ open }) => {
  const { env, close } = await open();
  onTestFinished(close);
  const { request, chat } = await start(env);
  const api = async (method: string, path: string, body?: object) =>
    (await request(method, `/a2a/acme/api/${path}`, body, { subject: 'root', role: 'admin' })).json();
  expect(await api('PUT', 'budget', { tasks: 1 })).toMatchObject({ used: { tasks: 1, tokens: 18, cost: 0.257 } });
  expect((await chat()).status).toBe(402);
  expect((await api('GET', 'audit')).records.map(({ action }) => action)).toEqual(['budget.set', 'agent.created']);
});

test('the command line reports usage, and its budget holds on every protocol', async () => {
  const { gateway, request, chat } = await start();
  const cli = (line: string) =>
    runCli([...line.split(' '), '--url', gateway.url, '-p', 'a2a#acme'], { env: { JWT_SECRET_KEY: testSecret } });
  expect((await cli('budgets set --tasks 1 --as root')).stdout).toMatch(/partition +1 of 1 +18 +0\.257 +spent/);
  const [table, csv, audit, sent] = await Promise.all(
    ['usage', 'usage --csv --group-by agent,caller', 'audit --actor root', 'send --agent buyer Hi'].map(cli),
  );
  expect(table.stdout).toMatch(/buyer +1 +0 +0 +11 +7 +0\.257\n\(total\) +1/);
  expect(csv.stdout).toContain('"buyer","alice",1,0,0,11,7,0.257\r\n');
  expect(audit.stdout).toMatch(/root +budget\.set +partition +tasks: 1/);
  expect(sent).toMatchObject({ code: 1, stderr: expect.stringMatching(spent) });

  const agent = '/a2a/acme/agents/buyer';
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hi' }] };
  const oldMessage = { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] };
  const rpc = (path: string, method: string, params: object) =>
    request('POST', path, { jsonrpc: '2.0', id: 1, method, params }, {}, { 'part-id': 'acme' });
  const refusals = await Promise.all([
    rpc(agent, 'SendMessage', { message }),
    rpc(agent, 'SendStreamingMessage', { message }),
    rpc(agent, 'message/send', { message: oldMessage }),
    request('POST', `${agent}/message:send`, { message }),
    request('POST', `${agent}/message:stream`, { message }),
    rpc('/a2a/a2a', 'message/send', { message }),
    chat(),
    chat({ stream: true }),
  ]);
  const bodies = await Promise.all(refusals.map((response) => response.text()));
  // SilvaEngine's dialect has every error under 200.
  expect(refusals.map(({ status }) => status)).toEqual([402, 402, 402, 402, 402, 200, 402, 402]);
  for (const body of bodies) expect(body).toMatch(spent);
  expect(JSON.parse(bodies[0]).error.data[0]).toMatchObject({
    reason: 'OVER_BUDGET',
    metadata: { budget: 'partition', measure: 'tasks', used: '1', limit: '1' },
  });
  expect(JSON.parse(bodies[6]).error.type).toBe('insufficient_quota');

  const mcp = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${gateway.token()}` } };
  await mcp.connect(new StreamableHTTPClientTransport(new URL(`${gateway.url}/a2a/acme/mcp`), { requestInit }));
  onTestFinished(() => mcp.close());
  expect(await mcp.callTool({ name: 'ask_buyer', arguments: { message: 'Hi' } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(spent) }],
  });

  await cli('budgets remove');
  const { id } = JSON.parse((await cli('keys create app --json')).stdout);
  expect((await cli(`budgets set --key key:app/${id} --cost 2.5`)).stdout).toContain('0 of 2.5');
  expect((await chat()).status).toBe(200);
});
