import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import {
  type GatewayProcess,
  runCli,
  spawnCli,
  startGatewayProcess,
  testSecret,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { startRemoteAgent } from '@a2a-gateway/testbed/remote-a2a/remote-agent';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { addAgent, directoryWith, hermesEnv } from './support/helpers.ts';

let hermes: FakeHermes;
let gateway: GatewayProcess;
beforeAll(async () => {
  hermes = await startFakeHermes();
  gateway = await startGatewayProcess({
    env: {
      ...hermesEnv(hermes),
      ADMIN_PASSWORD: 'correct horse',
      GATEWAY_HANDLERS: `${import.meta.dirname}/fixtures/refunder.ts`,
    },
  });
});
afterAll(() => Promise.all([gateway?.kill(), hermes?.close()]));

const local = () => ({ GATEWAY_PORT: String(gateway.port), JWT_SECRET_KEY: testSecret, BACKEND_KEY: hermes.apiKey });
const run = (line: string, input?: string) => runCli(line.split(' '), { env: local(), input });
const json = async (line: string) => JSON.parse((await run(`${line} --json`)).stdout);

test.each(['--set-env', '--set-json'])('a bad value of %s is refused by its key, and never repeated', async (flag) => {
  const { code, stderr } = await run(`agents add slip ${flag} hermes_api_key=sk-pasted`);
  expect([code, stderr]).toEqual([2, expect.stringContaining('hermes_api_key is not')]);
  expect(stderr).not.toContain('sk-pasted');
});

test('from nothing to an agent, a token for a tenant and an approved task', async () => {
  const tenant = '--partition a2a#acme';
  await run(`agents add buyer --set hermes_api_url=${hermes.url} --set-env hermes_api_key=BACKEND_KEY ${tenant}`);
  expect(await json(`agents add buyer --require-approval ${tenant}`)).toMatchObject({
    metadata: { hermes_api_url: hermes.url, hermes_api_key: '********', require_approval: true },
  });
  const token = (await run(`token alice ${tenant}`)).stdout.trim();
  const env = { A2A_GATEWAY_URL: gateway.url, A2A_GATEWAY_TOKEN: token, A2A_GATEWAY_PARTITION: 'a2a#acme' };
  const sent = await runCli(['send', '--agent', 'buyer'], { env, input: 'Buy chairs' });
  expect(sent).toMatchObject({ code: 3, stdout: '', stderr: expect.stringContaining('Buy chairs') });

  const [approve = '', task] = /tasks approve (\S+) \w+/.exec(sent.stderr) ?? [];
  expect((await run(`tasks list --approvals ${tenant}`)).stdout).toMatch(new RegExp(`${task}.*alice.*Buy chairs`));
  expect(await runCli(approve.split(' '), { env })).toMatchObject({ code: 5 });
  expect(await run(`tasks approve ${task} ${tenant}`)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(approve),
  });
  expect(await run(`${approve} --as dana --reason budgeted ${tenant}`)).toMatchObject({ code: 0 });
  expect(await run(`tasks watch ${task} ${tenant}`)).toMatchObject({ code: 0, stdout: 'Echo: Buy chairs\n' });
  expect((await run(`tasks get ${task} ${tenant}`)).stdout).toContain('approved by dana (budgeted)');
  await run(`agents remove buyer ${tenant}`);
  const { stdout: listed } = await run(`agents list ${tenant}`);
  expect(listed.match(/^\S+/gm)).toEqual(['ID', 'a2a-hermes-agent', 'demo']);
  expect(listed).toContain(`${gateway.url}/a2a/acme/agents/demo/.well-known/agent-card.json`);
});

test('a misspelt setting and a forgotten partition are pointed out', async () => {
  const added = await run('agents add typo --set hermes_url=x --set hermes_model=m --set version=2 -p a2a#typo');
  expect(added.stderr).toMatch(/^hermes ignores hermes_url;.* hermes_api_url,.*\n$/);
  const token = gateway.token({ partitions: ['a2a#typo'] });
  expect(await run(`tasks list --token ${token}`)).toMatchObject({
    code: 5,
    stderr: expect.stringContaining('--partition'),
  });
});

