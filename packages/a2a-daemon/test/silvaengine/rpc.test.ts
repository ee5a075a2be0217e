import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { gate, startTestGateway, type TestGateway } from '../support/gateway.ts';
import {
  approve,
  collect,
  execute,
  get,
  listen,
  post,
  request,
  rpc,
  say,
  send,
  type Target,
  waitFor,
} from './client.ts';

let g: TestGateway;
let alice: Target;
let bob: Target;
let operator: Target;
let approver: Target;

beforeAll(async () => {
  g = await startTestGateway({ agents: [{ id: 'writer' }] });
  const as = async (subject: string, role?: string) => ({ url: g.url, token: await g.token({ subject, role }) });
  [alice, bob, operator, approver] = await Promise.all([
    as('alice'),
    as('bob'),
    as('olga', 'operator'),
    as('ada', 'approver'),
  ]);
});
afterAll(() => g.close());

const lastTurn = () => g.handler.turns.at(-1);
const text = (value: string) => [{ type: 'text', text: value }];

describe('message/send', () => {
  test.each([{ type: 'text' }, { kind: 'text' }, {}])(
    'answers a chat whose part has %j with one message',
    async (tag) => {
      const response = await send(alice, { message: { role: 'user', parts: [{ ...tag, text: 'Hello' }] } });
      expect(response).toMatchObject({ id: '1', result: { role: 'ROLE_AGENT', parts: [{ text: 'Echo: Hello' }] } });
      expect(lastTurn()?.mode).toBe('chat');
    },
  );

  test("runs a task under the caller's id, with the named agent, system prompt and history", async () => {
    const conversation_history = [
      { role: 'system', content: 'Use French.' },
      { role: 'user', content: 'earlier' },
      { role: 'assistant', content: 'yes' },
    ];
    const options = { agent_uuid: 'writer', system_prompt: 'Be concise.', conversation_history };
    const { result } = await send(alice, execute('Hi', 'own-id', options));
    expect(result).toMatchObject({ taskId: 'own-id', parts: [{ text: 'Echo: Hi' }] });
    expect(lastTurn()).toMatchObject({
      mode: 'task',
      systemPrompt: 'Be concise.\n\nUse French.',
      history: [
        { role: 'user', parts: text('earlier') },
        { role: 'agent', parts: text('yes') },
      ],
    });
    expect(await g.store.tasks.get('a2a#acme', 'own-id')).toMatchObject({ taskType: 'test', agentId: 'writer' });
  });

  test.each(['context_id', 'contextId', 'session_id', 'thread_uuid'])('replays earlier turns by %s', async (key) => {
    await send(alice, say('First', { [key]: key, conversation_history: [], system_prompt: null }));
    const { result } = await send(alice, say('Second', { [key]: key, conversation_history: [] }));
    expect(result.contextId).toBe(key);
    expect(lastTurn()?.history.map(({ parts }) => parts)).toEqual([text('First'), text('Echo: First')]);
    await send(bob, say('Third', { [key]: key }));
    expect(lastTurn()?.history).toEqual([]);
  });

  test('passes data and files on, and returns artifacts after the answer', async () => {
    const parts = [{ data: { n: 1 } }, { raw: 'aGk=', mediaType: 'image/png' }, { file: { uri: 'urn:a', name: 'a' } }];
    await send(alice, { message: { parts } });
    expect(lastTurn()?.parts).toEqual([
      { type: 'data', data: { n: 1 } },
      { type: 'file', base64: 'aGk=', mediaType: 'image/png' },
      { type: 'file', url: 'urn:a', filename: 'a', mediaType: 'application/octet-stream' },
    ]);
    const artifact = { id: 'quote', parts: [{ type: 'data' as const, data: 5 }] };
    const { result } = await send(alice, say(g.handler.script('Here.', { type: 'artifact', artifact })));
    expect(result.parts).toEqual([{ text: 'Here.' }, { data: 5 }]);
  });

  test('gives the stored reply for a reused task id, but only to the same caller and content', async () => {
    const first = await send(alice, execute('Once', 'reused'));
    const started = g.handler.turns.length;
    expect(await send(alice, execute('Once', 'reused', { stream: true }))).toEqual(first);
    for (const other of [await send(alice, execute('Twice', 'reused')), await send(bob, execute('Once', 'reused'))])
      expect(other.error).toMatchObject({ code: -32602, message: expect.stringContaining('Choose a new id') });
    expect(g.handler.turns).toHaveLength(started);
  });

  test('runs and stores nothing in a dry run', async () => {
    const started = g.handler.turns.length;
    const dry = { operation: 'task_execution', task_data: { task_id: 'dry', dry_run: 'true' } };
    expect((await send(alice, say('Buy', dry))).result.parts).toEqual([
      { text: 'Task dry executed in dry-run mode: Buy' },
    ]);
    expect((await send(alice, say('Buy', { ...dry, agent_uuid: 'nobody' }))).error.message).toContain('no agent');
    expect(await get(alice, 'dry')).toBeUndefined();
    expect(g.handler.turns).toHaveLength(started);
  });

  test("reports a backend's failure as a reply", async () => {
    const { result } = await send(alice, say(g.handler.script('half', { fail: 'It broke.' })));
    expect(result).toMatchObject({ parts: [{ text: 'AI agent error: It broke.' }], metadata: { state: 'failed' } });
  });

  test.each([
    [say('Hi', { operation: 'dance' }), 'metadata.operation'],
    [say('Hi', { stream: 'perhaps' }), 'metadata.stream'],
    [say('Hi', { conversation_history: [{ role: 'user' }] }), 'metadata.conversation_history[0].content'],
    [say('Hi', { operation: 'approval_response', task_id: 'a' }), 'metadata.approved'],
    [say('Hi', { operation: 'agent_registration' }), 'metadata.agent_data'],
    [execute('Hi', 'a\0b'), 'task_id'],
    [{ message: { parts: [{ text: 1 }] } }, 'message.parts[0]'],
    [{ message: { parts: [] } }, 'message.parts'],
    [{ metadata: { operation: 'task_execution' } }, 'message'],
  ])('names the field at fault in %j', async (params, field) => {
    expect((await send(alice, params)).error).toMatchObject({ code: -32602, message: expect.stringContaining(field) });
  });

  test('goes on with the task when the caller leaves', async () => {
    const held = gate();
    const caller = new AbortController();
    const params = execute(g.handler.script(held, 'done'), 'left', { stream: true });
    const sending = post(alice, request('message/send', params), { signal: caller.signal });
    await waitFor(async () => expect(await get(alice, 'left')).toBeDefined());
    caller.abort();
    await expect(sending).rejects.toThrow();
    held.release();
    expect((await send(alice, params)).result.parts).toEqual([{ text: 'done' }]);
  });
});

