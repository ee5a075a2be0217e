import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { at, createHosts } from '../../../engine/test/agents/hosts.ts';
import type { DaemonOptions, Store } from '../../src/index.ts';
import { DaemonError } from '../../src/store/index.ts';
import { call, message, post, send } from '../push/call.ts';
import { startReceiver } from '../push/receiver.ts';
import { createScriptedHandler, gate, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { databases, openTestStore } from '../support/stores.ts';

const wait = { timeout: 10_000 };

async function start(options: Partial<DaemonOptions> = {}) {
  const gateway = await startTestGateway(options);
  onTestFinished(gateway.close);
  return gateway;
}

async function get(gateway: TestGateway, role = 'admin') {
  return fetch(`${gateway.url}/metrics`, { headers: { authorization: `Bearer ${await gateway.token({ role })}` } });
}

/** Each series' value, by its name and labels with no quotes. */
async function scrape(gateway: TestGateway): Promise<Record<string, number>> {
  const lines = (await (await get(gateway)).text()).matchAll(/^(\w\S*) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, series = '', value]) => [series.replaceAll('"', ''), Number(value)]));
}

describe('on one database', () => {
  let store: Store;
  beforeAll(async () => {
    store = await openTestStore();
    return () => store.close();
  });

  test('/metrics is for an admin, unless it is made public', async () => {
    const [guarded, open] = [await start({ store }), await start({ store, publicMetrics: true })];
    expect((await fetch(`${guarded.url}/metrics`)).status).toBe(401);
    expect((await get(guarded, 'operator')).status).toBe(403);
    expect((await get(guarded)).headers.get('content-type')).toContain('text/plain; version=0.0.4');
    expect(await (await fetch(`${open.url}/metrics`)).text()).toContain('# TYPE a2a_task_duration_seconds histogram');
  });

  test('each member of a pool has its health', async () => {
    const { handler, addHost } = createHosts();
    const [one, two] = [addHost('one'), addHost('two')];
    one.onStart = (run) => run.push('end');
    two.isDown = true;
    const backends = Object.entries({ one, two }).map(([id, host]) => ({ id, ...at(host) }));
    const agents = [{ id: 'pool', metadata: { backends } }];
    const gateway = await start({
      store,
      handlers: [handler],
      agents,
      defaultAgentId: 'pool',
      timing: { retryMs: 10 },
    });
    const health = async () => {
      const series = await scrape(gateway);
      return ['one', 'two'].map((id) => series[`a2a_backend_up{handler=remote,member=${id}}`]);
    };
    await send(gateway, 'Hello');
    expect(await health()).toEqual([1, 0]);
    two.isDown = false;
    await expect.poll(health).toEqual([1, 1]);
  });

  test('each event is counted once, by the replica that stored it', async () => {
    const [gateway, other] = [await start({ store }), await start({ store })];
    const usage = (inputTokens: number) => ({ type: 'usage' as const, usage: { inputTokens, outputTokens: 3 } });
    const rewrite = { type: 'replace-text' as const, text: 'c' };
    const prompt = gateway.handler.script('a', 'b', rewrite, usage(7), { ask: '?' }, 'd', usage(4));
    const { id } = await send(gateway, prompt);
    await call(other, 'GetTask', { id });
    await send(gateway, 'this', { taskId: id });
    await send(gateway, gateway.handler.script({ fail: 'No.' }));
    await call(other, 'ListTasks', {});

    expect(await scrape(gateway)).toMatchObject({
      'a2a_tasks_total{handler=scripted,state=submitted}': 2,
      'a2a_tasks_total{handler=scripted,state=working}': 3,
      'a2a_tasks_total{handler=scripted,state=input-required}': 1,
      'a2a_tasks_total{handler=scripted,state=completed}': 1,
      'a2a_tasks_total{handler=scripted,state=failed}': 1,
      'a2a_tasks_total{handler=scripted,state=canceled}': 0,
      'a2a_task_duration_seconds_count{handler=scripted,state=completed}': 1,
      'a2a_task_duration_seconds_bucket{le=60,handler=scripted,state=failed}': 1,
      'a2a_time_to_first_token_seconds_count{handler=scripted}': 1,
      'a2a_time_to_first_token_seconds_bucket{le=60,handler=scripted}': 1,
      'a2a_tokens_total{handler=scripted,direction=input}': 11,
      'a2a_tokens_total{handler=scripted,direction=output}': 6,
      a2a_takeovers_total: 0,
    });
    expect(await scrape(other)).toMatchObject({ 'a2a_tasks_total{handler=scripted,state=submitted}': 0 });
  });

  test('tenants and callers add no series', async () => {
    const gateway = await start({ store });
    await send(gateway, 'Hi');
    const before = Object.keys(await scrape(gateway));
    for (const name of ['globex', 'initech']) await send(gateway, name, { part: name, subject: name });
    expect(Object.keys(await scrape(gateway))).toEqual(before);
  });

  test('open streams and active runs rise and fall', async () => {
    const gateway = await start({ store });
    const held = gate();
    const gauges = (count: number) => ({ a2a_open_streams: count, 'a2a_active_runs{handler=scripted}': count });
    const stream = await post(gateway, 'SendStreamingMessage', { message: message(gateway.handler.script(held)) });
    await expect.poll(() => scrape(gateway), wait).toMatchObject(gauges(1));
    held.release();
    await stream.text();
    await expect.poll(() => scrape(gateway), wait).toMatchObject(gauges(0));
  });

  test('webhook attempts are counted by outcome', async () => {
    const gateway = await start({ store, outboundAllow: ['127.0.0.1'], timing: { retryMs: 0 } });
    const receiver = await startReceiver();
    receiver.answer = (response) => response.writeHead(receiver.states().at(-1) === 'working' ? 500 : 200).end();
    await send(gateway, 'Hi', { configuration: { taskPushNotificationConfig: { url: receiver.url } } });
    await expect
      .poll(() => scrape(gateway), wait)
      .toMatchObject({
        'a2a_webhook_attempts_total{kind=task,outcome=delivered}': 2,
        'a2a_webhook_attempts_total{kind=task,outcome=failed}': 40,
        'a2a_webhook_attempts_total{kind=task,outcome=abandoned}': 1,
      });
  });

  test('a takeover is counted by the replica that makes it', async () => {
    const options = { handlers: [createScriptedHandler()], timing: { leaseMs: 400 } };
    const silent = { ...store, log: { ...store.log, renew: async () => {}, claimDue: async () => [] } };
    const [first, second] = [await start({ ...options, store: silent }), await start({ ...options, store })];
    const held = gate();
    const prompt = options.handlers[0]?.script(held) ?? '';
    await send(first, prompt, { configuration: { returnImmediately: true } });
    await expect.poll(() => scrape(second), wait).toMatchObject({ a2a_takeovers_total: 1 });
    expect(await scrape(first)).toMatchObject({ a2a_takeovers_total: 0 });
    held.release();
  });

  test('a scrape in a database outage leaves out only the pending approvals', async () => {
    const log = { ...store.log };
    const gateway = await start({ store: { ...store, log } });
    expect(await scrape(gateway)).toHaveProperty('a2a_pending_approvals');
    log.countPendingApprovals = () => Promise.reject(new DaemonError('unavailable', 'Down.'));
    const metrics = await scrape(gateway);
    expect(metrics).not.toHaveProperty('a2a_pending_approvals');
    expect(metrics.process_resident_memory_bytes).toBeGreaterThan(0);
  });
});

