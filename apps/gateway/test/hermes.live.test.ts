import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import {
  type GatewayProcess,
  runCli,
  startGatewayProcess,
  testSecret,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { type RealHermes, startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readiness } from './resilience/rig.ts';
import { type Client, connect } from './support/a2a-client.ts';
import { addAgent, hermesEnv, startForTest } from './support/helpers.ts';

let hermes: RealHermes;
beforeAll(async () => {
  hermes = await startRealHermes();
});
afterAll(() => hermes?.close());

describe('the official client, through the gateway', () => {
  let gateway: GatewayProcess;
  let client: Client;
  beforeAll(async () => {
    gateway = await startGatewayProcess({ env: hermesEnv(hermes) });
    client = await connect(gateway);
  });
  afterAll(() => gateway?.kill());

  test('sees tokens while the model still writes', async () => {
    const scenario = hermes.scenarios.held(['Hé ', '😀'], [' שלום']);
    const { seen, ended } = client.stream(scenario.prompt);
    await expect.poll(() => seen, { timeout: 90_000 }).toMatchObject({ state: 'working', answer: 'Hé 😀' });
    scenario.release();
    expect(await ended).toMatchObject({ state: 'completed', answer: 'Hé 😀 שלום' });
  });

  test('holds a conversation of two turns', async () => {
    const [first, second] = [hermes.scenarios.reply(['Hello Ada']), hermes.scenarios.reply(['You are Ada'])];
    const { contextId } = await client.send(first.prompt);
    expect(await client.send(second.prompt, { contextId })).toMatchObject({ contextId, answer: 'You are Ada' });
    expect(second.requests()[0]?.body.messages).toMatchObject([
      { role: 'system' },
      { role: 'user', content: first.prompt },
      { role: 'assistant', content: 'Hello Ada' },
      { role: 'user', content: second.prompt },
    ]);
  });

  test.each([
    ['approve', true],
    ['deny', false],
  ])('answers "%s", and the command ran: %s', async (word, ran) => {
    const { prompt, commands, answer } = hermes.scenarios.guarded();
    const paused = await client.send(prompt);
    expect(paused).toMatchObject({ state: 'input-required', approval: { action: commands[0]?.command } });
    expect(commands[0]?.ran()).toBe(false);
    expect(await client.send(word, { taskId: paused.id })).toMatchObject({ state: 'completed', answer });
    expect(commands[0]?.ran()).toBe(ran);
  });

  test('leaves an approval to lapse: the command does not run, and a late answer is refused', async () => {
    await addAgent(gateway, 'impatient', { hermes_approval_timeout: 3 });
    const impatient = await connect(gateway, 'impatient');
    const { prompt, commands } = hermes.scenarios.guarded();
    const { id, approval } = await impatient.send(prompt);
    expect(approval?.action).toBe(commands[0]?.command);
    await impatient.reaches(id, 'completed');
    await expect(impatient.send(`approve ${approval?.id}`, { taskId: id })).rejects.toThrow();
    expect(commands[0]?.ran()).toBe(false);
  });

  test('cancels in mid-answer, and Hermes hangs up on its model', async () => {
    const scenario = hermes.scenarios.held(['Working']);
    const { seen, ended } = client.stream(scenario.prompt);
    await expect.poll(() => seen.answer).toBe('Working');
    expect(await client.cancel(seen.id)).toMatchObject({ state: 'canceled' });
    expect(await ended).toMatchObject({ state: 'canceled' });
    await expect.poll(() => scenario.requests()).toMatchObject([{ abandoned: true }]);
  });

  test('is told of a model failure', async () => {
    expect(await client.send(hermes.scenarios.failing('Out of credit').prompt)).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('Out of credit'),
    });
  });

  test('check passes every step', async () => {
    hermes.model.on('cancellation test', { tokens: ['1 ', new Promise(() => {})] });
    const { code, stdout } = await runCli(['check', '--url', gateway.url], { env: { JWT_SECRET_KEY: testSecret } });
    expect(stdout).toContain('19 of 19 steps passed');
    expect(code).toBe(0);
  });

  test('check names a wrong key', async () => {
    await addAgent(gateway, 'wrong', { hermes_api_url: hermes.url, hermes_api_key: 'not-the-key' });
    const args = ['check', '--url', gateway.url, '-p', 'a2a#acme', '--agent', 'wrong'];
    const { code, stdout } = await runCli(args, { env: { JWT_SECRET_KEY: testSecret } });
    expect(stdout).toMatch(/PASS {2}backend health.*\nFAIL {2}backend key.*\n.*API_SERVER_KEY/);
    expect(code).toBe(1);
  });
});

describe.runIf(hasPostgres)('after kill -9 on PostgreSQL', () => {
  let env: Record<string, string>;
  beforeAll(async () => {
    const postgres = await startPostgres();
    env = { DATABASE_URL: await postgres.createDatabase('owner'), ...hermesEnv(hermes) };
    return postgres.close;
  });

  test('in mid-run, another replica finishes the same run with its whole answer', async () => {
    const [doomed, other] = await Promise.all([startForTest({ env }), startForTest({ env })]);
    const scenario = hermes.scenarios.held(['First half, '], ['second half']);
    const { seen } = (await connect(doomed)).stream(scenario.prompt);
    await expect.poll(() => seen.answer.trim()).toBe('First half,');
    const subscriber = (await connect(other)).subscribe(seen.id);
    await expect.poll(() => subscriber.seen.state).toBe('working');

    await doomed.kill();
    scenario.release();
    expect(await subscriber.ended).toMatchObject({ state: 'completed', answer: 'First half, second half' });
    expect(scenario.requests()).toHaveLength(1);
  });

  test('in mid-approval, the restarted gateway still takes the answer, and the command runs', async () => {
    const doomed = await startForTest({ env });
    const { prompt, commands, answer } = hermes.scenarios.guarded();
    const paused = await (await connect(doomed)).send(prompt);
    await doomed.kill();

    const client = await connect(await startForTest({ env }));
    expect(await client.get(paused.id)).toMatchObject({ state: 'input-required', approval: paused.approval });
    expect(commands[0]?.ran()).toBe(false);
    expect(await client.send('approve', { taskId: paused.id })).toMatchObject({ state: 'completed', answer });
    expect(commands[0]?.ran()).toBe(true);
  });
});

describe.runIf(hasPostgres)('in a rolling restart', () => {
  test('a stopping replica keeps its run, so a later command is shown and not denied', async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.close);
    const env = { DATABASE_URL: await postgres.createDatabase('owner'), ...hermesEnv(hermes) };
    const [old, next] = await Promise.all([
      startForTest({ env: { ...env, A2A_SHUTDOWN_GRACE: '0', A2A_SHUTDOWN_KEEP: '600' } }),
      startForTest({ env }),
    ]);
    const { prompt, commands } = hermes.scenarios.guarded({ count: 2 });
    const { id: taskId } = await (await connect(old)).send(prompt);
    const exited = old.stop();
    await expect.poll(() => readiness(old)).toBe(503);

    const client = await connect(next);
    const { approval } = await client.send('approve', { taskId });
    expect(approval?.action).toBe(commands[1]?.command);
    await client.send(`approve ${approval?.id}`, { taskId });
    expect([commands.map(({ ran }) => ran()), await exited]).toEqual([[true, true], 0]);
  });
});
