import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type GatewayProcess, runCli } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from './support/a2a-client.ts';
import { databases } from './support/databases.ts';
import { addAgent, directoryWith, startForTest } from './support/helpers.ts';

const passphrase = 'ein schönes Paßwort, 100%';
const failure = (code: number, text: string) => ({ code, stderr: expect.stringContaining(text) });

test('the command line moves a tenant through every store while Hermes waits for its approval, and its key then gives it', async () => {
  const hermes = await startRealHermes();
  onTestFinished(() => hermes.close());
  const cwd = directoryWith();
  const gateways = await Promise.all(
    databases.map(async ({ open }) => {
      const { env, close } = await open();
      onTestFinished(close);
      return startForTest({ env });
    }),
  );
  function run(gateway: GatewayProcess, line: string, input = `${passphrase}\n`) {
    const env = { A2A_GATEWAY_URL: gateway.url, A2A_GATEWAY_TOKEN: gateway.token({ role: 'admin' }) };
    return runCli(line.split(' '), { env, cwd, input });
  }
  let [source, ...targets] = gateways as [GatewayProcess, ...GatewayProcess[]];
  await addAgent(source, 'ops', { hermes_api_url: hermes.url, hermes_api_key: hermes.apiKey });
  const { key } = JSON.parse((await run(source, 'keys create billing -p a2a#acme --json')).stdout);
  const withKey = (gateway: GatewayProcess) => connect({ ...gateway, token: () => key }, 'ops');
  const [greeting, question] = [hermes.scenarios.reply(['Hello Ada']), hermes.scenarios.reply(['You are Ada'])];
  const { prompt, commands, answer } = hermes.scenarios.guarded();
  const { contextId } = await (await withKey(source)).send(greeting.prompt);
  // More than one request of an import takes.
  await run(source, 'send --agent demo -p a2a#acme', 'word '.repeat(500_000));
  const paused = await (await withKey(source)).send(prompt);
  await run(source, 'tenants suspend a2a#acme');

  for (const [index, target] of targets.entries()) {
    const file = `${index}.ndjson`;
    expect((await run(source, `tenants export a2a#acme ${file}`)).stdout).toContain('Tasks: 3, of which open: 1.');
    const text = readFileSync(join(cwd, file), 'utf8');
    expect([text.includes(hermes.apiKey), statSync(join(cwd, file)).mode & 0o777]).toEqual([false, 0o600]);
    if (index === 0) {
      writeFileSync(join(cwd, 'cut'), text.slice(0, -200));
      writeFileSync(join(cwd, 'damaged'), text.replace('Hello Ada', 'Hello Eve'));
      const refused = await Promise.all([
        run(source, `tenants export a2a#acme ${file}`),
        run(source, 'tenants export a2a#acmee other'),
        run(source, 'tenants delete a2a#acme', 'a2a#acmee\n'),
        run(target, 'tenants import a2a#acme cut'),
        run(target, `tenants import a2a#acme ${file}`, 'another passphrase'),
        run(target, 'tenants import a2a#acme damaged'),
      ]);
      expect(refused).toMatchObject([
        ...[failure(2, 'exists'), failure(6, 'no tenant'), failure(2, 'nothing was deleted')],
        ...[failure(2, 'cut short'), failure(2, 'passphrase is wrong'), failure(2, 'is damaged')],
      ]);
      expect(readdirSync(cwd).sort()).toEqual([file, 'cut', 'damaged']);
    }
    const done = await Promise.all([
      run(target, `tenants import a2a#acme ${file}`),
      run(source, 'tenants delete a2a#acme --runs keep', 'a2a#acme\n'),
    ]);
    expect(done.map(({ stdout }) => stdout)).toEqual([
      'a2a#acme is declared and suspended.\n',
      'a2a#acme is deleted.\n',
    ]);
    source = target;
  }

  await run(source, 'tenants resume a2a#acme --copied continue');
  const client = await withKey(source);
  expect(commands[0]?.ran()).toBe(false);
  expect(await client.send('approve', { taskId: paused.id })).toMatchObject({ state: 'completed', answer });
  expect(commands[0]?.ran()).toBe(true);
  await client.send(question.prompt, { contextId });
  expect(question.requests()[0]?.body.messages).toContainEqual({ role: 'assistant', content: 'Hello Ada' });
}, 240_000);
