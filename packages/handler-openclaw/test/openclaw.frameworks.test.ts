import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { execScript, startOpenClawModel } from '@a2a-gateway/testbed/openclaw/openclaw-model';
import { type RealOpenClaw, startOpenClaw } from '@a2a-gateway/testbed/openclaw/real-openclaw';
import { startRemoteProxy } from '@a2a-gateway/testbed/openclaw/remote-proxy';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createOpenClawHandler } from '../src/index.ts';
import { parseConfig, startTurn } from './start-turn.ts';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNgYPgPAAEDAQAIicLsAAAAAElFTkSuQmCC';
const forever = new Promise(() => {});
const unstreamed = { mode: 'chat', config: { openclaw_approvals: 'off' } };
const handler = createOpenClawHandler();
const model = await startOpenClawModel();
let openclaw: RealOpenClaw;
let config: Record<string, unknown>;

const run = (message, { config: changes = {}, ...options } = {}) =>
  runTurn(handler, { config: { ...config, ...changes }, message, timeoutMs: 120_000, ...options });
const lastRequest = () => model.requests.at(-1)!;
const lastMessages = () => JSON.stringify(lastRequest().body.messages);
const made = (file: string, agent = 'main') => existsSync(join(openclaw.workspace(agent), file));

/** Scripts a prompt whose command creates `file`, and returns the prompt. */
function touch(file: string): string {
  model.on(`create ${file}`, execScript(`touch ${file}`));
  return `create ${file}`;
}

model.on('greet me', { tokens: ['Hello', ' there'] });
model.on('break down', { fail: { status: 400, message: 'the model refused' } });
model.on('never end', { tokens: ['Working', forever] });

afterAll(async () => {
  await handler.close();
  await model.close();
});

