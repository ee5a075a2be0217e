import type { Part } from '@a2a-gateway/handler';
import { checkHandler, type RunOptions, runTurn } from '@a2a-gateway/handler/testing';
import { type FakeHermesOptions, type Script, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createHermesHandler, type HermesConfig } from '../src/index.ts';
import { drive, newHandler, settingsOf } from './drive.ts';

const never = new Promise(() => {});
const awkward = ['😀', ' שלום', '\0', '\ud83d', '\n\ndata: x\n\n'];
const image = { type: 'file', mediaType: 'image/png', base64: 'AAAA' } as const;

async function start(script?: Script, options?: FakeHermesOptions) {
  const hermes = await startFakeHermes({ script, splitSeed: 1, ...options });
  onTestFinished(() => hermes.close());
  const send = (run: Partial<RunOptions> = {}) =>
    runTurn(createHermesHandler, { message: 'Hi', ...run, config: { ...settingsOf(hermes), ...run.config } });
  return { hermes, send };
}

test('keeps the handler contract', async () => {
  const { hermes } = await start([{ tokens: ['One', ' two', ' three'], everyMs: 5 }]);
  hermes.on('guarded', [{ approval: 'rm notes.txt' }, 'Done']);
  hermes.on('failing', [{ fail: 'No model' }]);
  hermes.on('endless', ['Working', { wait: never }]);
  await checkHandler(createHermesHandler, {
    config: settingsOf(hermes),
    scenarios: [
      { message: 'Count', expect: { text: 'One two three' } },
      { message: 'Count', mode: 'chat', takeover: false, expect: { text: 'One two three' } },
      { message: 'guarded', replies: [{ approved: true }], expect: { text: 'Done' } },
      { message: 'guarded', replies: [{ approved: false }], expect: { text: 'Done' } },
      { message: 'failing', expect: { state: 'failed', error: 'No model' } },
    ],
    endless: { message: 'endless', stopped: () => hermes.runsOf('endless')[0]?.status === 'cancelled' },
    refusedConfigs: [{ hermes_api_key: 'a-wrong-key' }, { hermes_api_url: `${hermes.url}/wrong` }],
  });
});

describe.each(['task', 'chat'] as const)('in %s mode', (mode) => {
  test.each([1, 2, 3])('text arrives intact however the stream is split (seed %i)', async (splitSeed) => {
    const { send } = await start(awkward, { splitSeed });
    const result = await send({ mode });
    expect(result).toMatchObject({
      state: 'completed',
      text: awkward.join(''),
      usage: { inputTokens: 11, outputTokens: 7 },
    });
    expect(result.events.map(({ type }) => type)).not.toContain('replace-text');
  });

  test('a tool is progress, and not part of the answer', async () => {
    const { send } = await start([{ tool: 'search', preview: 'cats' }, 'Found']);
    const { events, text } = await send({ mode });
    expect(text).toBe('Found');
    expect(events.flatMap((event) => (event.type === 'progress' ? [event.progress] : [])).slice(0, 2)).toEqual([
      { kind: 'tool', tool: 'search', status: 'started', detail: 'cats' },
      { kind: 'tool', tool: 'search', status: 'completed' },
    ]);
    expect(JSON.stringify(events).match(/Found/g)).toHaveLength(1);
  });

  test('a failure gives its reason, without the key', async () => {
    const { send } = await start([{ fail: 'Bad key-of-this-test' }], { apiKey: 'key-of-this-test' });
    expect(await send({ mode })).toMatchObject({ state: 'failed', error: { message: 'Hermes failed: Bad [key]' } });
  });

  test('a full Hermes is busy, and nothing starts', async () => {
    const { hermes, send } = await start(undefined, { maxConcurrentRuns: 0 });
    expect(await send({ mode })).toMatchObject({ state: 'submitted', events: [], error: { retryAfterMs: 1000 } });
    expect(hermes.refusals).toBe(1);
  });

  test('a Hermes that is stopping, or has stopped, started nothing', async () => {
    const { hermes, send } = await start();
    hermes.draining = true;
    expect((await send({ mode })).error).toMatchObject({ notStarted: true, retryAfterMs: 1000 });
    await hermes.close();
    expect((await send({ mode })).error).toMatchObject({ notStarted: true, retryAfterMs: undefined });
  });

  test('text files reach the model as named text, also in later turns', async () => {
    const { hermes, send } = await start();
    const file = (filename, text) => ({ type: 'file', mediaType: 'text/markdown', filename, base64: btoa(text) });
    const earlier = [
      file('large.md', 'x'.repeat(150_000)),
      file('binary.md', '\0'),
      file('kept.md', 'y'.repeat(60_000)),
    ];
    await send({
      mode,
      message: [file('new.md', '# Hi')],
      history: earlier.map((part) => ({ role: 'user', parts: [part] })),
    });
    const [{ prompt, body }] = hermes.runs;
    expect(prompt).toBe('[File "new.md" (text/markdown)]\n# Hi\n[End of file "new.md"]');
    expect(
      (body.conversation_history ?? body.messages.slice(1, -1)).map(({ content }) => content.slice(0, 34)),
    ).toEqual(['[attached: large.md]', '[attached: binary.md]', '[File "kept.md" (text/markdown)]\ny']);
  });

  test('silence fails the task and ends the run', async () => {
    const { hermes, send } = await start([{ wait: never }]);
    expect((await send({ mode, config: { hermes_timeout: '0.1' } })).error?.message).toMatch('raise hermes_timeout');
    await expect.poll(() => hermes.runs[0]?.status).toBe('cancelled');
  });

  test.each<[string, Part]>([
    ['empty', { type: 'text', text: ' ' }],
    ['http', { type: 'file', mediaType: 'image/png', url: 'pictures/cat.png' }],
    ['Send its bytes', { type: 'file', mediaType: 'text/csv', url: 'https://example.com/a.csv' }],
    ['too large', { ...image, base64: 'A'.repeat(10_000_000) }],
  ])('a message that Hermes cannot take is rejected (%s)', async (reason, part) => {
    const { hermes, send } = await start();
    expect(await send({ mode, message: [part] })).toMatchObject({
      state: 'rejected',
      error: { message: expect.stringContaining(reason) },
    });
    expect(hermes.runs).toEqual([]);
  });
});

