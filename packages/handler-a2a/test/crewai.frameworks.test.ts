import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { createA2AHandler } from '@a2a-gateway/handler-a2a';
import { delegateFromCrewAI, type RealCrewAI, startRealCrewAI } from '@a2a-gateway/testbed/crewai/real-crewai';
import { startRemoteAgent } from '@a2a-gateway/testbed/remote-a2a/remote-agent';
import { beforeAll, expect, onTestFinished, test } from 'vitest';

const hello = 'Hello from the crew.';
let crew: RealCrewAI;
beforeAll(async () => {
  crew = await startRealCrewAI();
  crew.model.on('please fail', { fail: { status: 400, message: 'scripted failure' } });
  crew.model.on('never finish', { tokens: [new Promise(() => {})] });
  return () => crew.close();
});

const run = (message, more) => runTurn(createA2AHandler, { config: { a2a_remote_url: crew.url }, message, ...more });
const requestFor = (marker) => crew.model.requests.findLast(({ prompt }) => prompt.includes(marker));

test('keeps the contract', () =>
  checkHandler(createA2AHandler, {
    config: { a2a_remote_url: crew.url },
    scenarios: [
      { message: 'hi', expect: { text: hello } },
      { message: 'please fail', expect: { state: 'failed', error: 'scripted failure' } },
    ],
    endless: { message: 'never finish' },
    refusedConfigs: [{ a2a_remote_url: `${crew.url}nobody` }],
    timeoutMs: 90_000,
  }));

test("text and data reach the model, and other tasks' messages do not", async () => {
  await run('an earlier secret');
  await run([
    { type: 'text', text: 'count these' },
    { type: 'data', data: { sku: 'bolt-7' } },
  ]);
  expect(requestFor('count these').prompt).toContain('bolt-7');
  expect(JSON.stringify(requestFor('count these').body)).not.toContain('an earlier secret');
});

test('a takeover during the model call gets the answer without a second call', async () => {
  const gate = Promise.withResolvers();
  crew.model.on('take over', { tokens: [gate.promise, 'Survived'] });
  const running = run('take over', { takeOverWhen: (event) => event.type === 'checkpoint' });
  await expect.poll(() => requestFor('take over')).toBeDefined();
  gate.resolve();
  expect(await running).toMatchObject({ state: 'completed', text: 'Survived' });
  expect(crew.model.requests.filter(({ prompt }) => prompt.includes('take over'))).toHaveLength(1);
});

test('cancel during the model call ends the remote task', async () => {
  const handler = createA2AHandler();
  const turn = {
    id: 'turn',
    config: handler.config.schema.parse({ a2a_remote_url: crew.url }),
    parts: [{ type: 'text', text: 'never finish, to be canceled' }],
    conversationKey: 'ab',
    signal: new AbortController().signal,
  };
  const events = handler.askModel(turn);
  const { checkpoint } = (await events.next()).value;
  await expect.poll(() => requestFor('to be canceled')).toBeDefined();
  await handler.cancel(turn, checkpoint);
  await events.return();
  await expect(Array.fromAsync(handler.resume(turn, checkpoint))).rejects.toMatchObject({ code: 'canceled' });
});

test('a CrewAI agent calls an A2A agent with a bearer token', async () => {
  const remote = await startRemoteAgent({ version: '0.3' });
  onTestFinished(() => remote.close());
  const cardUrl = `${remote.url}/.well-known/agent-card.json`;
  const result = await delegateFromCrewAI({ cardUrl, token: remote.token, message: 'How many bolts?' });
  expect(JSON.stringify(remote.agent.received[0].parts)).toContain('How many bolts?');
  expect(result).toMatch(/Hello +from +afar\./);
  await expect(delegateFromCrewAI({ cardUrl, token: 'not-the-token', message: 'And nuts?' })).rejects.toThrow();
  expect(remote.agent.received).toHaveLength(1);
});
