import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadConfig } from '../src/config/config.ts';
import { parseEnvFile } from '../src/config/env-file.ts';
import { directoryWith } from './support/helpers.ts';

const problemsOf = (env: Record<string, string | undefined>) =>
  loadConfig(env).then(
    () => [],
    (error: Error) => error.message.split('\n  - ').slice(1),
  );
const secrets = { JWT_SECRET_KEY: 'f'.repeat(64), ADMIN_PASSWORD: 'correct horse' };

test('the defaults are safe', async () => {
  expect(await loadConfig({ GATEWAY_PORT: '', JWT_SECRET_KEY: ' ' })).toMatchObject({
    server: {
      host: '127.0.0.1',
      port: 8765,
      options: { corsOrigins: undefined, trustProxy: undefined, trustPartId: undefined },
    },
    auth: { provider: 'local', options: { secret: undefined, admin: { password: '' } } },
    database: { backend: 'embedded' },
    requests: { rateLimit: { limit: 30_000 } },
    warnings: [],
  });
});

describe("SilvaEngine's template", () => {
  const template = parseEnvFile(join(import.meta.dirname, 'fixtures/silvaengine.env'));

  test('is refused until its placeholders are replaced', async () => {
    expect(await problemsOf(template)).toEqual([
      expect.stringMatching(/^JWT_SECRET_KEY .*placeholder/),
      expect.stringMatching(/^ADMIN_PASSWORD .*placeholder/),
    ]);
  });

  test('then loads, with no guarantee switched off', async () => {
    const config = await loadConfig({ ...template, ...secrets });
    expect(config).toMatchObject({
      database: { options: { url: 'postgres://silvaengine:silvaengine@postgres:5432/silvaengine', migrate: true } },
      requests: { rateLimit: { limit: 500, windowMs: 60_000 } },
      daemon: {
        limits: { taskDeadlineMs: undefined },
        settings: { hermes_model: 'some-model', hermes_timeout: '300' },
      },
      warnings: [expect.stringContaining('database password')],
      ignored: expect.arrayContaining(['A2A_STREAM_TIMEOUT', 'GATEWAY_TASK_BACKEND', 'GATEWAY_RATE_LIMIT_BACKEND']),
    });
  });
});

test('every problem is reported together, and no value is', async () => {
  const env = {
    GATEWAY_PORT: '65536',
    GATEWAY_WORKERS: '2',
    GATEWAY_TRUST_PROXY: 'true',
    GATEWAY_CORS_ORIGINS: '*,https://app.example.com',
    GATEWAY_PUBLIC_URL: 'http://0.0.0.0:8765',
    GATEWAY_OUTBOUND_ALLOW: 'https://hooks.example.com',
    GATEWAY_CARD_SIGNING_KEY: 's3cret',
    JWT_SECRET_KEY: 's3cret # from the vault',
    JWT_ALGORITHM: 'none',
    LOCAL_USER_FILE: 'no-such-users.json',
    HERMES_API_KEY: 's3cret   # must match',
    HERMES_API_URL: 'hermes:8642',
    HERMES_STREAM_TIMEOUT: 'soon',
    GATEWAY_HANDLERS: './no-such-handler.js',
    GATEWAY_RATE_LIMIT: '1e3',
    A2A_AI_AGENT_TYPE: 'unknown',
    A2A_LEASE_DURATION: '0',
    A2A_TASK_DEADLINE: '99999999',
    A2A_SHARED_BACKEND_PARTITIONS: 'acme',
  };
  const problems = await problemsOf(env);
  expect(problems.map((problem) => /^\w+/.exec(problem)?.[0]).sort()).toEqual(Object.keys(env).sort());
  expect(problems).toContainEqual(expect.stringMatching(/^HERMES_API_KEY has a "# comment"/));
  expect(problems.join()).not.toContain('s3cret');
});

