import { once } from 'node:events';
import { runTurn } from '@a2a-gateway/handler/testing';
import { type FakeOpenClaw, startFakeOpenClaw } from '@a2a-gateway/testbed/openclaw/fake-openclaw';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { createOpenClawHandler } from '../src/index.ts';
import { parseConfig, startTurn } from './start-turn.ts';

let openclaw: FakeOpenClaw;
let operators: FakeOpenClaw['operators'];
let handler: ReturnType<typeof createOpenClawHandler>;
let config: Record<string, unknown>;

const start = (text: string, changes = {}, overrides = {}) =>
  startTurn(handler, { ...config, ...changes }, text, overrides);

beforeEach(async () => {
  openclaw = await startFakeOpenClaw();
  operators = openclaw.operators;
  handler = createOpenClawHandler();
  config = { openclaw_api_url: openclaw.url, openclaw_api_key: openclaw.key };
  openclaw.on('run ', async ({ prompt, exec, say }) => say(String(await exec(prompt.slice('run '.length)))));
  openclaw.on('never end', ({ signal }) => once(signal, 'abort'));
});

afterEach(async () => {
  await handler.close();
  await openclaw.close();
});

test('shows the command with all that decides its effect, and allows it once', async () => {
  const details = { host: 'node', nodeId: 'laptop', envKeys: ['CC'], warningText: 'Uses a pipe.' };
  openclaw.on('build', ({ exec }) => exec('make | tee log', details));
  const turn = await start('build');
  const pause = await turn.pause();
  const [{ id, expiresAtMs }] = operators.pending;
  expect(pause).toEqual({
    kind: 'approval',
    id,
    action: 'make | tee log',
    description:
      'OpenClaw asks to run a shell command.\nHost: node laptop\nDirectory: /workspace\nSets variables: CC\nUses a pipe.',
    expiresAt: expiresAtMs,
  });
  await turn.answer(pause, true);
  await turn.done;
  expect(operators.decisions).toEqual([{ id, decision: 'allow-once' }]);
  expect(turn.ofType('pause-lapsed')).toEqual([]);
});

test('shows parallel requests one at a time, and decides only the one shown', async () => {
  openclaw.on('both', async ({ exec, say }) => say(String(await Promise.all([exec('first'), exec('second')]))));
  const turn = await start('both');
  const first = await turn.pause();
  await expect(turn.answer(operators.pending[1], true)).rejects.toThrow('not applied');
  expect(turn.ofType('pause')).toHaveLength(1);
  await turn.answer(first, false);
  await turn.answer(await turn.pause(1), true);
  expect(await turn.done).toBe('false,true');
  expect(turn.ofType('pause').map(({ pause }) => pause.action)).toEqual(['first', 'second']);
});

test('gives each run its own approvals over one connection, which closes with the last run', async () => {
  const turns = await Promise.all(Array.from({ length: 20 }, (_, index) => start(`run ${index}`)));
  const pauses = await Promise.all(turns.map((turn) => turn.pause()));
  expect(pauses.map(({ action }) => action)).toEqual(turns.map((_, index) => String(index)));
  await expect(turns[0].answer(pauses[1], true)).rejects.toThrow('not applied');
  await Promise.all(turns.map((turn, index) => turn.answer(pauses[index], index % 2 === 0)));
  expect(await Promise.all(turns.map(({ done }) => done))).toEqual(turns.map((_, index) => String(index % 2 === 0)));
  expect(operators.devices).toHaveLength(1);
  await expect.poll(() => operators.connections).toBe(0);
});

test('lapses a pause that was decided elsewhere, and delivers no late answer', async () => {
  openclaw.on('linger', ({ exec, signal }) => exec('ls').then(() => once(signal, 'abort')));
  const turn = await start('linger');
  const pause = await turn.pause();
  operators.decide(pause.id, 'deny');
  await expect.poll(() => turn.ofType('pause-lapsed')).toEqual([{ type: 'pause-lapsed', pauseId: pause.id }]);
  await turn.answer(pause, false);
  await expect(turn.answer(pause, true)).rejects.toThrow('not applied');
  expect(operators.decisions).toEqual([]);
});

test('says so when another decision got there first', async () => {
  const turn = await start('run ls');
  const pause = await turn.pause();
  operators.decide(pause.id, 'deny');
  await expect(turn.answer(pause, true)).rejects.toThrow('not applied');
  expect(await turn.done).toBe('false');
});

