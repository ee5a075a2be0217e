import type { ServerResponse } from 'node:http';
import { StreamResponse } from '@a2a-js/sdk';
import { legacyPushNotificationToV1StreamResponse } from '@a2a-js/sdk/compat/v0_3';
import { Webhook } from 'standardwebhooks';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import type { DaemonOptions, Store } from '../../src/index.ts';
import { saveAgent } from '../cards/save-agent.ts';
import { startTestGateway, type TestGateway } from '../support/gateway.ts';
import { openTestStore } from '../support/stores.ts';
import { call, message, send } from './call.ts';
import { startReceiver } from './receiver.ts';

// Every URL here, and every answer of the resolver, is this test's own receiver on 127.0.0.1.

const wait = { timeout: 10_000 };
const allStates = ['submitted', 'working', 'completed'];
let store: Store;

beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

async function start({ webhooks, ...options }: Partial<DaemonOptions> = {}) {
  const failures: string[] = [];
  const retried: boolean[] = [];
  const warn = ({ reason, willRetry }: { reason?: string; willRetry?: boolean }) => {
    if (!reason) return;
    failures.push(reason);
    retried.push(willRetry === true);
  };
  const gateway = await startTestGateway({
    ...{ store, outboundAllow: ['127.0.0.1'], timing: { retryMs: 10, leaseMs: 1_600 } },
    logger: { debug() {}, info() {}, warn, error() {} },
    webhooks: { resolve: async () => ['127.0.0.1'], ...webhooks },
    ...options,
  });
  onTestFinished(gateway.close);
  return { ...gateway, failures, retried };
}

function sendWithPush(gateway: TestGateway, config: object, text = 'Hi') {
  return send(gateway, text, { configuration: { taskPushNotificationConfig: config } });
}

describe('a task webhook', () => {
  test('gets each status once, with its credentials, and no request per token', async () => {
    const [gateway, receiver] = await Promise.all([start(), startReceiver()]);
    const config = {
      url: `${receiver.url}?a=1`,
      token: 'mine',
      authentication: { scheme: 'Bearer', credentials: 'k' },
    };
    const task = await sendWithPush(gateway, config, gateway.handler.script(...Array(500).fill('é')));
    await expect.poll(receiver.states, wait).toEqual(allStates);
    for (const { path, headers, body } of receiver.requests) {
      expect(path).toBe('/hook?a=1');
      expect(headers).toMatchObject({
        ...{ authorization: 'Bearer k', 'x-a2a-notification-token': 'mine' },
        'content-type': 'application/a2a+json',
      });
      expect(StreamResponse.fromJSON(body).payload).toMatchObject({ $case: 'task', value: { id: task.id } });
    }
    expect(receiver.requests[2]?.body.task.artifacts[0].parts).toEqual([{ text: 'é'.repeat(500) }]);
  });

  test('set through 0.3 gets 0.3 tasks', async () => {
    const [gateway, receiver] = await Promise.all([start(), startReceiver()]);
    await call(gateway, 'message/send', {
      message: { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] },
      configuration: { pushNotificationConfig: { url: receiver.url } },
    });
    await expect.poll(() => receiver.requests.map(({ body }) => body.status.state), wait).toEqual(allStates);
    const last = receiver.requests[2];
    expect(last?.headers['content-type']).toBe('application/json');
    expect(last?.headers).not.toHaveProperty('authorization');
    expect(legacyPushNotificationToV1StreamResponse(last?.body).payload).toMatchObject({
      value: { artifacts: [{ parts: [{ content: { value: 'Echo: Hi' } }] }] },
    });
  });

  test('is retried, and later statuses wait their turn', async () => {
    const [gateway, receiver] = await Promise.all([start(), startReceiver()]);
    const answers = [500, 401, 0, 200, 503];
    receiver.answer = (response) => {
      const status = answers.shift() ?? 204;
      return status ? response.writeHead(status).end('hidden') : response.destroy();
    };
    await sendWithPush(gateway, { url: `${receiver.url}/hidden`, token: 'hidden' });
    await expect
      .poll(receiver.states, wait)
      .toEqual([...Array(4).fill('submitted'), 'working', 'working', 'completed']);
    expect(gateway.failures).toHaveLength(4);
    expect(gateway.failures[0]).toBe(`127.0.0.1:${receiver.port} answered 500.`);
    expect(gateway.failures.join()).not.toContain('hidden');
  });

  test('loses nothing in a restart, not even the request under way', async () => {
    const [first, receiver] = await Promise.all([start(), startReceiver()]);
    receiver.answer = (response) => receiver.requests.length === 2 || response.end();
    await sendWithPush(first, { url: receiver.url });
    await expect.poll(receiver.states, wait).toEqual(['submitted', 'working']);
    await first.close();
    await start();
    await expect.poll(receiver.states, wait).toEqual(['submitted', 'working', 'working', 'completed']);
  });

  test('is not followed through a redirect', async () => {
    const [gateway, receiver, elsewhere] = await Promise.all([start(), startReceiver(), startReceiver()]);
    receiver.answer = (response) => response.writeHead(307, { location: elsewhere.url }).end();
    await sendWithPush(gateway, { url: receiver.url });
    await expect.poll(() => gateway.failures[0], wait).toContain('307; redirects are not followed');
    expect(elsewhere.connections).toBe(0);
  });

  test('that stays silent times out and is tried again', async () => {
    const [gateway, receiver] = await Promise.all([start({ webhooks: { timeoutMs: 300 } }), startReceiver()]);
    receiver.answer = (response) => gateway.failures.length > 0 && response.end();
    await sendWithPush(gateway, { url: receiver.url });
    await expect.poll(() => receiver.states().at(-1), wait).toBe('completed');
    expect(gateway.failures[0]).toContain('no answer within 300 ms');
  });

  test.each([
    ['is long', 100_000, 60_000],
    ['stalls', 1, 500],
  ])('counts as delivered when its 200 has a body that %s and never ends', async (_name, bytes, timeoutMs) => {
    const [gateway, receiver] = await Promise.all([start({ webhooks: { timeoutMs } }), startReceiver()]);
    receiver.answer = (response) => response.write(Buffer.alloc(bytes));
    await sendWithPush(gateway, { url: receiver.url });
    await expect.poll(receiver.states, wait).toEqual(allStates);
  });

  test('shares a bounded number of connections with the others to its origin', async () => {
    const [gateway, receiver] = await Promise.all([start({ webhooks: { connectionsPerOrigin: 2 } }), startReceiver()]);
    const held: ServerResponse[] = [];
    receiver.answer = (response) => held.push(response);
    for (let task = 0; task < 6; task++) await sendWithPush(gateway, { url: receiver.url });
    await expect.poll(() => held.length, wait).toBe(2);
    receiver.answer = (response) => response.end();
    for (const response of held) response.end();
    await expect.poll(() => receiver.requests.length, wait).toBe(18);
    expect(receiver.connections).toBe(2);
  });
});

