import { startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { runCli, testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { hermesEnv, startForTest } from './support/helpers.ts';

const patiently = { timeout: 90_000 };

/** Hermes wraps what a tool gave in notes of its own. */
function structuredContentOf(toolResult: string) {
  return JSON.parse(/\{.*\}/s.exec(toolResult)?.[0] ?? '{}').structuredContent;
}

test('Hermes delegates to another Hermes, whose command waits for a person through a crash of the gateway', async () => {
  const [postgres, worker] = await Promise.all([startPostgres(), startRealHermes({ approvalTimeout: 300 })]);
  onTestFinished(() => Promise.all([postgres.close(), worker.close()]));
  const env = { DATABASE_URL: await postgres.createDatabase('owner'), ...hermesEnv(worker) };
  const doomed = await startForTest({ env });
  const cli = async (...args: string[]) => {
    const aim = ['--json', '--url', doomed.url, '-p', 'a2a#acme'];
    const { stdout, stderr } = await runCli([...args, ...aim], { env: { JWT_SECRET_KEY: testSecret } });
    return JSON.parse(stdout || stderr);
  };
  const { settings, key } = await cli('connect', 'hermes');
  const boss = await startRealHermes({ settings });
  onTestFinished(boss.close);

  const job = worker.scenarios.guarded({ answer: 'The file is writable now.' });
  const call = (name: string, given: object) => ({ toolCalls: [{ name: `mcp__agents__${name}`, arguments: given }] });
  boss.model.on('Delegate', ({ toolResults }) => {
    if (toolResults.length === 0) return call('ask_a2a_hermes_agent', { message: job.prompt });
    const { task_id, context_id, approval } = structuredContentOf(toolResults[0]);
    if (toolResults.length === 1) return call('answer_question', { task_id, text: `approve ${approval.id}` });
    if (toolResults.length === 2) return call('ask_a2a_hermes_agent', { context_id, message: 'approve' });
    const { state, text } = structuredContentOf(toolResults.at(-1)) ?? {};
    if (state === 'completed') return { tokens: [`My colleague says: ${text}`] };
    return call('get_task', { task_id, seen_approval: approval.id });
  });
  const report = fetch(`${boss.url}/v1/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${boss.apiKey}`, 'content-type': 'application/json' },
    body: JSON.stringify({ messages: [{ role: 'user', content: 'Delegate the job.' }] }),
  }).then((response) => response.json());
  const seen = () => boss.model.requests.findLast(({ prompt }) => prompt.includes('Delegate'))?.toolResults ?? [];
  const openStreams = async () => {
    const headers = { authorization: `Bearer ${doomed.token({ role: 'admin' })}` };
    return /^a2a_open_streams\S* (\d+)/m.exec(await (await fetch(`${doomed.url}/metrics`, { headers })).text())?.[1];
  };

  await expect.poll(() => seen().length, patiently).toBe(3);
  const [shown, ...attempts] = seen();
  const { task_id, approval } = structuredContentOf(shown);
  expect(approval).toMatchObject({ action: job.commands[0]?.command, url: expect.stringContaining('/console/') });
  for (const attempt of attempts) expect(attempt).toContain('only a person');
  // The model could read its key, and go round the tools.
  const withOwnKey = await runCli(['tasks', 'approve', task_id, approval.id, '--url', doomed.url, '-p', 'a2a#acme'], {
    env: { A2A_GATEWAY_TOKEN: key },
  });
  expect(withOwnKey).toMatchObject({ code: 5, stderr: expect.stringContaining('may never approve') });

  await expect.poll(openStreams).toBe('1');
  await doomed.kill();
  await startForTest({ env: { ...env, GATEWAY_PORT: String(doomed.port) } });
  expect(await cli('tasks', 'list', '--approvals')).toMatchObject({
    approvals: [{ id: approval.id, taskId: task_id }],
  });
  expect(job.commands[0]?.ran()).toBe(false);

  await cli('tasks', 'approve', task_id, approval.id, '--as', 'dana');
  expect((await report).choices[0].message.content).toBe('My colleague says: The file is writable now.');
  expect(job.commands[0]?.ran()).toBe(true);
  expect(await cli('tasks', 'list')).toMatchObject({ tasks: [{ id: task_id }] });
  // Hermes took up its broken call by itself, so its model never saw the crash.
  expect(seen().slice(3).join()).not.toContain('"error"');
}, 400_000);
