import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, type PostgresServer, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { runCli, testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { startLocalIssuer } from '@a2a-gateway/testbed/oidc/local-issuer';
import { quickStartFlag } from '@a2a-gateway/testbed/process/quick-start';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connect } from './support/a2a-client.ts';
import { directoryWith, hermesEnv, startForTest } from './support/helpers.ts';

async function dataDirectory() {
  const { path, remove } = await createDataDirectory();
  onTestFinished(remove);
  return path;
}

async function heldHermes() {
  const gate = Promise.withResolvers<void>();
  const hermes = await startFakeHermes({ script: ['Started, ', { wait: gate.promise }, 'finished'] });
  onTestFinished(hermes.close);
  return { env: hermesEnv(hermes), release: gate.resolve };
}

test('a first start prints a request that works, is found by the command line, and keeps its directory to itself', async () => {
  const env = { GATEWAY_DATA_DIR: await dataDirectory() };
  const gateway = await startForTest({ env: { ...env, JWT_SECRET_KEY: undefined } });
  const second = runCli(['serve'], { env: { ...env, GATEWAY_PORT: '0' } });

  const [, token, url = '', body] = /TOKEN=(\S+).*curl (\S+).*-d '(.*?)'/s.exec(gateway.stderr()) ?? [];
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  expect(await (await fetch(url, { method: 'POST', headers, body })).text()).toMatch(
    /TASK_STATE_COMPLETED.*demo agent/,
  );
  expect(statSync(join(env.GATEWAY_DATA_DIR, 'jwt-secret')).mode & 0o777).toBe(0o600);
  expect(await runCli(['tasks', 'list'], { env })).toMatchObject({ code: 0, stdout: expect.stringContaining('Hello') });
  expect(await second).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Another process is using the data directory'),
  });
});

test('a bad configuration exits with 2 and its problems', async () => {
  const cwd = directoryWith({ '.env': 'GATEWAY_PORT=http\nJWT_SECRET_KEY=change-me\nGATEWAY_WORKERS=none\n' });
  const { code, stderr } = await runCli(['serve'], { cwd, env: { GATEWAY_WORKERS: '1' } });
  expect([code, stderr.match(/(?<=- )\w+/g)]).toEqual([2, ['GATEWAY_PORT', 'JWT_SECRET_KEY']]);
});

test("a handler borrows the gateway's packages when it has none, or none that can run", async () => {
  const handler = (name: string) => `import { defineHandler } from '@a2a-gateway/handler';
    import { z } from 'zod';
    export default defineHandler({ name: '${name}', accepts: [], config: { schema: z.object({}) }, async *askModel() {} });`;
  const cwd = directoryWith({ 'bare.mjs': handler('bare') });
  const project = directoryWith({ 'own.mjs': handler('own') });
  const installed = join(project, 'node_modules/@a2a-gateway/handler');
  mkdirSync(installed, { recursive: true });
  const exports = { '@a2a-gateway/source': './index.ts', default: './index.mjs' };
  writeFileSync(join(installed, 'package.json'), JSON.stringify({ exports }));
  writeFileSync(join(installed, 'index.ts'), '');
  // The refusal of an unknown type lists the handlers, which saves starting a database.
  const env = { GATEWAY_HANDLERS: `./bare.mjs,${join(project, 'own.mjs')}`, A2A_AI_AGENT_TYPE: 'unknown' };
  expect((await runCli(['serve'], { cwd, env })).stderr).toContain('bare, own');
});

test.skipIf(process.platform === 'win32').each([
  ['', ['--max-semi-space-size=8', '--heap-growing-percent=100']],
  ['--max_semi_space_size=32', ['--heap-growing-percent=100']],
])('the server gets the flags for a lean heap that NODE_OPTIONS="%s" lacks', async (NODE_OPTIONS, flags) => {
  const cwd = directoryWith({ 'tell.mjs': 'console.log(JSON.stringify(process.execArgv)); process.exit(7);' });
  const { code, stdout } = await runCli(['serve'], { cwd, env: { NODE_OPTIONS, GATEWAY_HANDLERS: './tell.mjs' } });
  expect([code, JSON.parse(stdout)]).toEqual([7, [...flags, quickStartFlag, '--conditions=@a2a-gateway/source']]);
});

test('an old Node is named as the problem', async () => {
  const cwd = directoryWith({ 'old.cjs': "Object.defineProperty(process.versions, 'node', { value: '20.20.2' });" });
  expect(await runCli(['serve'], { cwd, env: { NODE_OPTIONS: '--require ./old.cjs' } })).toMatchObject({
    code: 2,
    stderr: 'a2a-gateway needs Node 24 or later, and this is 20.20.2.\n',
  });
});

