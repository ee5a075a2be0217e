import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { signTestToken } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startLocalFunction } from '@a2a-gateway/testbed/lambda/local-function';
import { startFakeOpenClaw } from '@a2a-gateway/testbed/openclaw/fake-openclaw';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedDatabases } from '../support/databases.ts';
import {
  agentPath,
  httpApiEvent,
  loadBalancerEvent,
  restApiEvent,
  rpc,
  scheduled,
  send,
  taskIn,
  urlEvent,
} from './events.ts';
import { lambdaJourney } from './lambda-journey.ts';
import { invokeOnce, useLambda } from './lambda-rig.ts';

describe.each(sharedDatabases.filter(({ name }) => name !== 'DynamoDB'))('a warm function on $name', ({ open }) => {
  lambdaJourney(useLambda(open, { isWarm: true }));
});

describe('a warm function on DynamoDB', () => {
  const rig = useLambda(startLocalDynamoDb, { isWarm: true });
  const { invoke, call, get, held } = rig;
  lambdaJourney(rig);

  test('a frozen function answers at its deadline, and polling alone finishes the task', async () => {
    const gate = held('slow');
    const { id, ...atDeadline } = await call(send('slow'), 3_000);
    expect(atDeadline).toEqual({ state: 'WORKING', answer: 'First, ' });
    expect((await get(id)).state).toBe('WORKING');
    gate.resolve();
    await expect.poll(() => get(id)).toEqual({ id, state: 'COMPLETED', answer: 'First, second' });
    expect(rig.hermes.runsOf('slow')).toHaveLength(1);
  });

  test('a task that the backend has no room for is left unstarted, and a cancel arrives before the reply', async () => {
    held('occupy');
    const first = await call(send('occupy', { returnImmediately: true }));
    const second = await call(send('queued', { returnImmediately: true }));
    expect(rig.hermes.runsOf('queued')).toEqual([]);
    expect((await call(rpc('CancelTask', { id: first.id }))).state).toBe('CANCELED');
    expect(rig.hermes.runsOf('occupy')).toMatchObject([{ stops: 1 }]);
    await expect.poll(() => get(second.id)).toMatchObject({ state: 'COMPLETED', answer: 'Echo: queued' });
  });

  test('SilvaEngine’s direct event gets its reply as JSON text', async () => {
    const chat = { jsonrpc: '2.0', id: 1, method: 'message/send', endpoint_id: 'a2a', part_id: 'acme' };
    const reply = await invoke({ ...chat, params: { message: { role: 'user', parts: [{ text: 'direct' }] } } });
    expect(JSON.parse(reply as string).result.parts).toMatchObject([{ text: 'Echo: direct' }]);
  });

  test.each([
    [{ partition_key: 'a2a#acme' }, -32001],
    [{ endpoint_id: 'a2a', metadata: { part_id: 'acme' } }, -32001],
    [{ endpoint_id: 'a2a' }, -32600],
    [{ partition_key: '#partitions' }, -32600],
  ])('a direct event with %j gets the error %i', async (tenant, code) => {
    expect(JSON.parse((await invoke({ ...rpc('tasks/get', { id: 'none' }), ...tenant })) as string).error.code).toBe(
      code,
    );
  });

  test('HTTP events need a token for their partition, even when the body looks like a direct event', async () => {
    const body = { ...send('sneak'), endpoint_id: 'a2a', part_id: 'acme' };
    const stranger = `Bearer ${signTestToken({ partitions: ['a2a#other'] })}`;
    expect(await invoke(urlEvent({ body, headers: { authorization: '' } }))).toMatchObject({ statusCode: 401 });
    expect(await invoke(urlEvent({ body, headers: { authorization: stranger } }))).toMatchObject({
      statusCode: 403,
    });
    await expect(invoke({ Records: [] })).rejects.toThrow('Send a function URL');
  });

  test.each([urlEvent, httpApiEvent, restApiEvent])('%o keeps the query and the public address', async (toEvent) => {
    const card = toEvent({
      path: `${agentPath}.well-known/agent-card.json`,
      headers: { 'x-forwarded-host': 'evil.test' },
    });
    const { supportedInterfaces } = JSON.parse((await invoke(card)).body);
    expect(supportedInterfaces[0].url).toBe(`https://${card.requestContext.domainName}${agentPath}`);
    expect(JSON.parse((await invoke(toEvent({ path: '/me', query: 'resolved=a%26b' }))).body).subject).toBe('alice');
  });

  test.each([false, true])('a load balancer’s event keeps its query and address (lists: %s)', async (hasLists) => {
    const ask = (request) => invoke(loadBalancerEvent(request, hasLists));
    const contextId = `a b&${hasLists}%41`;
    const message = { messageId: contextId, contextId, role: 'ROLE_USER', parts: [{ text: 'x'.repeat(600_000) }] };
    expect(await ask({ body: rpc('SendMessage', { message }) })).toMatchObject({
      statusDescription: '502 Bad Gateway',
      body: expect.stringContaining('1 MB'),
    });
    const listed = await ask({ path: `${agentPath}tasks`, query: `contextId=${encodeURIComponent(contextId)}` });
    expect(JSON.parse(listed.body).tasks).toMatchObject([{ contextId }]);
    const type = 'application/json';
    expect(listed).toMatchObject(
      hasLists ? { multiValueHeaders: { 'content-type': [type] } } : { headers: { 'content-type': type } },
    );
    const card = JSON.parse((await ask({ path: `${agentPath}.well-known/agent-card.json` })).body);
    expect(card.supportedInterfaces[0].url).toBe(`http://agents.example${agentPath}`);
  });

  test('a 4 MB message works, and an answer that Lambda would refuse says why', async () => {
    const message = { messageId: 'large', role: 'ROLE_USER', parts: [{ text: 'x'.repeat(4_000_000) }] };
    const reply = await invoke(urlEvent({ body: rpc('SendMessage', { message }) }));
    expect(reply).toMatchObject({ statusCode: 502, body: expect.stringContaining('6 MB') });
    const retry = await call(rpc('SendMessage', { message, configuration: { historyLength: 0 } }));
    expect([retry.state, retry.answer.length]).toEqual(['COMPLETED', 4_000_006]);
  });

  test('the streaming handler sends tokens as they come, takes up a handed-back task, and serves the other events', async () => {
    const lambda = startLocalFunction({ env: { ...rig.env, A2A_LEASE_DURATION: '8' }, handler: 'streamingHandler' });
    onTestFinished(lambda.kill);
    const [gate, streamed] = [held('live'), { body: '' }];
    const ended = lambda.invoke(urlEvent({ body: send('live', { method: 'SendStreamingMessage' }) }), { streamed });
    await expect.poll(() => streamed.body).toContain('First, ');
    gate.resolve();
    expect(await ended).toMatchObject({
      statusCode: 200,
      headers: { 'content-type': expect.stringContaining('text/event-stream') },
      body: expect.stringContaining('TASK_STATE_COMPLETED'),
    });

    const later = held('rejoin');
    const { id } = await call(send('rejoin', { returnImmediately: true }));
    later.resolve();
    expect((await lambda.invoke(urlEvent({ body: rpc('SubscribeToTask', { id }) }))).body).toContain(
      'TASK_STATE_COMPLETED',
    );

    const endless = urlEvent({ path: '/a2a/a2a_sse', headers: { 'part-id': 'acme' } });
    expect((await lambda.invoke(endless, { timeoutMs: 3_000 })).body).toContain('event: connected');
    const direct = await lambda.invoke({ ...rpc('tasks/list', {}), partition_key: 'a2a#empty' });
    expect(JSON.parse(JSON.parse(direct.body))).toHaveProperty('result');
    expect(await lambda.invoke(scheduled)).toEqual({ body: '' });
  });

  test('a run that cannot be rejoined ends before the reply, and the scheduled event deletes old tasks', async () => {
    const openClaw = await startFakeOpenClaw();
    onTestFinished(openClaw.close);
    const agent = { A2A_AI_AGENT_TYPE: 'openclaw', OPENCLAW_API_URL: openClaw.url, OPENCLAW_API_KEY: openClaw.key };
    const lambda = startLocalFunction({ env: { ...rig.env, ...agent, A2A_RETENTION_DAYS: '0.00001' } });
    onTestFinished(lambda.kill);
    const { id } = taskIn(await lambda.invoke(urlEvent({ body: send('Hello', { returnImmediately: true }) })));
    expect(await get(id)).toEqual({ id, state: 'COMPLETED', answer: 'OK' });
    const afterSchedule = () => lambda.invoke(scheduled).then(() => get(id).catch(String));
    await expect.poll(afterSchedule, { interval: 300 }).toContain('not found');
  });
});

test('Lambda refuses a configuration that needs files', async () => {
  await expect(invokeOnce({ env: {} }, scheduled)).rejects.toThrow(
    /DATABASE_URL must be set.*JWT_SECRET_KEY must be set/s,
  );
});