describe('OpenClaw with two agents', () => {
  beforeAll(async () => {
    openclaw = await startOpenClaw(model, { agents: ['main', 'second'] });
    config = { openclaw_api_url: openclaw.url, openclaw_api_key: openclaw.key, openclaw_agent_id: 'main' };
    await mkdir(join(openclaw.workspace(), 'skills/audit'), { recursive: true });
    await writeFile(
      join(openclaw.workspace(), 'skills/audit/SKILL.md'),
      '---\nname: audit\ndescription: Audits the books.\n---\nCount everything twice.\n',
    );
  });
  afterAll(() => openclaw?.close());

  test('streams a token while the model is still writing', async () => {
    const rest = Promise.withResolvers<void>();
    model.on('take your time', { tokens: ['First', rest.promise, ' second'] });
    const turn = await startTurn(handler, config, 'take your time');
    await expect.poll(turn.text, { timeout: 120_000 }).toBe('First');
    rest.resolve();
    expect(await turn.done).toBe('First second');
    expect(turn.ofType('usage')).toEqual([{ type: 'usage', usage: { inputTokens: 11, outputTokens: 7 } }]);
  });

  test('answers a chat in one piece, under the system prompt', async () => {
    const { state, events } = await run('greet me', { ...unstreamed, systemPrompt: 'Speak like a harbour pilot.' });
    expect(state).toBe('completed');
    expect(events.filter(({ type }) => type === 'text')).toEqual([{ type: 'text', text: 'Hello there' }]);
    expect(JSON.stringify(lastRequest().body.messages[0])).toContain('Speak like a harbour pilot.');
  });

  test('remembers a conversation, and only that one', async () => {
    const { conversationKey } = await run('The word is quince');
    await run('Which word?', { conversationKey, ...unstreamed });
    expect(lastMessages()).toContain('The word is quince');
    await run('Which word?');
    expect(lastMessages()).not.toContain('quince');
  });

  test.each(['model', 'header'])('runs as the agent selected by %s', async (selector) => {
    const file = `by-${selector}.txt`;
    const changes = { openclaw_agent_id: 'Second', openclaw_agent_selector: selector };
    await run(touch(file), { config: changes, replies: [{ approved: true }] });
    expect([made(file, 'second'), made(file, 'main')]).toEqual([true, false]);
  });

  test('runs a command only once it is approved', async () => {
    const turn = await startTurn(handler, config, touch('approved.txt'));
    const pause = await turn.pause();
    expect(pause).toMatchObject({ kind: 'approval', action: 'touch approved.txt' });
    expect(pause.description).toContain(openclaw.workspace());
    expect(made('approved.txt')).toBe(false);
    await turn.answer(pause, true);
    await turn.done;
    expect(made('approved.txt')).toBe(true);
    expect(turn.ofType('pause-lapsed')).toEqual([]);
  });

  test('asks again for a command that was approved before', async () => {
    const message = touch('twice.txt');
    await run(message, { replies: [{ approved: true }] });
    expect((await run(message)).state).toBe('input-required');
  });

  test('does not run a denied command', async () => {
    const { state, text } = await run(touch('denied.txt'), { replies: [{ approved: false }] });
    expect(state).toBe('completed');
    expect(text).toContain('user-denied');
    expect(made('denied.txt')).toBe(false);
  });

  test('denies a command in a chat', async () => {
    const { text, pauses } = await run(touch('chat.txt'), { mode: 'chat' });
    expect(text).toContain('user-denied');
    expect([pauses, made('chat.txt')]).toEqual([[], false]);
  });

  test('lapses a pause that another operator decides', async () => {
    const turn = await startTurn(handler, config, touch('elsewhere.txt'));
    const { id } = await turn.pause();
    await openclaw.cli('approvals', 'resolve', id, 'deny');
    await turn.done;
    expect(turn.ofType('pause-lapsed')).toEqual([{ type: 'pause-lapsed', pauseId: id }]);
    expect(made('elsewhere.txt')).toBe(false);
  });

  test('stops the model when canceled', async () => {
    await run('never end', { cancelWhen: (_event, text) => text === 'Working' });
    await expect.poll(() => lastRequest().abandoned).toBe(true);
  });

  test('frees the conversation, and runs nothing, when canceled during a pause', async () => {
    const { conversationKey } = await run(touch('canceled.txt'), { cancelWhen: ({ type }) => type === 'pause' });
    expect((await run('greet me', { conversationKey })).text).toBe('Hello there');
    expect(made('canceled.txt')).toBe(false);
  });

  test.each([{ mode: 'task' }, unstreamed])('fails a $mode with the reason', async (options) => {
    const { state, error } = await run('break down', options);
    expect(state).toBe('failed');
    expect(error.message).toContain('the model refused');
  });

  test('passes an image and a file to the model', async () => {
    const { state } = await run([
      { type: 'file', mediaType: 'image/png', filename: 'dot.png', base64: pixel },
      { type: 'file', mediaType: 'text/csv', filename: 'stock.csv', base64: btoa('item,count\nmedlar,3') },
    ]);
    expect(state).toBe('completed');
    for (const sent of ['data:image/', 'stock.csv', 'medlar,3']) expect(lastMessages()).toContain(sent);
  });

  test.each([
    ['over its limit', () => ({ base64: Buffer.alloc(5 * 2 ** 20 + 1, 'a').toString('base64') })],
    ['that it may not fetch', () => ({ url: `${model.url}/models`, filename: 'models.txt' })],
  ])('rejects a file %s', async (_name, source) => {
    const { state, error } = await run([{ type: 'file', mediaType: 'text/plain', ...source() }]);
    expect([state, error.message]).toEqual(['rejected', expect.stringContaining('refused an attachment')]);
  });

  test('keeps a slash command as text', async () => {
    const invoked = 'explicitly referenced skills';
    // Sent directly, the same text invokes the skill.
    await fetch(`${openclaw.url}/v1/responses`, {
      method: 'POST',
      headers: { authorization: `Bearer ${openclaw.key}`, 'content-type': 'application/json' },
      body: JSON.stringify({ model: 'openclaw/main', input: '/audit now' }),
    }).then((response) => response.text());
    expect(lastRequest().prompt).toContain(invoked);

    for (const message of ['/audit now', ' \n/skill audit', '/status', '/reset', 'Hi /status /think high']) {
      expect((await run(message)).text).toBe('OK');
      expect(lastRequest().prompt).toContain(message.trim());
      expect(lastRequest().prompt).not.toContain(invoked);
    }
  });

  test('pairs once from another machine, and keeps a pause across a lost WebSocket', async () => {
    const proxy = await startRemoteProxy(openclaw.url);
    onTestFinished(() => proxy.close());
    const remote = { ...config, openclaw_api_url: proxy.url, openclaw_approvals: 'required' };
    await expect(handler.health(await parseConfig(handler, remote))).rejects.toThrow('openclaw devices approve');
    const unpaired = await run(touch('unpaired.txt'), { config: { ...remote, openclaw_approvals: 'auto' } });
    expect([unpaired.state, unpaired.pauses, made('unpaired.txt')]).toEqual(['completed', [], false]);

    const { pending } = JSON.parse(await openclaw.cli('devices', 'list', '--json'));
    expect(pending).toMatchObject([{ displayName: 'a2a-gateway' }]);
    await openclaw.cli('devices', 'approve', pending[0].requestId);

    const replica = createOpenClawHandler();
    onTestFinished(() => replica.close());
    const turn = await startTurn(replica, remote, touch('paired.txt'));
    const pause = await turn.pause();
    proxy.cutWebSockets();
    await expect.poll(proxy.webSockets).toBe(0);
    await expect.poll(proxy.webSockets).toBe(1);
    await turn.answer(pause, true);
    await turn.done;
    expect([made('paired.txt'), turn.ofType('pause-lapsed')]).toEqual([true, []]);
  });

  test('passes the contract', async () => {
    await checkHandler(createOpenClawHandler, {
      config,
      scenarios: [
        { message: 'greet me', expect: { text: 'Hello there' } },
        { message: touch('contract.txt'), replies: [{ approved: true }], expect: { text: /^Result/ } },
        {
          message: 'greet me',
          config: { openclaw_agent_id: '' },
          expect: { state: 'failed', error: 'several agents' },
        },
      ],
      refusedConfigs: [{ openclaw_api_key: 'not-the-key' }, { openclaw_agent_id: 'nobody' }, { openclaw_agent_id: '' }],
    });
  });
});

describe('OpenClaw with a password, one agent and no agent id', () => {
  beforeAll(async () => {
    openclaw = await startOpenClaw(model, { agents: ['only'], auth: 'password' });
    config = { openclaw_api_url: openclaw.url, openclaw_api_key: openclaw.key };
  });
  afterAll(() => openclaw?.close());

  test('keeps a conversation with that agent, approvals included', async () => {
    await handler.health(await parseConfig(handler, config));
    const { conversationKey } = await run(touch('first.txt'), { replies: [{ approved: true }] });
    const chat = await run(touch('later.txt'), { conversationKey, mode: 'chat' });
    expect(chat.text).toContain('user-denied');
    expect(lastMessages()).toContain('create first.txt');
    expect([made('first.txt', 'only'), made('later.txt', 'only')]).toEqual([true, false]);
  });
});