describe('the guard', () => {
  test.each(['127.0.0.1', '::ffff:127.0.0.1'])('opens no connection when a name resolves to %s', async (address) => {
    const gateway = await start({ outboundAllow: [], webhooks: { resolve: async () => [address] } });
    const receiver = await startReceiver();
    await sendWithPush(gateway, { url: `http://hooks.test:${receiver.port}/` });
    await expect.poll(() => gateway.failures[0], wait).toContain('hooks.test has no public address');
    expect(gateway.retried).not.toContain(true);
    expect(receiver.connections).toBe(0);
  });

  test.each(['hooks.test', '127.0.0.1', '127.0.0.0/8'])('lets it through when %s is allowed', async (entry) => {
    const resolve = vi.fn(async () => ['127.0.0.1']);
    const [gateway, receiver] = await Promise.all([
      start({ outboundAllow: [entry], webhooks: { resolve } }),
      startReceiver(),
    ]);
    await sendWithPush(gateway, { url: `http://hooks.test:${receiver.port}/` });
    await expect.poll(receiver.states, wait).toEqual(allStates);
    expect(receiver.requests[0]?.headers.host).toBe(`hooks.test:${receiver.port}`);
    expect(resolve).toHaveBeenCalledTimes(receiver.connections);
  });

  test('refuses an address in the URL before the task is made', async () => {
    const [gateway, receiver] = await Promise.all([start({ outboundAllow: [] }), startReceiver()]);
    const configuration = { taskPushNotificationConfig: { url: receiver.url } };
    const { error } = await call(gateway, 'SendMessage', { message: message('Hi'), configuration });
    expect(error).toMatchObject({
      code: -32602,
      message: expect.stringContaining('Config.url is not a public address'),
    });
    expect(gateway.handler.turns).toEqual([]);
  });

  test('also covers an address that was stored unchecked', async () => {
    const receiver = await startReceiver();
    const gateway = await start({ outboundAllow: [], settings: { approval_webhook_url: receiver.url } });
    const { id } = await send(gateway, gateway.handler.script({ approval: 'rm' }));
    await expect.poll(() => gateway.failures[0], wait).toContain('not a public address');
    expect(gateway.retried).toEqual([false]);
    expect(receiver.connections).toBe(0);
    await send(gateway, 'deny', { taskId: id });
  });
});

