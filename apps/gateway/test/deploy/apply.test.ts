import { join } from 'node:path';
import {
  type GatewayProcess,
  runCli,
  startGatewayProcess,
  testSecret,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { examplesIn } from '@a2a-gateway/testbed/markdown/examples';
import { Ajv } from 'ajv';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { directoryWith } from '../support/helpers.ts';

const root = join(import.meta.dirname, '../../../..');
const page = join(root, 'docs/tenants-as-code.md');
const [documented = ''] = await examplesIn(page, 'yaml');
const [documentedMistakes = ''] = await examplesIn(page, 'text');
const key = 'the key of acme';

let gateway: GatewayProcess;
beforeAll(async () => {
  gateway = await startGatewayProcess({ env: { A2A_TENANTS: 'declared' } });
});
afterAll(() => gateway?.kill());

function run(line: string, files: Record<string, string | Buffer> = {}, variables: Record<string, string> = {}) {
  const env = { GATEWAY_PORT: String(gateway.port), JWT_SECRET_KEY: testSecret, ACME_HERMES_KEY: key, ...variables };
  return runCli(line.split(' '), { env, cwd: directoryWith(files) });
}

const apply = (file: string | Buffer, flags = '', variables = {}) =>
  run(`apply -f tenants.yaml ${flags}`.trim(), { 'tenants.yaml': file }, variables);

async function api(method: string, path: string, body?: object) {
  const headers = { authorization: `Bearer ${gateway.token({ role: 'admin' })}` };
  return (await fetch(`${gateway.url}/a2a/${path}`, { method, headers, body: JSON.stringify(body) })).json();
}

test('three tenants come from one file, and applying it again writes nothing', async () => {
  const dry = await apply(documented, '--dry-run');
  expect(dry.stdout).toContain('a2a#acme\n  + tenant (new)\n  ~ defaults\n      + hermes_api_key: "********"\n');
  expect(await api('GET', 'x/api/tenants')).toMatchObject({ tenants: [] });

  expect(await apply(documented)).toMatchObject({
    code: 0,
    stdout: dry.stdout.replace('This was a dry run of 9', 'Made 9'),
  });
  expect(await api('GET', 'globex/api/agents/buyer')).toMatchObject({
    ...{ type: 'demo', requiresApproval: true, problem: null },
    metadata: { approval_timeout: 3600, approval_rules: [{ approvers: 2 }, { when: 'true' }] },
  });
  expect(await api('GET', 'acme/api/budgets')).toMatchObject({ budgets: [{ limits: { tasks: 10_000, cost: 250.5 } }] });
  expect(await api('GET', 'initech/api/defaults')).toMatchObject({ settings: {} });

  const audit = await api('GET', 'acme/api/audit');
  expect((await apply(`\ufeff${documented.replaceAll('\n', '\r\n').replace('\r\n', '\r')}`, '--prune')).stdout).toBe(
    'a2a#acme matches.\na2a#globex matches.\na2a#initech matches.\nThere is nothing to change.\n',
  );
  expect(await api('GET', 'acme/api/audit')).toEqual(audit);

  const leaky = documented.replace('name: Research', 'endpointUrl: { env: PRIVATE }');
  const { stdout, stderr } = await apply(leaky, '--dry-run', { ACME_HERMES_KEY: 'next', PRIVATE: 'not for the log' });
  expect(stdout).toContain('~ hermes_api_key: "********" (a secret changes)');
  expect(stdout).toContain('+ endpointUrl: "$PRIVATE"');
  expect(stderr).toBe('  Not in the file, and kept without --prune: agents.research.name\n');
});

test('what "tenants show" prints holds no secret, and matches the tenant', async () => {
  await api('PUT', 'x/api/tenants/a2a%23odd');
  const texts = ['no', '007', '1e3', 'a: b # c', ' two\n lines\r\n', '\u001b[2J\u009b\u202e', '<<', '日本'];
  const secrets = { hermes_api_key: 'first', credentials: { user: 'second' } };
  const metadata = { hermes_api_url: 'http://me:third@own.test', ...secrets, texts, '<<': { a: 1 }, env: 'prod' };
  for (const id of ['007', 'api-key', 'api_key'])
    await api('PUT', `odd/api/agents/${id}`, { status: 'inactive', capabilities: ['x'], metadata });

  const { stdout, stderr } = await run('tenants show a2a#odd');
  expect(stdout).toContain('hermes_api_key: { env: A2A_ODD_API_KEY_HERMES_API_KEY_2 }');
  expect(stdout).not.toMatch(/first|second|third|[^\P{Cc}\n]|\u202e/u);
  const secretFor = (name: string) =>
    name.includes('URL') ? metadata.hermes_api_url : name.includes('CRED') ? '{"user":"second"}' : 'first';
  const variables = Object.fromEntries(stderr.match(/A2A_\w+/g)!.map((name) => [name, secretFor(name)]));
  expect(Object.keys(variables)).toHaveLength(9);
  expect((await apply(stdout, '--prune', variables)).stdout).toContain('a2a#odd matches.');
});

test('all mistakes are reported with their lines, and no tenant is written', async () => {
  const file = `tenants:
  a2a#acme:
    defaults:
      require_aproval: true
      hermes_api_key: hunter2
  a2a#sound: {}
  a2a#other:
    budget: { tasks: "1,000" }
    agents:
      one:
        require_approval: true
        settings:
          separate_approver:
          hermes_url: http://own.test
          approval_rules:
            - { when: "true", then: ask }
            - { when: "amount > 5", then: ask }
      two:
        settings: { agent_type: hermis }
      three:
        settings:
          hermes_api_url: http://own.test
          hermes_api_key: { env: UNSET }
  acme: {}
  a2a#a#b: {}
---
tenant: {}
---
tenants: { a2a#sound: {} }
---
tenants: { a2a#x: {}, a2a#x: { defaults: { hermes_api_key: hunter2 } } }
`;
  const { code, stdout, stderr } = await apply(file);
  expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
  expect(stderr).not.toContain('hunter2');
  const [first, second, ...rest] = stderr.trimEnd().split('\n');
  expect(`${first}\n${second}\n${rest.pop()}`).toBe(documentedMistakes.trimEnd());
  expect(rest).toEqual(
    [
      /:8: a2a#other.budget.tasks: .*expected number/,
      /:11: .*put it under settings/,
      /:13: .*separate_approver: has no value/,
      /:14: .*is not a setting of hermes, which has hermes_api_url/,
      /:17: .*approval_rules.1.when: .*amount/,
      /:19: .*"hermis"/,
      /:23: .*The variable UNSET is not set/,
      /:24: acme: A partition is written/,
      /:25: a2a#a#b: /,
      /:27: tenant: is not known/,
      /:27: expected "tenants:"/,
      /:29: a2a#sound: is declared twice/,
      /:31: Map keys must be unique/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(JSON.stringify(await api('GET', 'x/api/tenants'))).not.toContain('sound');
});

test('files that are empty, in another encoding or not plain data are refused by name', async () => {
  const files = { empty: '# none\n', loop: 'tenants: &a { a2a#x: *a }', tag: 'tenants: !env X', big: 'x-n: .inf' };
  const { stderr } = await run('apply -f empty -f loop -f tag -f big', files);
  expect(stderr).toMatch(/^big:1: .*quotes.*\nempty:1: .*no tenant.*\nloop:1: .*anchor.*\ntag:1: .*!env\n/);
  const pasted = {
    a: `\`\`\`yaml\n${documented}`,
    b: documented.replace('  hermes_api_url', '  \u00a0hermes_api_url'),
  };
  expect((await run('apply -f a -f b', pasted)).stderr).toMatch(/^a:1: .*Markdown fence.*\nb:13: .*no-break space/);
  expect(await apply(Buffer.from(documented, 'utf16le'))).toMatchObject({
    code: 2,
    stderr: 'tenants.yaml is not UTF-8 text. Save it as UTF-8.\n',
  });
});

test('the published schema is that of the gateway, and tells the documented file from mistakes', async () => {
  const { stdout } = await run('tenants schema');
  await expect(stdout).toMatchFileSnapshot(join(root, 'schemas/tenants.schema.json'));
  const validate = new Ajv({ validateFormats: false, allowUnionTypes: true }).compile(JSON.parse(stdout));
  const accepts = (from: string, to: string) => validate(parse(documented.replace(from, to), { merge: true }));
  expect(accepts('', '')).toBe(true);
  expect(accepts('{ env: ACME_HERMES_KEY }', 'hunter2')).toBe(false);
  expect(accepts('then: allow', 'then: permit')).toBe(false);
  expect(accepts('name: Research', 'title: Research')).toBe(false);
  expect(accepts('a2a#initech', 'initech')).toBe(false);
});
