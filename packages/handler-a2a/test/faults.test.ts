import { runTurn } from '@a2a-gateway/handler/testing';
import { createA2AHandler } from '@a2a-gateway/handler-a2a';
import { startRemoteAgent } from '@a2a-gateway/testbed/remote-a2a/remote-agent';
import { expect, onTestFinished, test } from 'vitest';

async function start(options) {
  const remote = await startRemoteAgent(options);
  onTestFinished(() => remote.close());
  const config = { a2a_remote_url: remote.url, a2a_remote_token: remote.token };
  const run = (changes, more) =>
    runTurn(createA2AHandler, { message: 'hi', config: { ...config, ...changes }, ...more });
  const handler = createA2AHandler();
  const turnOf = (text) => ({
    id: 'turn-1',
    config: handler.config.schema.parse(config),
    parts: [{ type: 'text', text }],
    conversationKey: 'ab',
    signal: new AbortController().signal,
  });
  return { ...remote, origin: new URL(remote.url).origin, run, handler, turnOf };
}

const onCalls = (fault) => ({
  intercept: (request, response, next) => (request.method === 'POST' ? fault(response, request, next) : next()),
});
const onCard = (card) => ({ intercept: (_request, response) => response.json(card) });

test.each(['1.0', '0.3'])('nothing follows a %s card to another origin', async (version) => {
  const elsewhere = await start({ version });
  const remote = await start({ version, cardOrigin: elsewhere.origin });
  expect((await remote.run()).error.message).toMatch(/another origin.*a2a_remote_origin/);
  expect(await remote.run({ a2a_remote_origin: remote.origin })).toMatchObject({ state: 'completed' });
  expect(elsewhere.requests).toEqual([]);
});

test.each(['GET', 'POST'])('nothing follows the redirect of a %s', async (method) => {
  const elsewhere = await start();
  const remote = await start({
    intercept: (request, response, next) =>
      request.method === method ? response.redirect(307, elsewhere.origin + request.path) : next(),
  });
  expect((await remote.run()).error.message).toMatch(/Redirects are not followed/);
  expect(elsewhere.requests).toEqual([]);
});

test.each(['/', '/.well-known/agent-card.json'])('the address may end in %s', async (ending) => {
  const remote = await start();
  expect(await remote.run({ a2a_remote_url: remote.url + ending })).toMatchObject({ state: 'completed' });
});

test('the token can go in another header', async () => {
  const remote = await start();
  await remote.run({ a2a_remote_token_header: 'X-API-Key' });
  expect(remote.requests.at(-1).headers['x-api-key']).toBe(remote.token);
  expect(remote.requests.at(-1).headers.authorization).toBeUndefined();
});

test('a turn sent twice has one message id, and carries its trace', async () => {
  const { handler, turnOf, agent, requests } = await start();
  const turn = { ...turnOf('hi'), traceparent: `00-${'1'.repeat(32)}-${'2'.repeat(16)}-01` };
  await Array.fromAsync(handler.askModel(turn));
  await Array.fromAsync(handler.askModel(turn));
  expect(agent.received[1].messageId).toBe(agent.received[0].messageId);
  expect(requests.at(-1).headers.traceparent).toBe(turn.traceparent);
});

test('a reply is not sent to a later pause than the one it answers', async () => {
  const { handler, turnOf, agent } = await start();
  const turn = turnOf('ask');
  const [{ checkpoint }, { pause }] = (await Array.fromAsync(handler.askModel(turn))).slice(-2);
  const replyOf = (text) => ({ kind: 'question', pauseId: pause.id, parts: [{ type: 'text', text }] });
  await Array.fromAsync(handler.resume(turn, await handler.answer(turn, checkpoint, replyOf('next'))));
  const events = await Array.fromAsync(handler.resume(turn, await handler.answer(turn, checkpoint, replyOf('late'))));
  expect(agent.received.map(({ parts }) => parts[0].text)).toEqual(['ask', 'next']);
  expect(events.at(-1).type).toBe('pause');
});

test('a reply that the remote refuses fails the task, unless it is the denial of a lapse', async () => {
  let calls = 0;
  const refusal = { jsonrpc: '2.0', error: { code: -32602, message: 'Only an approver may approve' } };
  // The calls are: start, look at the pause, reply.
  const remote = await start(onCalls((response, _request, next) => (++calls === 3 ? response.json(refusal) : next())));
  const { error } = await remote.run({}, { message: 'buy', replies: [{ approved: true }] });
  expect(error.message).toContain('Only an approver may approve');

  calls = 0;
  const turn = remote.turnOf('buy');
  const { checkpoint } = (await Array.fromAsync(remote.handler.askModel(turn))).at(-2);
  const lapse = { kind: 'approval', pauseId: 'k7', approved: false, lapsed: true };
  await expect(remote.handler.answer(turn, checkpoint, lapse)).resolves.toMatchObject({ taskId: checkpoint.taskId });
  expect(calls).toBe(3);
});

test('a task that the remote has lost fails on resume, and needs no cancel', async () => {
  const { handler, turnOf } = await start();
  const checkpoint = { taskId: 'lost', contextId: 'c' };
  await expect(Array.fromAsync(handler.resume(turnOf('hi'), checkpoint))).rejects.toThrow(/not found/i);
  await expect(handler.cancel(turnOf('hi'), checkpoint)).resolves.toBeUndefined();
});