describe('the approval webhook', () => {
  test('is told of the approval only, with a link to the console', async () => {
    const receiver = await startReceiver();
    const gateway = await start({ publicUrl: () => 'https://acme.example/ai/' });
    await saveAgent(store, { id: 'ops', metadata: { approval_webhook_url: receiver.url } });
    const expiresAt = Date.now() + 60_000;
    const task = await send(gateway, gateway.handler.script({ approval: 'rm -rf /tmp/x', expiresAt }), {
      agentId: 'ops',
    });
    await expect.poll(() => receiver.requests.length, wait).toBe(1);
    const link = `https://acme.example/ai/console/#/approvals?partition=a2a%23acme&task=${task.id}`;
    const { id } = task.status.message.parts[1].data.approval;
    await send(gateway, `approve ${id}`, { agentId: 'ops', taskId: task.id });
    await gateway.close();
    expect(receiver.requests.map(({ body }) => body)).toEqual([
      {
        ...{ type: 'approval', partition: 'a2a#acme', taskId: task.id, agentId: 'ops', caller: 'alice', link },
        approval: {
          ...{ id, description: 'Needs approval', action: 'rm -rf /tmp/x', truncated: false },
          expiresAt: new Date(expiresAt).toISOString(),
        },
        text: `Approval needed for \`ops\` in \`a2a#acme\`, asked by \`alice\`: \`rm -rf /tmp/x\` ${link}`,
      },
    ]);
  });

  test('is signed with each of its secrets, keeps its id in a retry, and reports the decision on request', async () => {
    const receiver = await startReceiver();
    const secrets = ['old', 'new'].map((name) => `whsec_${btoa(name.repeat(8))}`);
    const settings = {
      approval_webhook_url: receiver.url,
      approval_webhook_secret: secrets.join(' '),
      approval_webhook_decisions: true,
    };
    const gateway = await start({ settings });
    receiver.answer = (response) => response.writeHead(receiver.requests.length === 1 ? 500 : 200).end();
    const task = await send(gateway, gateway.handler.script({ approval: 'rm -rf /tmp/é' }));
    await expect.poll(() => receiver.requests.length, wait).toBe(2);
    const { id } = task.status.message.parts[1].data.approval;
    await send(gateway, `deny ${id}`, { taskId: task.id });
    await expect.poll(() => receiver.requests.length, wait).toBe(3);

    for (const { body, headers } of receiver.requests) {
      const verify = (secret) => new Webhook(secret).verify(JSON.stringify(body), headers);
      for (const secret of secrets) expect(verify(secret)).toEqual(body);
      expect(() => verify(`whsec_${btoa('x'.repeat(24))}`)).toThrow(/No matching signature/);
    }
    const [first, retry, decided] = receiver.requests.map(({ headers }) => headers['webhook-id']);
    expect([retry === first, decided === first]).toEqual([true, false]);
    expect(receiver.requests[2].body).toMatchObject({
      type: 'decision',
      decision: { approvalId: id, outcome: 'denied', by: 'alice' },
    });
  });

  test("stays small, and keeps users' text inert", async () => {
    const receiver = await startReceiver();
    const gateway = await start({ settings: { approval_webhook_url: receiver.url, require_approval: true } });
    const markup = '` <!channel> @everyone\n[ok](https://other.example) \u202e&lt;';
    await send(gateway, markup + 'x'.repeat(100_000), { subject: '<@U1>' });
    await expect.poll(() => receiver.requests.length, wait).toBe(1);
    const body = receiver.requests[0]?.body;
    expect(body.text).not.toMatch(/[<>@&[\n\u202e]|:\/\//);
    expect(body.text.match(/`/g)).toHaveLength(8);
    expect(body.approval).toMatchObject({ action: expect.stringContaining(markup), truncated: true });
    expect(JSON.stringify(body).length).toBeLessThan(3_000);
    expect(body).not.toHaveProperty('link');
  });
});