test('lapses a pause that its run leaves behind', async () => {
  const giveUp = Promise.withResolvers<void>();
  openclaw.on('give up', ({ exec }) => Promise.race([exec('ls'), giveUp.promise]));
  const turn = await start('give up');
  const { id } = await turn.pause();
  giveUp.resolve();
  await turn.done;
  expect(turn.ofType('pause-lapsed')).toEqual([{ type: 'pause-lapsed', pauseId: id }]);
});

test('counts silence again only after the answer', async () => {
  openclaw.on('then stall', ({ exec, signal }) => exec('ls').then(() => once(signal, 'abort')));
  const turn = await start('then stall', { openclaw_timeout: 0.5 });
  const pause = await turn.pause();
  // A later run with the same limit times out while this one waits.
  await expect((await start('never end', { openclaw_timeout: 0.5 })).done).rejects.toThrow('sent nothing');
  await turn.answer(pause, true);
  await expect(turn.done).rejects.toThrow('sent nothing');
});

test('catches up on what happened while the WebSocket was down', async () => {
  openclaw.on('in turn', async ({ exec, say }) => say(String([await exec('first'), await exec('second')])));
  const turn = await start('in turn');
  const pause = await turn.pause();
  operators.muted = true;
  operators.decide(pause.id, 'deny');
  await expect.poll(() => operators.pending).toHaveLength(1);
  operators.muted = false;
  operators.disconnect();
  await turn.answer(await turn.pause(1), true);
  expect(await turn.done).toBe('false,true');
  expect(turn.ofType('pause-lapsed')).toEqual([{ type: 'pause-lapsed', pauseId: pause.id }]);
});

test('holds an answer until the WebSocket is back', async () => {
  const turn = await start('run ls');
  const pause = await turn.pause();
  operators.disconnect();
  await expect.poll(() => operators.connections).toBe(0);
  await turn.answer(pause, true);
  expect(await turn.done).toBe('true');
  expect(operators.decisions).toHaveLength(1);
});

test('denies the commands of a chat, but not those of a task in the same conversation', async () => {
  const chatMayAsk = Promise.withResolvers<void>();
  openclaw.on('queued', async ({ exec, say }) => say(String(await chatMayAsk.promise.then(() => exec('pwd')))));
  const chat = await start('queued', {}, { mode: 'chat' });
  await expect.poll(() => openclaw.runs).toHaveLength(1);
  const task = await start('run ls', {}, { conversationKey: chat.turn.conversationKey });
  const pause = await task.pause();
  chatMayAsk.resolve();
  expect(await chat.done).toBe('false');
  await task.answer(pause, true);
  expect(await task.done).toBe('true');
});

test('an unpaired gateway runs with a note, or refuses to when approvals are required', async () => {
  operators.requirePairing = true;
  const required = { ...config, openclaw_approvals: 'required' };
  const refusal = { code: 'unauthorized', message: expect.stringContaining('openclaw devices approve') };
  expect((await runTurn(handler, { config: required, message: 'run ls' })).error).toMatchObject(refusal);
  await expect(handler.health(await parseConfig(handler, required))).rejects.toMatchObject(refusal);
  expect(openclaw.runs).toEqual([]);

  await handler.health(await parseConfig(handler, config));
  const { text, events } = await runTurn(handler, { config, message: 'run ls' });
  expect(text).toBe('false');
  expect(events[0].progress).toEqual({ kind: 'note', detail: refusal.message });
});

test('pairing takes effect while an unpaired run is still going', async () => {
  operators.requirePairing = true;
  await start('never end');
  await expect.poll(() => openclaw.runs).toHaveLength(1);
  operators.requirePairing = false;
  expect((await runTurn(handler, { config, message: 'run ls', replies: [{ approved: true }] })).text).toBe('true');
});

test('every instance with the same key is the same device', async () => {
  for (const key of [openclaw.key, openclaw.key, 'another-key']) {
    await runTurn(createOpenClawHandler, { config: { ...config, openclaw_api_key: key }, message: 'Hi' });
  }
  const [first, second, other] = operators.devices;
  expect(second).toBe(first);
  expect(other).not.toBe(first);
});

test('opens no WebSocket when approvals are off', async () => {
  expect(await (await start('run ls', { openclaw_approvals: 'off' })).done).toBe('false');
  expect(operators.devices).toEqual([]);
});

test('closing the handler ends a paused run and its connections', async () => {
  const turn = await start('run ls');
  await turn.pause();
  await handler.close();
  await expect(turn.done).rejects.toThrow();
  await expect.poll(() => [operators.connections, operators.pending]).toEqual([0, []]);
});