test('an outage during a task is waited out', async () => {
  const statuses = [undefined, 503, 429];
  const remote = await start({
    streaming: false,
    ...onCalls((response, _request, next) => {
      const status = statuses.shift();
      return status ? response.sendStatus(status) : next();
    }),
  });
  expect(await remote.run()).toMatchObject({ state: 'completed', text: 'Hello from afar.' });
  expect(statuses).toEqual([]);
});

test('a rate limit puts the task back in the queue', async () => {
  const remote = await start(onCalls((response) => response.set('retry-after', '7').sendStatus(429)));
  expect(await remote.run()).toMatchObject({ state: 'submitted', error: { code: 'busy', retryAfterMs: 7000 } });
});

const echo = (request) => request.get('authorization');

test.each([
  ['a card that is no card', onCard({ hello: 1 }), /no agent card/],
  ['a card that is null', onCard(null), /no agent card/],
  ['a gRPC-only card', onCard({ supportedInterfaces: [{ url: '/', protocolBinding: 'GRPC' }] }), /neither JSON-RPC/],
  ['a huge card', onCard('x'.repeat(17 * 2 ** 20)), /more than 16777216 bytes/],
  ['an HTML error', onCalls((response, request) => response.status(500).send(echo(request))), /A2A \(HTTP 500\)/],
  ['an empty stream', onCalls((response) => response.type('text/event-stream').end()), /without a task/],
  [
    'a huge event',
    onCalls((response) => response.type('text/event-stream').end(`data: ${'x'.repeat(5 * 2 ** 20)}`)),
    /more than 4 MiB/,
  ],
  [
    'an error that echoes the token',
    onCalls((response, request) => response.json({ jsonrpc: '2.0', error: { code: -32602, message: echo(request) } })),
    /reported an error: Bearer \[token\]/,
  ],
])('%s fails the task with a readable reason', async (_name, options, message) => {
  const { state, error } = await (await start(options)).run();
  expect([state, error.name, error.message]).toEqual(['failed', 'HandlerError', expect.stringMatching(message)]);
});

test('a stopped agent is unreachable', async () => {
  const stopped = await startRemoteAgent();
  await stopped.close();
  const { error } = await runTurn(createA2AHandler, { message: 'hi', config: { a2a_remote_url: stopped.url } });
  expect(error).toMatchObject({ code: 'unreachable', message: expect.stringContaining('ECONNREFUSED') });
});

test('bad settings are refused by name', async () => {
  const remote = await start();
  for (const setting of [
    { a2a_remote_url: undefined },
    { a2a_remote_url: 'agent:9999' },
    { a2a_remote_url: remote.url.replace('//', '//user:secret@') },
    { a2a_remote_token: 'two\nlines' },
    { a2a_remote_token_header: 'X Key' },
  ]) {
    await expect(remote.run(setting)).rejects.toThrow(Object.keys(setting)[0]);
  }
});

const isSend = (request) => /^(SendStreamingMessage|message\/stream)$/.test(request.body?.method);

test.each(['1.0', '0.3'])(
  "a %s remote gets what came with the message, but no other conversation's task",
  async (version) => {
    const sent = [];
    const remote = await start({
      version,
      intercept: (request, _response, next) => {
        if (isSend(request)) sent.push(request.body.params);
        next();
      },
    });
    const { conversationKey } = await remote.run();
    await remote.run();
    const [own, foreign] = remote.agent.received.map(({ taskId }) => taskId);
    const passed = { metadata: { order: 7 }, extensions: ['urn:example:tone'] };
    const referenceTaskIds = [own, foreign, `./${foreign}`, 'unknown-there'];
    const result = await remote.run(
      {},
      { ...passed, conversationKey, referenceTaskIds, acceptedOutputModes: ['text/csv'] },
    );
    expect(result.state).toBe('completed');
    expect(sent.at(-1)).toMatchObject({
      message: { ...passed, referenceTaskIds: [own, 'unknown-there'] },
      configuration: { acceptedOutputModes: ['text/csv'] },
    });
  },
);

test.each([
  ['a 503 with Retry-After', onCalls((response) => response.set('retry-after', '2').sendStatus(503)), true, 2000],
  ['a card that is away', { intercept: (_request, response) => response.sendStatus(502) }, true, undefined],
  ['a bare 503', onCalls((response) => response.sendStatus(503)), false, undefined],
  ['a connection lost after the message', onCalls((response) => response.destroy()), false, undefined],
])('%s says whether nothing was started', async (_name, options, notStarted, retryAfterMs) => {
  const { error } = await (await start(options)).run();
  expect([error.code, error.notStarted ?? false, error.retryAfterMs]).toEqual([
    'unreachable',
    notStarted,
    retryAfterMs,
  ]);
});

test('an endpoint that refuses connections started nothing', async () => {
  const [remote, stopped] = [await start(), await startRemoteAgent()];
  await stopped.close();
  expect((await remote.run({ a2a_remote_origin: stopped.url })).error).toMatchObject({ notStarted: true });
});
