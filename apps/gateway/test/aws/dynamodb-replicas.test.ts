import { type LocalDynamoDb, startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { type GatewayProcess, runCli, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Client, connect } from '../support/a2a-client.ts';
import { hermesEnv } from '../support/helpers.ts';
import { rpc } from './events.ts';

let dynamoDb: LocalDynamoDb;
let hermes: FakeHermes;
let replicas: GatewayProcess[] = [];
let one: Client;
let two: Client;

beforeAll(async () => {
  [dynamoDb, hermes] = await Promise.all([startLocalDynamoDb(), startFakeHermes()]);
  const env = { ...dynamoDb.env, ...hermesEnv(hermes), A2A_LEASE_DURATION: '4' };
  replicas = await Promise.all([startGatewayProcess({ env }), startGatewayProcess({ env })]);
  [one, two] = await Promise.all([connect(replicas[0]!), connect(replicas[1]!)]);
});
afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.kill()));
  await Promise.all([hermes?.close(), dynamoDb?.close()]);
});

test('one replica follows and approves a task that the other runs', async () => {
  const gate = Promise.withResolvers<void>();
  hermes.on('deploy', ['Checking', { wait: gate.promise }, { approval: 'make deploy' }, 'Deployed']);
  const { id } = await one.start('deploy');
  const { seen, ended } = two.subscribe(id);
  await expect.poll(() => seen.answer).toBe('Checking');
  gate.resolve();
  await expect.poll(() => seen.state).toBe('input-required');
  expect(await two.send('approve', { taskId: id })).toMatchObject({ state: 'completed', answer: 'Deployed' });
  expect(await ended).toMatchObject({ state: 'completed', answer: 'Deployed' });
  expect(hermes.runsOf('deploy')).toMatchObject([{ approvals: [{ outcome: 'once' }] }]);
});

test("a cancel on one replica stops the other's run", async () => {
  hermes.on('endless', ['Working', { wait: 600_000 }]);
  const { seen, ended } = one.stream('endless');
  await expect.poll(() => seen.answer).toBe('Working');
  expect(await two.cancel(seen.id)).toMatchObject({ state: 'canceled' });
  expect(await ended).toMatchObject({ state: 'canceled' });
  await expect.poll(() => hermes.runsOf('endless')[0]?.status).toBe('cancelled');
});

test('a 5 MB file part sent to one replica is read from the other', async () => {
  const raw = Buffer.alloc(5 * 1024 * 1024, 'picture').toString('base64');
  const post = async (replica: GatewayProcess, body: object) => {
    const headers = { authorization: `Bearer ${replica.token()}`, 'content-type': 'application/json' };
    const reply = await (
      await fetch(replica.agentUrl(), { method: 'POST', headers, body: JSON.stringify(body) })
    ).json();
    if (reply.error) throw new Error(reply.error.message);
    return reply.result;
  };
  const message = { messageId: 'file', role: 'ROLE_USER', parts: [{ text: 'Look' }, { raw, mediaType: 'image/png' }] };
  const { task } = await post(replicas[0]!, rpc('SendMessage', { message, configuration: { historyLength: 0 } }));
  const { status, history } = await post(replicas[1]!, rpc('GetTask', { id: task.id }));
  expect([status.state, history[0].parts[1].raw === raw]).toEqual(['TASK_STATE_COMPLETED', true]);
});

test('after kill -9 the other replica finishes the task, with no second run', async () => {
  const gate = Promise.withResolvers<void>();
  hermes.on('long job', ['First half, ', { wait: gate.promise }, 'second half']);
  const { id } = await one.start('long job');
  const { seen, ended } = two.subscribe(id);
  await expect.poll(() => seen.answer).toBe('First half, ');
  await replicas[0]!.kill();
  gate.resolve();
  expect(await ended).toMatchObject({ state: 'completed', answer: 'First half, second half' });
  expect(hermes.runsOf('long job')).toHaveLength(1);
});

test('missing tables stop the start until `migrate` has made them', async () => {
  const env = { ...dynamoDb.env, initialize_tables: undefined, DYNAMODB_TABLE_PREFIX: 'other-' };
  await expect(startGatewayProcess({ env })).rejects.toThrow(/lacks the tables other-agents.*initialize_tables=1/);
  expect(await runCli(['migrate'], { env })).toMatchObject({ code: 0 });
  expect(await (await startGatewayProcess({ env })).stop()).toBe(0);
});