describe('message/stream', () => {
  test('is one JSON body unless Accept asks for events', async () => {
    expect((await rpc(alice, 'message/stream', say('Hi'))).result).toMatchObject({
      status: 'streaming_complete',
      events_emitted: 1,
      events: [{ role: 'ROLE_AGENT', parts: [{ text: 'Echo: Hi' }] }],
    });
  });

  test('streams tokens across an approval, and ends with the whole reply', async () => {
    const params = execute(g.handler.script('a', 'b', { approval: 'rm x' }, 'c'), 'streamed');
    const headers = { Accept: 'text/event-stream' };
    const { frames, ended } = collect(await post(alice, request('message/stream', params), { headers }));
    await waitFor(() => expect(frames.at(-1).result.statusUpdate.status.state).toBe('TASK_STATE_INPUT_REQUIRED'));
    await send(alice, approve('streamed'));
    await ended;
    const tokens = frames.map(({ result }) => result.artifactUpdate?.artifact.parts[0].text).filter(Boolean);
    expect(tokens).toEqual(['a', 'b', '[approved]', 'c']);
    expect(frames.filter(({ result }) => result.parts)).toEqual([frames.at(-1)]);
    expect(frames.at(-1)).toMatchObject({ id: '1', result: { parts: [{ text: 'ab[approved]c' }] } });
  });
});