test.each([
  [
    { db_host: '::1', db_user: 'u', db_password: 'p@ss#/', db_schema: 'd' },
    { url: 'postgres://u:p%40ss%23%2F@[::1]:5432/d' },
  ],
  [
    { DATABASE_URL: 'postgresql+psycopg2://u@h/d', PG_HOST: 'other', initialize_tables: '0' },
    { url: 'postgresql://u@h/d', migrate: false },
  ],
  [
    { DATABASE_URL: 'postgres://u@pooler/d', DATABASE_PGBOUNCER: 'True', DATABASE_LISTEN_URL: 'postgres://u@h/d' },
    { pooled: true, listenUrl: 'postgres://u@h/d' },
  ],
  [{ DATABASE_URL: 'postgres://u:p4s@h1:5432,[::1]:5433/d' }, { url: 'postgres://u:p4s@h1:5432,[::1]:5433/d' }],
  [{ DATABASE_URL: 'postgres://u@/d?host=/run/postgresql' }, { url: 'postgres://u@/d?host=/run/postgresql' }],
])('%j selects PostgreSQL', async (env, options) => {
  expect((await loadConfig(env)).database).toMatchObject({ backend: 'postgresql', options });
});

test.each([
  [{ PG_PASSWORD: 'alone' }, ['PG_HOST', 'PG_USER', 'PG_DB']],
  [{ db_backend: 'postgresql' }, ['PG_HOST', 'PG_USER', 'PG_DB']],
  [{ DATABASE_URL: 'postgres://u:pa#ss@h/d' }, ['DATABASE_URL']],
  [{ AUTH_PROVIDER: 'cognito', JWT_SECRET_KEY: 'CHANGEME' }, ['COGNITO_USER_POOL_ID', 'COGNITO_APP_CLIENT_ID']],
  [
    { GATEWAY_AUTH_PROVIDER: 'oidc', GATEWAY_AUTH_GROUPS: '{"a": null}' },
    ['OIDC_ISSUER', 'OIDC_AUDIENCE', 'GATEWAY_AUTH_GROUPS'],
  ],
])('%j is refused for %j', async (env, names) => {
  expect((await problemsOf(env)).map((problem) => problem.split(' ')[0])).toEqual(names);
});

describe('a .env file', () => {
  const parse = (content: string | Buffer) => parseEnvFile(join(directoryWith({ '.env': content }), '.env'));
  const text = `A=a2a#acme # tenants\n\n  export B = "x # y \\" z"  # quoted\nC='é\n$2'\nD=   # unset\n#E=1\nPASSED_ON\nF=a=b`;

  test.each([
    ['UTF-8', text],
    ['a byte order mark and CRLF', `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('is read in %s', (_, content) => {
    expect(parse(content)).toEqual({ A: 'a2a#acme', B: 'x # y " z', C: 'é\n$2', D: '', F: 'a=b' });
  });

  test('is refused with the lines of its mistakes', () => {
    expect(() => parse('A=1\nB: 2\nC="open\n')).toThrow(/\.env:2: .*\n.*\.env:3: /);
  });
});

test('every variable that the gateway reads is documented', async () => {
  const read = new Set<string>();
  const choices = [
    { db_backend: 'postgresql', OTEL_TRACES_EXPORTER: 'otlp' },
    { db_backend: 'dynamodb', AUTH_PROVIDER: 'cognito' },
    { AUTH_PROVIDER: 'oidc' },
  ];
  for (const env of choices) {
    await problemsOf(new Proxy(env, { get: (target, name: string) => read.add(name) && Reflect.get(target, name) }));
  }
  const { handlers } = (await loadConfig({})).daemon;
  const inReadmes = handlers.flatMap(({ config }) => Object.values(config.env ?? {}).flat());
  const pages = ['configuration', 'limits'].map((name) =>
    readFileSync(join(import.meta.dirname, `../../../docs/${name}.md`), 'utf8'),
  );
  expect(read.size).toBeGreaterThan(50);
  expect([...read].filter((name) => !inReadmes.includes(name) && !pages.join().includes(`\`${name}\``))).toEqual([]);
});