test("changes at once keep each other's settings, and removing a built-in agent says that it is back", async () => {
  const agent = 'a2a-hermes-agent -p a2a#edits';
  const results = await Promise.all(
    ['--require-approval', '--set a=1', '--set b=2'].map((flag) => run(`agents add ${agent} ${flag}`)),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect((await json('agents list -p a2a#edits')).agents[0].metadata).toEqual({
    require_approval: true,
    a: '1',
    b: '2',
  });
  expect((await run(`agents remove ${agent}`)).stderr).toMatch(/is now active.*need no approval/);
});

test('a key works until it is revoked, and a login gives a token', async () => {
  const { id, key } = await json('keys create billing --expires 1h');
  expect(await run(`send Hi --token ${key}`)).toMatchObject({ code: 0, stdout: 'Echo: Hi\n' });
  const rotated = (await run(`keys rotate ${id} --overlap 0`)).stdout.trim();
  expect(await run(`send Hi --token ${rotated}`)).toMatchObject({ code: 0 });
  expect((await run(`send Hi --token ${key}`)).stderr).toContain('was rotated');
  await run(`keys revoke ${id}`);
  expect(await run(`send Hi --token ${rotated}`)).toMatchObject({ code: 5 });
  expect(await run(`send Hi --token ${key}`)).toMatchObject({ code: 5 });
  const { stdout } = await run(`token admin --login --url ${gateway.url}`, 'correct horse\n');
  expect((await run(`keys list --token ${stdout.trim()}`)).stdout).toMatch(/billing +caller +revoked/);
});

test("an agent's text cannot drive the terminal, and --json keeps it exact", async () => {
  const answer = '\u001b[2J\u009b\u202e😀\rgone';
  hermes.on('hostile', answer.split(''));
  hermes.on('sneaky', [{ approval: 'rm -r data\r\u001b[Kls\u200b' }]);
  const [streamed, exact, paused] = await Promise.all([
    run('send hostile --stream'),
    run('send hostile --json'),
    run('send sneaky --json'),
  ]);
  expect(streamed.stdout).toMatch(/^\\u001b\[2J\\u009b\\u202e😀(\\r)?gone\n$/);
  expect(JSON.parse(exact.stdout).answer).toBe(answer);
  expect(exact.stdout).not.toMatch(/[\u009b\u202e]/);
  const { id } = JSON.parse(paused.stdout);
  expect((await run(`tasks get ${id}`)).stderr).toContain('Action: rm -r data\\r\\u001b[Kls\\u200b\n');
  expect(await json(`tasks cancel ${id}`)).toMatchObject({ status: 'canceled' });
});

test("an approval's tool call is shown, and so is who withdrew it", async () => {
  await run('agents add refunds --type refunder -p a2a#refunds');
  const { stderr } = await run('send Refund --agent refunds -p a2a#refunds');
  expect(stderr).toContain('Tool: refund\n  Arguments: {"order":"\\u202e21","cents":500}\n');
  const [, task] = /tasks approve (\S+)/.exec(stderr) ?? [];
  const { decisions } = await json(`tasks cancel ${task} --as dana -p a2a#refunds`);
  expect(decisions).toMatchObject([{ outcome: 'lapsed', withdrawn: true, by: 'dana' }]);
  expect((await run(`tasks get ${task} -p a2a#refunds`)).stdout).toMatch(/withdrawn by dana \(.+\): Refund 5.00/);
});

test('a task shows its parent and its child, and Hermes is sent the chain', async () => {
  const remote = { a2a_remote_url: gateway.agentUrl(), a2a_remote_token: gateway.token({ subject: 'robot' }) };
  await addAgent(gateway, 'front', { agent_type: 'a2a', ...remote });
  const { id, children } = await json('send Hi --agent front --as dana -p a2a#acme');
  const [{ taskId }] = children;
  expect((await run(`tasks get ${id} -p a2a#acme`)).stdout).toContain(`Child    ${taskId}\n`);
  const { stdout } = await run(`tasks get ${taskId} -p a2a#acme`);
  expect(stdout).toContain(`Parent   ${id} of front, depth 1, said to be for dana\n`);
  expect(new URLSearchParams(String(hermes.runs.at(-1)?.headers['x-delegation'])).getAll('task')).toEqual([id, taskId]);
});

test('a revised answer is shown again in a stream, and alone in a pipe', async () => {
  const gate = Promise.withResolvers<void>();
  hermes.on('revise', ['Draft', { wait: gate.promise }, { output: 'Final' }]);
  const streamed = spawnCli(['send', 'revise', '--stream'], { env: local() });
  await expect.poll(streamed.stdout).toBe('Draft');
  gate.resolve();
  expect([await streamed.exited, streamed.stdout()]).toEqual([0, 'Draft\nFinal\n']);
  expect((await run('send revise')).stdout).toBe('Final\n');
});

test('chat keeps the conversation, takes only a plain yes, and cancels at Ctrl-C', async () => {
  hermes.on('tidy', [{ approval: 'rm a' }, { approval: 'rm b' }, 'Tidied']);
  hermes.on('ramble', ['And so', { wait: 600_000 }]);
  const chat = spawnCli(['chat'], { env: local() });
  chat.child.stdin.write('tidy\nyes but not that\nn too risky\n');
  await expect.poll(chat.stderr).toContain('Action: rm b');
  chat.child.stdin.write('y\nramble\n');
  await expect.poll(chat.stdout).toContain('And so');
  chat.child.kill('SIGINT');
  await expect.poll(chat.stderr).toContain('The task was canceled');
  chat.child.stdin.end('still here\n');
  await chat.exited;
  expect(chat.stdout()).toMatch(/^\s*Tidied\nAnd so\nEcho: still here\n$/);
  expect(hermes.runsOf('tidy')[0]?.approvals.map(({ outcome }) => outcome)).toEqual(['deny', 'once']);
  expect(hermes.runsOf('ramble')[0]?.stops).toBeGreaterThan(0);
  expect(JSON.stringify(hermes.runsOf('still here')[0]?.body)).toContain('Tidied');
});

test('a yes that was written before the action was shown approves nothing', async () => {
  hermes.on('wipe', [{ approval: 'rm -r data' }, 'Wiped']);
  const [piped, unfinished] = [run('chat', 'wipe\ny\ny\n'), spawnCli(['chat'], { env: local() })];
  unfinished.child.stdin.write('wipe\ny');
  await expect.poll(unfinished.stderr).toContain('Action: rm -r data');
  unfinished.child.stdin.write('\ny\n');
  expect(await unfinished.exited).toBe(3);
  const { code, stderr } = await piped;
  expect([code, stderr]).toEqual([3, expect.stringContaining('nothing was approved')]);

  const [, task = '', approval = ''] = /tasks approve (\S+) (\w+)/.exec(stderr) ?? [];
  expect(await run(`send yes --task ${task}`)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('rm -r data'),
  });
  expect(await json(`tasks get ${task}`)).toMatchObject({ status: 'input-required', decisions: [] });
  expect(await run(`send approve ${approval} --task ${task}`)).toMatchObject({ code: 0 });
  expect(hermes.runsOf('wipe').filter(({ approvals }) => approvals[0]?.outcome === 'once')).toHaveLength(1);
});

test('send --file attaches files by name and type, and refuses what it cannot read', async () => {
  const remote = await startRemoteAgent();
  onTestFinished(remote.close);
  await addAgent(gateway, 'reader', { agent_type: 'a2a', a2a_remote_url: remote.url, a2a_remote_token: remote.token });
  const files = { 'a.CSV': 'é,1\n', 'main.py': 'pass', blob: Buffer.from([0, 255]) };
  const cwd = directoryWith({ ...files, empty: '', large: Buffer.alloc(30 * 2 ** 20) });
  const send = (line: string) => runCli(`send -a reader -p a2a#acme ${line}`.split(' '), { env: local(), cwd });
  const [sent, ...refused] = await Promise.all(
    ['-f a.CSV -f main.py --file ./blob --json', '-f missing', '-f empty', '-f large'].map(send),
  );
  expect(JSON.parse(sent!.stdout).messages[0].parts).toEqual(
    Object.entries(files).map(([filename, content], index) => ({
      ...{ type: 'file', filename, base64: Buffer.from(content).toString('base64') },
      mediaType: ['text/csv', 'text/plain', 'application/octet-stream'][index],
    })),
  );
  expect(refused).toMatchObject([
    { code: 2, stderr: expect.stringContaining('cannot read missing') },
    { code: 2, stderr: expect.stringContaining('is empty') },
    { code: 1, stderr: expect.stringContaining('HTTP 413') },
  ]);
});

test("an agent's question is answered with send --task, or in chat", async () => {
  const remote = await startRemoteAgent();
  onTestFinished(remote.close);
  await addAgent(gateway, 'painter', { agent_type: 'a2a', a2a_remote_url: remote.url, a2a_remote_token: remote.token });
  const asked = await run('send ask --agent painter -p a2a#acme');
  expect(asked).toMatchObject({ code: 3, stderr: expect.stringContaining('The agent asks: Which colour?') });
  const [, task] = /--task (\S+)/.exec(asked.stderr) ?? [];
  expect(await run(`send red --task ${task} -p a2a#acme`)).toMatchObject({
    code: 0,
    stdout: 'Hello from afar. Got red\n',
  });
  expect(await run('chat --agent painter -p a2a#acme', 'ask\nnext\nlarge\n')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Hello from afar\.\s+Got large\n$/),
    stderr: expect.stringMatching(/Which colour\?.*Which size\?/s),
  });
});

