import { hasPostgres, type PostgresServer, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import {
  type GatewayProcess,
  runCli,
  startGatewayProcess,
  testSecret,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { addAgent, hermesEnv } from './support/helpers.ts';

let hermes: FakeHermes;
let postgres: PostgresServer | undefined;
let gateway: GatewayProcess;
beforeAll(async () => {
  hermes = await startFakeHermes();
  hermes.on('cancellation test', ['1', { wait: 600_000 }]);
  postgres = hasPostgres ? await startPostgres() : undefined;
  gateway = await startGatewayProcess({
    env: { ...hermesEnv(hermes), DATABASE_URL: await postgres?.createDatabase() },
  });
});
afterAll(() => Promise.all([gateway?.kill(), hermes?.close(), postgres?.close()]));

async function check(...args: string[]) {
  const env = { JWT_SECRET_KEY: testSecret };
  const { code, stdout } = await runCli(['check', '--json', '--url', gateway.url, '-p', 'a2a#acme', ...args], { env });
  const steps: { name: string; passed: boolean; detail: string; hint?: string }[] = JSON.parse(stdout).steps;
  const failed = steps.filter(({ passed }) => !passed);
  return { code, count: steps.length, failed: failed.map(({ name }) => name), first: failed[0] };
}

const needATask = [
  'send',
  'live tokens',
  'completed status',
  'whole reply',
  'get',
  'list',
  'cancel',
  'other tenant refused',
];

test("every step passes with the local secret, and with an operator's token", async () => {
  const passed = { code: 0, count: 19, failed: [], first: undefined };
  expect(await check()).toEqual(passed);
  expect(await check('--token', gateway.token({ role: 'operator' }))).toEqual(passed);
});

test('a wrong key is told from a stopped Hermes, and no later step passes by skipping', async () => {
  const stopped = await startFakeHermes();
  await stopped.close();
  await addAgent(gateway, 'wrong-key', { hermes_api_url: hermes.url, hermes_api_key: 'not-the-key' });
  await addAgent(gateway, 'stopped', { hermes_api_url: stopped.url, hermes_api_key: stopped.apiKey });
  expect(await check('--agent', 'wrong-key')).toMatchObject({
    code: 1,
    failed: ['backend key', ...needATask],
    first: { detail: expect.stringContaining('hermes_api_key'), hint: expect.stringContaining('API_SERVER_KEY') },
  });
  expect(await check('--agent', 'stopped')).toMatchObject({
    code: 1,
    failed: ['backend health', 'backend key', ...needATask],
    first: { detail: expect.stringContaining('hermes_api_url'), hint: expect.stringContaining('Start the backend') },
  });
});

test('an empty answer fails', async () => {
  hermes.on('connection test', []);
  expect(await check()).toMatchObject({ code: 1, failed: ['live tokens', 'whole reply'] });
});

test.runIf(hasPostgres)('a stopped database is the first failure', async () => {
  await postgres?.stop();
  expect(await check()).toMatchObject({
    code: 1,
    failed: expect.arrayContaining(needATask),
    first: { name: 'readiness', hint: expect.stringContaining('database') },
  });
});