test.each(databases)('on $name, pending approvals are counted across tenants and a restart', async ({ create }) => {
  const database = await create();
  const store = await database.open();
  onTestFinished(() => store.close().then(database.close));
  const handler = createScriptedHandler();
  const agents = [{ id: 'gated', metadata: { require_approval: true } }];
  const options = { store, agents, handlers: [handler] };
  const pending = async (gateway: TestGateway) => (await scrape(gateway)).a2a_pending_approvals;

  const first = await start(options);
  const parked = await send(first, handler.script({ approval: 'a' }));
  const gated = await send(first, 'Buy', { agentId: 'gated', part: 'globex' });
  await send(first, handler.script({ ask: 'A question is not an approval.' }));
  const pause = { kind: 'approval' as const, id: 'p', description: 'd', action: 'b' };
  const open = await send(first, handler.script({ type: 'pause', pause, keepOpen: true }, gate()));
  expect(await pending(first)).toBe(3);
  await send(first, 'deny', { taskId: open.id, configuration: { returnImmediately: true } });
  expect(await pending(first)).toBe(2);
  await call(first, 'CancelTask', { id: open.id });
  await first.close();

  const second = await start(options);
  expect(await pending(second)).toBe(2);
  await send(second, 'approve', { taskId: parked.id });
  await call(second, 'CancelTask', { id: gated.id }, { agentId: 'gated', part: 'globex' });
  expect(await pending(second)).toBe(0);
});