describe('the request', () => {
  const conversation: Partial<RunOptions> = {
    message: [{ type: 'text', text: 'Look' }, { type: 'data', data: { n: 1 } }, image],
    history: [
      { role: 'user', parts: [{ type: 'text', text: 'Hi' }, image] },
      { role: 'agent', parts: [{ type: 'text', text: 'Hello' }] },
    ],
    systemPrompt: 'Be brief',
    conversationKey: 'abc123',
    config: { hermes_model: 'fast' },
  };
  const history = [
    { role: 'user', content: 'Hi\n[attached: image/png]' },
    { role: 'assistant', content: 'Hello' },
  ];
  const content = [
    { type: 'text', text: 'Look\n{"n":1}' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
  ];

  test('of a run holds the parts, the history and the system prompt', async () => {
    const { hermes, send } = await start();
    await send(conversation);
    expect(hermes.runs[0]?.headers['x-hermes-session-key']).toBe('abc123');
    expect(hermes.runs[0]?.body).toEqual({
      input: [{ role: 'user', content }],
      conversation_history: history,
      instructions: 'Be brief',
      session_id: 'abc123',
      model: 'fast',
    });
  });

  test('of a chat holds them too, and is unique to the conversation', async () => {
    const { hermes, send } = await start();
    await send({ ...conversation, mode: 'chat' });
    expect(hermes.runs[0]?.body.messages).toEqual([
      { role: 'system', content: 'Be brief' },
      { role: 'system', content: 'Conversation id: abc123' },
      ...history,
      { role: 'user', content },
    ]);
  });

  test('of a chat is rejected at the length where Hermes would cut it', async () => {
    const { send } = await start(['OK']);
    expect((await send({ mode: 'chat', message: '😀'.repeat(65_536) })).state).toBe('completed');
    expect((await send({ mode: 'chat', message: 'x'.repeat(65_537) })).state).toBe('rejected');
  });
});

describe('a run', () => {
  test.each<[string, Script, string]>([
    ['rewritten output', ['Draft', { output: 'Final' }], 'Final'],
    ['longer output', ['One', { output: 'One two' }], 'One two'],
    ['no deltas', [{ output: 'Whole' }], 'Whole'],
    ['no output', ['Partial', { output: null }], 'Partial'],
    ['remarks before a tool', ['Let me look.', { tool: 'search' }, 'Found'], 'Found'],
    ['a dropped stream', ['One', { cut: true }, { wait: 80 }, ' two'], 'One two'],
  ])('with %s has one answer', async (_, script, text) => {
    const { hermes, send } = await start(script);
    expect(await send()).toMatchObject({ state: 'completed', text });
    expect(hermes.runs).toHaveLength(1);
  });

  test('sends tokens that arrive together as one event', async () => {
    const { send } = await start(['a', 'b', 'c'], { splitSeed: undefined });
    expect((await send()).events.filter(({ type }) => type === 'text')).toEqual([{ type: 'text', text: 'abc' }]);
  });

  test('may use the other spellings, and events that nobody knows', async () => {
    const { send } = await start([
      { event: 'run.created' },
      { event: 'tool.call', name: 'search' },
      { event: 'tool.result', name: 'search' },
      { event: 'something.new', delta: 'No' },
      { event: 'message.delta', delta: 7 },
    ]);
    expect((await send()).events.slice(1)).toMatchObject([
      { progress: { tool: 'search', status: 'started' } },
      { progress: { tool: 'search', status: 'completed' } },
      { type: 'usage' },
    ]);
  });

  test('of Hermes 0.19 is never asked for twice, and cannot be fully resumed', async () => {
    const { hermes, send } = await start();
    expect((await send({ crashOnStart: true })).state).toBe('failed');
    hermes.repliesToLose = 1;
    expect((await send()).error).toMatchObject({ code: 'unreachable', notStarted: false });
    expect(hermes.runs.map(({ body }) => [body.model, body.conversation_history])).toEqual(
      Array(2).fill([undefined, []]),
    );
    expect(newHandler().resumesFully((await send()).events.findLast((event) => event.checkpoint).checkpoint)).toBe(
      false,
    );
  });

  test('is left running when the gateway stops following it', async () => {
    const { hermes } = await start(['Working', { wait: never }]);
    const run = drive(hermes, 'Hi');
    await expect.poll(() => run.events.at(-1)?.type).toBe('text');
    await run.crash();
    expect(hermes.runs).toMatchObject([{ status: 'running', stops: 0 }]);
  });

  test.each([
    ['restart', 300, 'no longer knows this run'],
    ['close', 1, 'hermes_api_url'],
  ] as const)('fails with the reason after a %s of Hermes', async (action, hermes_timeout, reason) => {
    const { hermes } = await start(['Working', { wait: never }]);
    const run = drive(hermes, 'Hi', { hermes_timeout });
    await expect.poll(() => run.events.at(-1)?.type).toBe('text');
    await hermes[action]();
    expect((await run.ended)?.message).toMatch(reason);
  });

  test('that is polled and stuck fails, and is stopped', async () => {
    const { hermes, send } = await start([{ cut: true }, { wait: never }]);
    expect((await send({ config: { hermes_timeout: 0.3 } })).error?.message).toMatch('showed no progress');
    expect(hermes.runs[0].stops).toBeGreaterThan(0);
  });

  test('that someone stops in Hermes is canceled', async () => {
    const { send } = await start([{ event: 'run.cancelled' }]);
    expect((await send()).state).toBe('canceled');
  });
});

test('a chat ends when the gateway stops following it', async () => {
  const { hermes } = await start(['Working', { wait: never }]);
  const chat = drive(hermes, 'Hi', { mode: 'chat' });
  await expect.poll(() => chat.events.at(-1)?.type).toBe('text');
  await chat.crash();
  await expect.poll(() => hermes.runs[0]?.status).toBe('cancelled');
});

test('a chat that is cut off fails instead of passing as complete', async () => {
  const { send } = await start(['Half', { cut: true }, { wait: never }]);
  expect((await send({ mode: 'chat' })).state).toBe('failed');
});

test('health tells a wrong address from a wrong key', async () => {
  const { hermes } = await start();
  const check = (settings: object) => newHandler().health({ ...settingsOf(hermes), ...settings } as HermesConfig);
  const wrongKey = { code: 'unauthorized', message: expect.stringContaining('hermes_api_key') };
  const wrongUrl = { code: 'unreachable', message: expect.stringContaining('hermes_api_url') };

  await expect(check({ hermes_api_url: `${hermes.url}/v1/` })).resolves.toBeUndefined();
  await expect(check({ hermes_api_key: 'wrong' })).rejects.toMatchObject(wrongKey);
  await expect(check({ hermes_api_key: undefined })).rejects.toMatchObject(wrongKey);
  await expect(check({ hermes_api_url: `${hermes.url}/wrong` })).rejects.toMatchObject(wrongUrl);
  await hermes.close();
  await expect(check({})).rejects.toMatchObject(wrongUrl);
});