describe('tasks', () => {
  test('cancel stops a running task, and returns a finished one unchanged', async () => {
    const cancel = async (id: string) =>
      (await rpc(alice, 'tasks/cancel', { id, metadata: { agent_uuid: 'x' } })).result;
    const feed = await listen(alice);
    const prompt = g.handler.script('a', gate());
    const sending = send(alice, execute(prompt, 'long', { stream: true }));
    await waitFor(() => expect(feed.tokens('long')).toEqual(['a']));
    expect((await cancel('long')).status.state).toBe('TASK_STATE_CANCELED');
    expect((await sending).result.parts[0].text).toContain('Task long was canceled.');
    await waitFor(() => expect(g.handler.canceled).toContain(prompt));

    await send(alice, execute('Hi', 'short'));
    expect(await cancel('short')).toEqual(await get(alice, 'short'));
    expect((await cancel('short')).status.state).toBe('TASK_STATE_COMPLETED');
    expect((await rpc(alice, 'tasks/cancel', { id: 'short' })).error.code).toBe(-32002);
  });

  test("list gives the caller's own, in pages, and only the named agent's", async () => {
    const carol = { url: g.url, token: await g.token({ subject: 'carol' }) };
    await send(carol, execute('Hi', 'carol-1'));
    await send(carol, execute('Hi', 'carol-2', { agent_uuid: 'writer' }));
    const list = async (params?: object) => (await rpc(carol, 'tasks/list', params)).result;
    expect((await list()).totalSize).toBe(2);
    expect((await list({ metadata: { agent_uuid: 'writer' } })).tasks).toMatchObject([{ id: 'carol-2' }]);
    const { nextPageToken: pageToken } = await list({ pageSize: 1 });
    expect((await list({ pageToken })).tasks).toMatchObject([{ id: 'carol-1' }]);
  });

  test("operators read SilvaEngine's old tasks in every dialect, with the whole answer", async () => {
    const at = new Date('2026-01-02T03:04:05Z');
    const answer = 'x'.repeat(600);
    const old = {
      ...{ id: 'old', caller: null, taskType: 'test', agentId: '', contextId: null, status: 'COMPLETED' },
      ...{ inputData: { user_query: 'Hello' }, outputData: { content: answer.slice(0, 500) }, priority: null },
      ...{ awaitingApproval: false, updatedBy: null, createdAt: at, updatedAt: at, completedAt: at },
    };
    await g.store.tasks.put('a2a#acme', old);
    await g.store.tasks.put('a2a#acme', { ...old, id: 'stuck', status: 'IN_PROGRESS' });
    await g.store.messages.put('a2a#acme', {
      ...{ id: 'old-reply', taskId: 'old', messageType: 'agent', payload: { content: answer }, status: 'delivered' },
      ...{ fromAgentId: null, toAgentId: null, conversationKey: null, exchange: null, createdAt: at, deliveredAt: at },
    });
    const content = { artifacts: [{ parts: [{ text: answer }] }], history: [{ parts: [{ text: 'Hello' }] }] };
    const v1 = { ...content, status: { state: 'TASK_STATE_COMPLETED', timestamp: at.toISOString() } };
    expect(await get(operator, 'old')).toMatchObject(v1);
    expect((await rpc(operator, 'GetTask', { id: 'old' })).result).toMatchObject(v1);
    expect((await rpc(operator, 'tasks/get', { id: 'old' })).result).toMatchObject({ ...content, kind: 'task' });

    const cancel = (id: string) => rpc(operator, 'tasks/cancel', { id, metadata: { agent_uuid: 'x' } });
    expect((await cancel('old')).result).toMatchObject(v1);
    expect((await cancel('stuck')).error.code).toBe(-32002);
    expect((await send(alice, execute('Hello', 'old'))).error.message).toContain('Choose a new id');

    const narrow = { url: g.url, token: await g.token({ role: 'operator', agents: ['writer'] }) };
    const elsewhere = { url: g.url, token: await g.token({ role: 'admin' }), part: 'globex' };
    for (const target of [alice, approver, narrow, elsewhere])
      expect((await rpc(target, 'tasks/get', { id: 'old' })).error.code).toBe(-32001);
  });
});