test('settings take effect, a configured secret keeps tokens out of the output, and a second Ctrl-C stops at once', async () => {
  const hermes = await heldHermes();
  const cwd = directoryWith({
    '.env': [
      'GATEWAY_HANDLERS=./shout.mjs',
      'SHOUT_ENDING=!!',
      'A2A_AI_AGENT_TYPE=shout',
      'A2A_SHARED_BACKEND_PARTITIONS=a2a#acme',
      'A2A_SHUTDOWN_GRACE=600',
      'GATEWAY_CORS_ORIGINS=https://app.example.com/',
      'GATEWAY_ROUTES_CONFIG_PATH=routes.yaml',
      'GATEWAY_MAX_BODY_BYTES=2000',
      'ADMIN_PASSWORD=correct#horse',
    ].join('\n'),
    'routes.yaml':
      'modules:\n  - name: a2a\n    routes:\n      - { path: "/{endpoint_id}/rpc", dispatch: dispatch_a2a }\n',
    'shout.mjs': `import { z } from ${JSON.stringify(import.meta.resolve('zod'))};
      export default () => ({
        name: 'shout', accepts: ['text/plain'],
        config: { schema: z.object({ ending: z.string() }), env: { ending: 'SHOUT_ENDING' } },
        async *askModel({ parts, config }) { yield { type: 'text', text: parts[0].text.toUpperCase() + config.ending }; },
      });`,
  });
  const gateway = await startForTest({ cwd, env: { GATEWAY_DATA_DIR: await dataDirectory(), ...hermes.env } });
  const admin = { authorization: `Bearer ${gateway.token({ role: 'admin' })}`, 'part-id': 'acme' };
  const call = (route: string, init: RequestInit = {}) =>
    fetch(gateway.url + route, { method: 'POST', headers: admin, ...init });

  expect(await (await connect(gateway)).send('hello')).toMatchObject({ answer: 'HELLO!!' });
  const login = await call('/auth/token', {
    body: new URLSearchParams({ username: 'admin', password: 'correct#horse' }),
  });
  const list = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tasks/list', params: {} });
  const others = [
    await call('/a2a/rpc', { body: list }),
    await call('/a2a/a2a'),
    await call('/a2a/acme/api/keys', { body: ' '.repeat(2001) }),
  ];
  expect([login, ...others].map(({ status }) => status)).toEqual([200, 200, 404, 413]);
  const fromPage = await call('/health', { method: 'GET', headers: { origin: 'https://app.example.com' } });
  expect(fromPage.headers.get('access-control-allow-origin')).toBe('https://app.example.com');

  const body = JSON.stringify({ metadata: { agent_type: 'hermes' } });
  await call('/a2a/acme/api/agents/slow', { method: 'PUT', body });
  expect(await (await call('/a2a/globex/api/agents/slow', { method: 'PUT', body })).text()).toContain(
    'may not use the shared backend',
  );

  const { seen } = (await connect(gateway, 'slow')).stream('Go');
  await expect.poll(() => seen.answer).toBe('Started, ');
  gateway.child.kill('SIGINT');
  await expect.poll(async () => (await fetch(`${gateway.url}/ready`)).status).toBe(503);
  await expect.poll(() => gateway.child.kill('SIGINT'), { interval: 100 }).toBe(false);
  expect(await gateway.exited).toBe(130);
  expect(gateway.stdout() + gateway.stderr()).not.toMatch(new RegExp(`eyJ|${testSecret}`));
});

test("with OIDC, only the issuer's tokens count, and no token is printed", async () => {
  const issuer = await startLocalIssuer();
  onTestFinished(issuer.close);
  const gateway = await startForTest({
    env: {
      GATEWAY_AUTH_PROVIDER: 'oidc',
      OIDC_ISSUER: issuer.url,
      OIDC_AUDIENCE: 'gateway',
      OIDC_GROUPS_CLAIM: 'teams',
      GATEWAY_AUTH_GROUPS: '{"finance": {"role": "approver", "partitions": ["a2a#books"]}}',
    },
  });
  const me = (token: string) => fetch(`${gateway.url}/me?resolved`, { headers: { authorization: `Bearer ${token}` } });
  const token = await issuer.token({ sub: 'dana', aud: 'gateway', teams: ['finance'] });
  expect(await (await me(token)).json()).toMatchObject({
    subject: 'dana',
    role: 'approver',
    partitions: ['a2a#books'],
  });
  expect((await me(gateway.token())).status).toBe(401);
  expect(gateway.stderr()).not.toContain('eyJ');
});

describe.runIf(hasPostgres)('on PostgreSQL', () => {
  let postgres: PostgresServer;
  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.close;
  });

  test('a replica with another generated secret is refused', async () => {
    const env = { DATABASE_URL: await postgres.createDatabase('owner'), JWT_SECRET_KEY: undefined };
    await startForTest({ env });
    await expect(startForTest({ env })).rejects.toThrow(/code 2.*JWT_SECRET_KEY must be set, to the same value/s);
  });

  test('workers wait for migrate, share the rate limit, are replaced, and all drain at SIGTERM', async () => {
    const hermes = await heldHermes();
    const database = { DATABASE_URL: await postgres.createDatabase('owner'), initialize_tables: '0' };
    const limit = { GATEWAY_RATE_LIMIT: '6', GATEWAY_RATE_WINDOW: '600' };
    const env = { ...database, ...limit, ...hermes.env, GATEWAY_WORKERS: '2' };
    await expect(startForTest({ env })).rejects.toThrow('a2a-gateway migrate');
    expect(await runCli(['migrate'], { env })).toMatchObject({ code: 0 });
    const gateway = await startForTest({ env });
    const workers = () =>
      gateway.logs().flatMap(({ msg, workerPid }) => (msg === 'worker started' ? [Number(workerPid)] : []));

    const headers = { authorization: `Bearer ${gateway.token({ subject: 'busy' })}`, connection: 'close' };
    const statuses: number[] = [];
    while (statuses.length < 12) statuses.push((await fetch(`${gateway.url}/a2a/acme/api/tasks`, { headers })).status);
    expect(statuses.filter((status) => status === 200)).toHaveLength(6);

    process.kill(workers()[0]!, 'SIGKILL');
    await expect.poll(workers).toHaveLength(3);
    const { seen, ended } = (await connect(gateway)).stream('Go');
    await expect.poll(() => seen.answer).toBe('Started, ');
    const stopped = gateway.stop();
    await expect.poll(gateway.stdout).toContain('"stopping"');
    hermes.release();
    expect(await ended).toMatchObject({ state: 'completed', answer: 'Started, finished' });
    expect(await stopped).toBe(0);
    for (const pid of workers()) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });
});
