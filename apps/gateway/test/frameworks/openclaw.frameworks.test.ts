import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execScript, startOpenClawModel } from '@a2a-gateway/testbed/openclaw/openclaw-model';
import { type RealOpenClaw, startOpenClaw } from '@a2a-gateway/testbed/openclaw/real-openclaw';
import { beforeAll, expect, test } from 'vitest';
import { startRestartable } from './restartable.ts';

const model = await startOpenClawModel();
model.on('never end', { tokens: ['Working', new Promise(() => {})] });
model.on('break down', { fail: { status: 400, message: 'the model refused' } });

let openclaw: RealOpenClaw;
let app: Awaited<ReturnType<typeof startRestartable>>;
beforeAll(async () => {
  openclaw = await startOpenClaw(model);
  app = await startRestartable({
    module_name: 'a2a_daemon_engine.handlers.a2a_openclaw_handler',
    class_name: 'OpenClawHandler',
    openclaw_api_url: openclaw.url,
    openclaw_api_key: openclaw.key,
  });
  return () => Promise.all([app.close(), openclaw.close(), model.close()]);
});

test('a second turn sees the first', async () => {
  const { contextId, state } = await app.client.send('The word is quince');
  expect(state).toBe('completed');
  await app.client.send('Which word?', { contextId });
  expect(JSON.stringify(model.requests.at(-1)!.body.messages)).toContain('The word is quince');
});

test.each([
  ['approve', true],
  ['deny', false],
])('after %s, whether the command ran is %s', async (word, ran) => {
  model.on(`create ${word}`, execScript(`touch ${word}.txt`));
  const paused = await app.client.send(`create ${word}`);
  expect(paused.approval).toMatchObject({ action: `touch ${word}.txt` });
  expect((await app.client.send(word, { taskId: paused.id })).state).toBe('completed');
  expect(existsSync(join(openclaw.workspace(), `${word}.txt`))).toBe(ran);
});

test('tokens stream, a cancel stops the model, and a failure gives its reason', async () => {
  const { seen } = app.client.stream('never end');
  await expect.poll(() => seen.answer).toBe('Working');
  await app.client.cancel(seen.id);
  await expect.poll(() => model.requests.at(-1)!.abandoned).toBe(true);
  expect(await app.client.send('break down')).toMatchObject({
    state: 'failed',
    message: expect.stringContaining('the model refused'),
  });
});

test('a takeover fails the task and says why', async () => {
  const { seen } = app.client.stream('never end');
  await expect.poll(() => seen.answer).toBe('Working');
  await app.crashAfterStoring(seen.id);
  expect((await app.client.reaches(seen.id, 'failed')).message).toContain('the openclaw handler cannot rejoin');
});