describe('agents', () => {
  test('an operator registers one, which can then be called; a caller may not', async () => {
    const agent_data = { agent_id: 'scout', agent_name: 'Scout', capabilities: ['search'] };
    const params = say('register', { operation: 'agent_registration', agent_data });
    expect((await send(alice, params)).error.message).toContain('operator');
    expect((await send(alice, say('Hi', { agent_id: 'scout' }))).error.message).toContain('no agent "scout"');
    expect((await send(operator, params)).result.parts).toEqual([{ text: 'Agent scout registered successfully' }]);
    expect(await g.store.agents.get('a2a#acme', 'scout')).toMatchObject({ name: 'Scout' });
    expect((await send(alice, say('Hi', { agent_id: 'scout' }))).result.parts).toEqual([{ text: 'Echo: Hi' }]);
  });

  test('a routed message is recorded and reaches its recipient', async () => {
    const route = (fields: object) =>
      send(alice, say('Note', { operation: 'message_routing', message_data: { to_agent_id: 'writer', ...fields } }));
    const { result } = await route({ from_agent_id: 'scout', message_type: 'note', payload: { n: 1 } });
    const id = /^Message (\S+) routed/.exec(result.parts[0].text)?.[1] ?? '';
    expect(await g.store.messages.get('a2a#acme', id)).toMatchObject({
      ...{ fromAgentId: 'scout', toAgentId: 'writer', messageType: 'note' },
      ...{ payload: { n: 1 }, taskId: result.taskId },
    });
    await waitFor(async () =>
      expect(await get(alice, result.taskId)).toMatchObject({
        artifacts: [{ parts: [{ text: 'Echo: Note\n{"n":1}' }] }],
        metadata: { agentId: 'writer' },
      }),
    );
    expect((await route({ to_agent_id: 'nobody' })).error.message).toContain('no agent');
    expect((await route({ payload: 'a\0b' })).error.message).toContain('NUL');
  });
});

describe('the other dialects', () => {
  const v03 = { kind: 'message', messageId: 'm', role: 'user', parts: [{ kind: 'text', text: 'Hi' }] };
  const v1 = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'Hi' }] };

  test('0.3 and 1.0 get Tasks, and agent_uuid picks the agent', async () => {
    expect((await send(alice, { message: v03 })).result).toMatchObject({ kind: 'task' });
    const { task } = (await rpc(alice, 'SendMessage', { message: v1, metadata: { agent_uuid: 'writer' } })).result;
    expect(task).toMatchObject({ status: { state: 'TASK_STATE_COMPLETED' }, metadata: { agentId: 'writer' } });
    const { frames, ended } = collect(
      await post(alice, request('SendStreamingMessage', { message: { ...v1, messageId: 'n' } })),
    );
    await ended;
    expect(frames.at(-1).result.statusUpdate.status.state).toBe('TASK_STATE_COMPLETED');
  });

  test("a message id does not make SilvaEngine's request a 0.3 one", async () => {
    for (const params of [{ message: v1 }, { message: v03, metadata: { operation: 'message_response' } }])
      expect((await send(alice, params)).result.parts).toEqual([{ text: 'Echo: Hi' }]);
  });

  test("SilvaEngine's other method names work", async () => {
    expect((await rpc(alice, 'message/sendStream', say('Hi'))).result.status).toBe('streaming_complete');
    expect((await rpc(alice, 'agent/card/extended', { metadata: { agent_uuid: 'writer' } })).result.name).toBe(
      'writer',
    );
  });

  test.each([
    ['{', -32700],
    [{ id: 1, method: 'tasks/list' }, -32600],
    [[request('tasks/list')], -32600],
    [request('tasks/does/not/exist'), -32601],
  ])('%j is JSON-RPC error %i under HTTP 200', async (body, code) => {
    const response = await post(alice, body);
    expect([response.status, await response.json()]).toMatchObject([200, { error: { code } }]);
  });
});

test('daemon.dispatch answers without HTTP', async () => {
  const access = { principal: { subject: 'lambda', role: 'caller' as const, partitions: [] }, partition: 'a2a#acme' };
  const dispatch = (body: object, signal?: AbortSignal) =>
    g.daemon.dispatch(access, body, { publicUrl: g.url, signal });
  expect(await dispatch({ ...request('message/send', execute('Hi', 'direct')), part_id: 'acme' })).toMatchObject({
    result: { parts: [{ text: 'Echo: Hi' }] },
  });
  expect(await dispatch(request('GetTask', { id: 'direct' }))).toMatchObject({ result: { id: 'direct' } });
  expect(await dispatch(request('SubscribeToTask', { id: 'direct' }))).toMatchObject({ error: { code: -32004 } });
  const slow = request('message/send', execute(g.handler.script('half', gate()), 'slow'));
  expect(await dispatch(slow, AbortSignal.abort())).toMatchObject({
    error: { message: expect.stringContaining('task slow, which goes on') },
  });
});
