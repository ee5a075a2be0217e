import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { createA2AHandler } from '@a2a-gateway/handler-a2a';
import { startRemoteAgent } from '@a2a-gateway/testbed/remote-a2a/remote-agent';
import { afterAll, describe, expect, test } from 'vitest';

const hello = 'Hello from afar.';

describe.each([
  { version: '1.0', binding: 'JSONRPC', streaming: true },
  { version: '1.0', binding: 'JSONRPC', streaming: false },
  { version: '1.0', binding: 'HTTP+JSON', streaming: true },
  { version: '0.3', binding: 'JSONRPC', streaming: true },
  { version: '0.3', binding: 'JSONRPC', streaming: false },
])('A2A $version over $binding, streaming $streaming', async (options) => {
  const remote = await startRemoteAgent(options);
  afterAll(() => remote.close());
  const { agent } = remote;
  const config = { a2a_remote_url: remote.url, a2a_remote_token: remote.token };
  const run = (message, more) => runTurn(createA2AHandler, { config, message, ...more });
  const observe = (watch) => ({ cancelWhen: (event, text) => void watch(event, text) });

  test('keeps the contract', () =>
    checkHandler(createA2AHandler, {
      config,
      scenarios: [
        { message: 'hi', expect: { text: hello } },
        { message: 'status only', expect: { text: 'Said in the status' } },
        { message: 'ask', replies: ['blue'], expect: { text: `${hello} Got blue` } },
        { message: 'fail', expect: { state: 'failed', error: 'The remote agent failed: scripted failure' } },
        { message: 'reject', expect: { state: 'rejected', error: 'not my job' } },
      ],
      endless: { message: 'endless', stopped: () => agent.endless.size === 0 },
      refusedConfigs: [{ a2a_remote_token: 'not-the-token' }, { a2a_remote_url: `${remote.url}/nobody` }],
    }));

  test('text arrives before the task ends', async () => {
    const result = await run(
      'hold',
      observe((_event, text) => text === 'Hello from' && agent.release()),
    );
    expect(result).toMatchObject({ state: 'completed', text: hello });
  });

  test('a broken connection loses and repeats nothing', async () => {
    const breakOnce = (event, text) => {
      if (event.type !== 'text' || text !== 'Hello from') return;
      remote.dropConnections();
      agent.release();
    };
    const before = agent.received.length;
    expect(await run('hold', observe(breakOnce))).toMatchObject({ state: 'completed', text: hello });
    expect(agent.received.length - before).toBe(1);
  });

  test('a takeover follows a task that is still going', async () => {
    const result = await run('hold', {
      takeOverWhen: (_event, text) => text === 'Hello from',
      ...observe((event) => event.type === 'replace-text' && agent.release()),
    });
    expect(result).toMatchObject({ state: 'completed', text: hello });
  });

  test('a reply with no task is the answer', async () => {
    expect(await run('direct')).toMatchObject({
      state: 'completed',
      text: 'Direct reply',
      artifacts: [{ parts: [{ type: 'data', data: { n: 1 } }] }],
    });
  });

  test('data and files go out, and come back as artifacts', async () => {
    const parts = [
      { type: 'data', data: { sku: 'bolt' } },
      { type: 'file', mediaType: 'image/png', filename: 'a.png', base64: 'AP8=' },
      { type: 'file', mediaType: 'application/pdf', filename: 'b.pdf', url: 'https://example.com/b.pdf' },
    ];
    const { text, artifacts } = await run([...parts, { type: 'text', text: 'mirror' }]);
    expect(text).toBe(hello);
    expect(artifacts).toEqual([
      { id: 'remote-mirror', name: 'Mirror', parts },
      { id: 'remote-notes', parts: [{ type: 'text', text: 'one, two' }] },
    ]);
  });

  test.each([{ approved: true }, { approved: false, reason: 'Too dear' }])('an approval gets %j', async (decision) => {
    const { pauses, text } = await run('buy', { replies: [decision] });
    expect(pauses).toEqual([
      { kind: 'approval', id: 'k7', description: 'It costs money', action: 'buy 7 bolts', expiresAt: Date.UTC(2099) },
    ]);
    expect(text).toBe(`${hello} Got ${JSON.stringify({ approval: { id: 'k7', ...decision } })}`);
  });

  test('the same question can be asked twice, and each message has its own id', async () => {
    const { pauses, text } = await run('ask', { replies: ['again', 'again', 'red'] });
    expect(pauses.map((pause) => pause.parts)).toEqual(Array(3).fill([{ type: 'text', text: 'Which colour?' }]));
    expect(text).toBe(`${hello} Got red`);
    expect(new Set(agent.received.slice(-4).map(({ messageId }) => messageId)).size).toBe(4);
  });

  test('a pause that the remote still shows after its reply is not asked again', async () => {
    const result = await run('ask', {
      replies: ['hold'],
      ...observe((event) => event.type === 'replace-text' && agent.release()),
    });
    expect(result).toMatchObject({ state: 'completed', text: `${hello} Got hold`, pauses: [{ kind: 'question' }] });
  });

  test('a conversation is one remote context', async () => {
    const { conversationKey } = await run('hi');
    await run('hi', { conversationKey, systemPrompt: 'Be brief.' });
    await run('hi');
    const [first, second, other] = agent.received.slice(-3);
    expect(second.contextId).toBe(first.contextId);
    expect(other.contextId).not.toBe(first.contextId);
    expect(second.parts.map(({ text }) => text)).toEqual(['Be brief.', 'hi']);
  });

  test('a silent task fails and is canceled', async () => {
    const { state, error } = await run('endless', { config: { ...config, a2a_remote_timeout: '1' } });
    expect([state, error.message]).toEqual(['failed', expect.stringContaining('raise a2a_remote_timeout')]);
    expect(agent.endless.size).toBe(0);
  });
});
