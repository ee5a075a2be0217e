import { execFileSync } from 'node:child_process';
import {
  type GatewayProcess,
  runCli,
  startGatewayProcess,
  testSecret,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../src/config/config.ts';
import { directoryWith, startForTest } from './support/helpers.ts';

let gateway: GatewayProcess;
beforeAll(async () => {
  gateway = await startGatewayProcess();
  return gateway.kill;
});

const cli = ({ url }: GatewayProcess, ...args: string[]) =>
  runCli([...args, '--url', url, '-p', 'a2a#acme'], { env: { JWT_SECRET_KEY: testSecret } });

test("Cursor's settings reach the chosen agent, whose approval links to the console", async () => {
  const { stdout, stderr } = await cli(gateway, 'connect', 'cursor', '--agent', 'demo');
  expect(stderr).toMatch(/never approve.*keys revoke.*mcp\.json/s);
  const { url, headers } = JSON.parse(stdout).mcpServers.agents;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).filter((name) => name.startsWith('ask_'))).toEqual(['ask_demo']);
  const { task_id, approval } = (await client.callTool({ name: 'ask_demo', arguments: { message: 'approval' } }))
    .structuredContent;
  expect(approval.url).toBe(`${gateway.url}/console/#/approvals?partition=a2a%23acme&task=${task_id}`);
  const approve = { method: 'POST', headers, body: JSON.stringify({ approvalId: approval.id }) };
  expect((await fetch(`${gateway.url}/a2a/acme/api/tasks/${task_id}/approve`, approve)).status).toBe(403);
});

test("only a chat app's key may approve, and a shell reads Claude Code's line as meant", async () => {
  const made = (name: string) => cli(gateway, 'connect', name, '--json').then(({ stdout }) => JSON.parse(stdout));
  const [claude, chat] = await Promise.all([made('claude-code'), made('open-webui')]);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${claude.settings}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(words.slice(-3)).toEqual([`${gateway.url}/a2a/acme/mcp`, '--header', `Authorization: Bearer ${claude.key}`]);
  expect(chat.settings).toContain(`${gateway.url}/a2a/acme/v1\nKey: ${chat.key}`);
  const { keys } = JSON.parse((await cli(gateway, 'keys', 'list', '--json')).stdout);
  const mayApprove = Object.fromEntries(keys.map((key) => [key.name, key.mayApprove]));
  expect(mayApprove).toMatchObject({ 'claude-code': false, 'open-webui': true });
  expect(await cli(gateway, 'connect', 'emacs')).toMatchObject({ code: 2, stderr: expect.stringContaining('hermes') });
});

test('check tries the endpoints, and tells one that is off from one that is broken', async () => {
  const check = async (target: GatewayProcess) => {
    const { code, stdout } = await cli(target, 'check', '--agent', 'demo');
    return [code, ...(stdout.match(/^\w+(?= +MCP endpoint )/gm) ?? [])];
  };
  const withManifest = (modules: string) => {
    const cwd = directoryWith({
      'routes.yaml': `modules:\n  - name: a2a\n${modules}`,
      'own.mjs': `export default () => ({
        name: 'own',
        entryPoints: { any: (_request, response) => void response.json({}) },
        routes: [{ path: '/a2a/{*rest}', methods: ['POST'], entryPoint: 'any' }],
      });`,
    });
    return startForTest({ env: { GATEWAY_ROUTES_CONFIG_PATH: `${cwd}/routes.yaml` } });
  };
  const off = await withManifest('  - { name: mcp, core_routes: false }\n');
  expect(await Promise.all([check(gateway), check(off)])).toEqual([
    [0, 'PASS'],
    [0, 'OFF'],
  ]);
  // A manifest's own route comes first, however wide it is.
  const shadowed = await withManifest('  - { name: own, package: ./own.mjs }\n');
  const reply = await fetch(`${shadowed.url}/a2a/acme/mcp`, {
    method: 'POST',
    headers: { authorization: `Bearer ${shadowed.token()}` },
  });
  expect(await reply.json()).toEqual({});
  expect(await check(shadowed)).toEqual([1, 'FAIL']);
});

const cognito = { GATEWAY_AUTH_PROVIDER: 'cognito', COGNITO_USER_POOL_ID: 'eu-west-1_Ab1', COGNITO_APP_CLIENT_ID: 'c' };
test.each([
  [{}, undefined],
  [
    { GATEWAY_AUTH_PROVIDER: 'oidc', OIDC_ISSUER: 'https://id.example/', OIDC_AUDIENCE: 'a' },
    { issuer: 'https://id.example/' },
  ],
  [cognito, { issuer: 'https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_Ab1' }],
  [
    { ...cognito, GATEWAY_MCP_ISSUER: 'https://id.example', GATEWAY_MCP_SCOPES: 'openid, api://x/use' },
    { issuer: 'https://id.example', scopes: ['openid', 'api://x/use'] },
  ],
])('with %j, MCP clients are told to sign in at %j', async (env, oauth) => {
  expect((await loadConfig(env)).mcp.oauth).toEqual(oauth);
});