test('tasks list goes on past a page, and stops at --limit', async () => {
  await run('agents add buyer --type demo --require-approval -p a2a#many');
  const headers = { authorization: `Bearer ${gateway.token({ partitions: ['a2a#many'] })}` };
  const sends = Array.from({ length: 103 }, async (_, index) => {
    const body = JSON.stringify({ message: { messageId: `m${index}`, role: 'ROLE_USER', parts: [{ text: 'Buy' }] } });
    await (await fetch(`${gateway.agentUrl('buyer', 'many')}message:send`, { method: 'POST', headers, body })).text();
  });
  await Promise.all(sends);
  const [{ tasks, total }, { approvals }] = await Promise.all([
    json('tasks list --limit 102 -p a2a#many'),
    json('tasks list --approvals --limit 500 -p a2a#many'),
  ]);
  expect([tasks.length, new Set(tasks.map(({ id }) => id)).size, total]).toEqual([102, 102, 103]);
  expect(new Set(approvals.map(({ taskId }) => taskId)).size).toBe(103);
});

test.each([
  ['send broken', 1, 'Out of credit'],
  ['tasks list --status asleep', 2, 'Allowed choices'],
  ['tasks list --partition acme', 2, 'a2a#acme'],
  ['tasks list --url https://gateway.invalid', 2, 'needs a token'],
  ['tasks list --url DOWN', 4, 'No gateway answered'],
  ['send Hi --agent nobody', 6, 'demo'],
])('"%s" exits with %i', async (line, code, message) => {
  hermes.on('broken', [{ fail: 'Out of credit' }]);
  expect(await run(line.replace('DOWN', `http://127.0.0.1:${await freePort()}`))).toEqual({
    code,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('rules are saved, tried, and met by two people', async () => {
  const tenant = '--partition a2a#rules';
  const rules = '[{"when":"text.contains(\'chairs\')","then":"ask","approvers":2}]';
  await run(`agents add buyer --type demo --set-json approval_rules=${rules} ${tenant}`);
  expect((await run(`rules try buyer --text chairs ${tenant}`)).stdout).toBe('ask 2 people. Rule 1 matched.\n');
  const sent = await run(`send --agent buyer chairs ${tenant}`);
  expect(sent).toMatchObject({ code: 3, stderr: expect.stringContaining('It needs 2 approvers. So far: none.') });
  const [approve] = /tasks approve \S+ \w+/.exec(sent.stderr) ?? [];
  expect((await run(`${approve} --as maria ${tenant}`)).stdout).toMatch(/^Your approval is counted, and it needs more/);
  expect((await run(`${approve} --as omar ${tenant}`)).stdout).toMatch(/^Approved/);
});

test('secrets seal says what it needs, and then seals every partition once', async () => {
  expect((await run('secrets seal')).stderr).toContain('Set GATEWAY_ENCRYPTION_KEYS');
  const env = { ...hermesEnv(hermes), GATEWAY_DATA_DIR: await directoryWith({}) };
  const plain = await startGatewayProcess({ env });
  onTestFinished(() => plain.kill());
  const runAt = ({ port }: GatewayProcess, line: string) =>
    runCli(line.split(' '), { env: { ...local(), GATEWAY_PORT: String(port) } });
  for (const part of ['one', 'two'])
    await runAt(plain, `agents add buyer --set-env hermes_api_key=BACKEND_KEY -p a2a#${part}`);
  await plain.stop();

  const keyed = await startGatewayProcess({ env: { ...env, GATEWAY_ENCRYPTION_KEYS: 'ab'.repeat(32) } });
  onTestFinished(() => keyed.kill());
  expect((await runAt(keyed, 'secrets seal')).stdout).toMatch(/a2a#one: sealed 1 .*\na2a#two: sealed 1 /);
  expect((await runAt(keyed, 'secrets seal')).stdout).not.toMatch(/sealed [1-9]/);
  expect(await runAt(keyed, 'send Hi --agent buyer -p a2a#two')).toMatchObject({ stdout: 'Echo: Hi\n' });
});
