import { randomUUID } from 'node:crypto';
import { StreamResponse } from '@a2a-js/sdk';
import { V03PushNotificationSerializer } from '@a2a-js/sdk/compat/v0_3/server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startReceiver } from '../push/receiver.ts';
import { gate, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { eventsIn, message, message03 } from './rig.ts';

let rig: TestGateway;
let token: string;

beforeAll(async () => {
  rig = await startTestGateway({ outboundAllow: ['127.0.0.1'] }, { limits: { keepAliveMs: 50, bodyBytes: 500_000 } });
  token = await rig.token();
});
afterAll(() => rig.close());

type Options = { url?: string; headers?: Record<string, string>; signal?: AbortSignal };

function post(body: unknown, { url = rig.agentUrl(), headers, signal }: Options = {}) {
  return fetch(url, {
    ...{ method: 'POST', redirect: 'error', signal },
    headers: { authorization: `Bearer ${token}`, ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
}

const request = (method: string, params: unknown) => ({ jsonrpc: '2.0', id: 1, method, params });
const rpc = async (method: string, params: unknown, options?: Options) =>
  (await post(request(method, params), options)).json();
const get = (path: string) => fetch(rig.agentUrl() + path, { headers: { authorization: `Bearer ${token}` } });

describe('addresses and versions', () => {
  test.each(['', '/'])('a POST to the agent’s URL ending in %j is served, never redirected', async (end) => {
    const { result } = await rpc('SendMessage', { message: message('hi') }, { url: rig.agentUrl().slice(0, -1) + end });
    expect(result.task.status.state).toBe('TASK_STATE_COMPLETED');
  });

  test.each([
    [undefined, 'message/send', 'completed'],
    ['', 'message/send', 'completed'],
    ['0.3', 'message/send', 'completed'],
    ['0.3.0', 'message/send', 'completed'],
    ['1.0', 'message/send', -32601],
    ['99.0', 'message/send', -32009],
    [undefined, 'SendMessage', 'TASK_STATE_COMPLETED'],
    ['', 'SendMessage', 'TASK_STATE_COMPLETED'],
    ['1.0', 'SendMessage', 'TASK_STATE_COMPLETED'],
    ['1.0.0', 'SendMessage', 'TASK_STATE_COMPLETED'],
    ['1.01', 'SendMessage', -32009],
    ['99.0', 'SendMessage', -32009],
  ])('A2A-Version %j with %s gives %s, as a header or in the query', async (version, method, expected) => {
    const ways =
      version === undefined
        ? [{}]
        : [{ headers: { 'A2A-Version': version } }, { url: `${rig.agentUrl()}?A2A-Version=${version}` }];
    for (const way of ways) {
      const { result, error } = await rpc(
        method,
        { message: method === 'SendMessage' ? message('hi') : message03('hi') },
        way,
      );
      expect(error?.code ?? (result.task ?? result).status.state).toBe(expected);
    }
  });

  test('HTTP+JSON refuses an unknown version in each version’s form', async () => {
    const [current, legacy] = [await get('tasks?A2A-Version=99.0'), await get('v1/tasks/x?A2A-Version=99.0')];
    expect([current.status, legacy.status]).toEqual([400, 400]);
    expect((await current.json()).error).toMatchObject({
      status: 'FAILED_PRECONDITION',
      details: [{ reason: 'VERSION_NOT_SUPPORTED' }],
    });
    expect((await legacy.json()).code).toBe(-32009);
  });

  test('a 0.3 refusal on HTTP+JSON has the two fields that the Java SDK reads', async () => {
    expect(await (await get('v1/tasks/nothing')).json()).toMatchObject({
      code: -32001,
      error: 'io.a2a.spec.TaskNotFoundError',
      message: 'Task nothing was not found.',
    });
  });

  test('so has a refusal of the token, in each version’s form and beside `detail`', async () => {
    const refusalAt = async (path: string) =>
      (await fetch(rig.agentUrl() + path, { headers: { authorization: 'Bearer wrong' } })).json();
    const { detail, ...legacy } = await refusalAt('v1/tasks/x');
    expect(detail).toContain('Invalid JWT');
    expect(legacy).toMatchObject({ code: -32000, error: 'UNAUTHENTICATED', message: detail });
    expect(await refusalAt('tasks/x')).toMatchObject({
      detail,
      error: { code: 401, status: 'UNAUTHENTICATED', message: detail },
    });
  });

  test('a path may be appended to the agent’s URL although that ends in a slash', async () => {
    expect([(await get('tasks')).status, (await get('/tasks')).status, (await get('/v1/card')).status]).toEqual([
      200, 200, 200,
    ]);
    expect([(await get('//tasks')).status, (await get('v1//card')).status]).toEqual([404, 404]);
  });

  test('an unknown agent is a 404 that names it', async () => {
    const response = await post(request('SendMessage', { message: message('hi') }), { url: rig.agentUrl('nobody') });
    expect([response.status, (await response.json()).error.message]).toEqual([
      404,
      expect.stringContaining('"nobody"'),
    ]);
  });
});

describe('validation', () => {
  test.each([
    ['{"jsonrpc":', -32700, null],
    ['', -32700, null],
    ['[]', -32600, null],
    ['null', -32600, null],
    ['{"id":7,"method":"GetTask"}', -32600, 7],
    ['{"jsonrpc":"2.0","id":{},"method":"GetTask"}', -32600, null],
    ['{"jsonrpc":"2.0","id":"a"}', -32600, 'a'],
    ['{"jsonrpc":"2.0","id":0,"method":"constructor"}', -32601, 0],
  ])('the body %s gets %d', async (body, code, id) => {
    expect(await (await post(body)).json()).toMatchObject({ jsonrpc: '2.0', id, error: { code } });
  });

  const send = (fields: object, configuration?: object) => ({ message: message('hi', fields), configuration });
  const send03 = (fields: object, configuration?: object) => ({ message: message03('hi', fields), configuration });
  test.each([
    ['SendMessage', [], 'params'],
    ['SendMessage', {}, 'message'],
    ['SendMessage', send({ messageId: undefined }), 'message.messageId'],
    ['SendMessage', send({ messageId: 'x'.repeat(257) }), 'message.messageId'],
    ['SendMessage', send({ role: 'user' }), 'message.role'],
    ['SendMessage', send({ contextId: 'a\0' }), 'message.contextId'],
    ['SendMessage', send({ metadata: 'x' }), 'message.metadata'],
    ['SendMessage', send({ parts: 'hi' }), 'message.parts'],
    ['SendMessage', send({ parts: [] }), 'message.parts'],
    ['SendMessage', send({ parts: Array(101).fill({ text: 'a' }) }), 'message.parts'],
    ['SendMessage', send({ parts: [{ text: 'a' }, {}] }), 'message.parts[1]'],
    ['SendMessage', send({ parts: [{ text: 'a', data: {} }] }), 'message.parts[0]'],
    ['SendMessage', send({ parts: [{ text: 5 }] }), 'message.parts[0].text'],
    ['SendMessage', send({ parts: [{ raw: 'not base64!' }] }), 'message.parts[0].raw'],
    ['SendMessage', send({ parts: [{ url: 'file.png' }] }), 'message.parts[0].url'],
    ['SendMessage', send({}, { historyLength: -1 }), 'configuration.historyLength'],
    [
      'SendMessage',
      send({}, { taskPushNotificationConfig: { url: 'nowhere' } }),
      'configuration.taskPushNotificationConfig.url',
    ],
    ['SendStreamingMessage', send({}, { returnImmediately: 'no' }), 'configuration.returnImmediately'],
    ['GetTask', {}, 'id'],
    ['GetTask', { id: 'a', historyLength: 1.5 }, 'historyLength'],
    ['CancelTask', { id: 5 }, 'id'],
    ['ListTasks', { pageSize: 0 }, 'pageSize'],
    ['ListTasks', { pageSize: 101 }, 'pageSize'],
    ['ListTasks', { pageToken: 'made-up' }, 'pageToken'],
    ['ListTasks', { status: 'DONE' }, 'status'],
    ['ListTasks', { status: { toString: 1 } }, 'status'],
    ['ListTasks', { statusTimestampAfter: 'yesterday' }, 'statusTimestampAfter'],
    ['CreateTaskPushNotificationConfig', { taskId: 'a' }, 'url'],
    ['CreateTaskPushNotificationConfig', { taskId: 'a', url: 'http://127.0.0.1:1/', token: 'a\r\nb' }, 'token'],
    ['message/send', send03({ role: 'ROLE_USER' }), 'message.role'],
    ['message/send', send03({ parts: [{ kind: 'video' }] }), 'message.parts[0].kind'],
    ['message/send', send03({ parts: [{ type: 'video', text: 'a' }] }), 'message.parts[0].kind'],
    ['message/send', send03({ parts: [{ kind: 'file', file: {} }] }), 'message.parts[0].file'],
    ['message/send', send03({ parts: [{ kind: 'data', data: [] }] }), 'message.parts[0].data'],
    ['tasks/pushNotificationConfig/delete', { id: 'a' }, 'pushNotificationConfigId'],
  ])('%s names the field at fault (%#)', async (method, params, field) => {
    const { error } = await rpc(method, params);
    expect(error.code).toBe(-32602);
    expect(error.message.startsWith(`${field} `), error.message).toBe(true);
    expect(error.data.field ?? error.data[1].fieldViolations[0].field).toBe(field);
  });

  test('HTTP+JSON names the field too, and the path wins over the body', async () => {
    const response = await get('tasks?pageSize=many');
    expect([response.status, (await response.json()).error.details[1].fieldViolations[0].field]).toEqual([
      400,
      'pageSize',
    ]);
    const { task } = (await rpc('SendMessage', send({}))).result;
    const url = `${rig.agentUrl()}tasks/nothing/pushNotificationConfigs`;
    expect((await post({ task_id: task.id, url: (await startReceiver()).url }, { url })).status).toBe(404);
  });

  test('a body past the limit is a 413 with a JSON-RPC error', async () => {
    const response = await post(request('SendMessage', { message: message('x'.repeat(500_000)) }));
    expect([response.status, (await response.json()).error.code]).toEqual([413, -32600]);
  });

  test('a message to a finished task gets -32004, and the hint to send only contextId', async () => {
    const { id } = (await rpc('message/send', send03({}))).result;
    expect((await rpc('message/send', send03({ taskId: id }))).error).toMatchObject({
      code: -32004,
      message: expect.stringContaining('only its contextId'),
    });
  });
});

describe('what a message carries', () => {
  test('ProtoJSON’s other spellings are read, and the message is shown again as it was sent', async () => {
    const parts = [
      { text: 'a\ud83d', media_type: 'text/markdown', metadata: { snake_key: null } },
      { raw: '-_8', filename: 'f' },
      { data: [1] },
    ];
    const sent = {
      message_id: randomUUID(),
      role: 1,
      context_id: '',
      task_id: null,
      parts,
      reference_task_ids: ['t'],
      future: 1,
    };
    const { task } = (await rpc('SendMessage', { message: sent })).result;
    expect(task.history[0]).toMatchObject({
      referenceTaskIds: ['t'],
      parts: [
        { text: 'a\ud83d', mediaType: 'text/markdown', metadata: { snake_key: null } },
        { raw: '+/8=', filename: 'f', mediaType: 'application/octet-stream' },
        { data: [1] },
      ],
    });
    expect(task.artifacts[0].parts[0].text).toBe('Echo: a\ud83d\n[1]');
    const legacy = (await rpc('tasks/get', { id: task.id })).result;
    expect(legacy.history[0].parts[2]).toEqual({
      kind: 'data',
      data: { value: [1] },
      metadata: { data_part_compat: true },
    });
  });

  test('chat mode and a valid traceparent reach the handler, and a broken one does not', async () => {
    const traceId = randomUUID().replaceAll('-', '');
    await rpc(
      'SendMessage',
      { message: message('hi'), metadata: { mode: 'chat' } },
      { headers: { traceparent: `00-${traceId}-00f067aa0ba902b7-01` } },
    );
    expect(rig.handler.turns.at(-1)).toMatchObject({ mode: 'chat', traceparent: expect.stringContaining(traceId) });
    await rpc(
      'SendMessage',
      { message: message('hi') },
      { headers: { traceparent: `00-${traceId}-0000000000000000-01` } },
    );
    expect([rig.handler.turns.at(-1)?.mode, rig.handler.turns.at(-1)?.traceparent]).toEqual(['task', undefined]);
  });

  test('a message to a working task becomes its next turn', async () => {
    const held = gate();
    const configuration = { returnImmediately: true };
    const { task } = (await rpc('SendMessage', { message: message(rig.handler.script('One.', held)), configuration }))
      .result;
    const followUp = await post(request('SendStreamingMessage', { message: message('two', { taskId: task.id }) }));
    held.release();
    await followUp.text();
    expect((await rpc('GetTask', { id: task.id })).result.artifacts[0].parts[0].text).toMatch(/^One\.\s+Echo: two$/);
  });

  test('a retry that brings a webhook gets it, once', async () => {
    const receiver = await startReceiver();
    const sent = message('hi');
    const { task } = (await rpc('SendMessage', { message: sent })).result;
    const retry = { message: sent, configuration: { taskPushNotificationConfig: { url: receiver.url } } };
    await rpc('SendMessage', retry);
    await rpc('SendMessage', retry);
    expect((await rpc('ListTaskPushNotificationConfigs', { taskId: task.id })).result.configs).toHaveLength(1);
    await expect.poll(receiver.states).toEqual(['completed']);
  });

  test('push configurations are paged', async () => {
    const { url } = await startReceiver();
    const taskId = (await rpc('SendMessage', { message: message('hi') })).result.task.id;
    for (const id of ['a', 'b', 'c']) await rpc('CreateTaskPushNotificationConfig', { taskId, id, url });
    const page = async (pageToken?: string) =>
      (await rpc('ListTaskPushNotificationConfigs', { taskId, pageSize: 2, pageToken })).result;
    const first = await page();
    expect(first.configs).toMatchObject([{ id: 'a' }, { id: 'b' }]);
    expect(await page(first.nextPageToken)).toMatchObject({ configs: [{ id: 'c' }], nextPageToken: '' });
  });
});

describe('streams', () => {
  test('0.3 says what the SDK’s translation makes of 1.0', async () => {
    const parts = [
      { type: 'text', text: '' },
      { type: 'data', data: [null] },
      { type: 'data', data: { a: 1 } },
      { type: 'file', mediaType: 'image/png', filename: 'a.png', base64: 'AAEC' },
      { type: 'file', mediaType: 'image/png', url: 'https://files.example/a.png' },
    ] as const;
    const held = gate();
    const prompt = rig.handler.script(
      ...[{ approval: 'ls' }, held, 'a', { type: 'progress', progress: { kind: 'note', detail: 'Thinking' } } as const],
      { type: 'artifact', artifact: { id: 'answer', name: 'n', description: 'd', parts: [...parts] } },
      { fail: 'No.' },
    );
    const fields = { metadata: { m: 1 }, extensions: ['urn:e'], referenceTaskIds: ['t'] };
    const { id } = (await rpc('SendMessage', { message: message(prompt, fields) })).result.task;
    const streams = [await post(request('SubscribeToTask', { id })), await post(request('tasks/resubscribe', { id }))];
    await post(
      request('SendMessage', {
        message: message('approve', { taskId: id }),
        configuration: { returnImmediately: true },
      }),
    );
    held.release();
    const [current = [], legacy] = await Promise.all(
      streams.map(async (stream) => eventsIn(await stream.text()).map(({ result }) => result)),
    );
    current.push({ task: (await rpc('GetTask', { id })).result });
    legacy?.push((await rpc('tasks/get', { id })).result);

    const translate = (event: object) =>
      JSON.parse(new V03PushNotificationSerializer().serialize(StreamResponse.fromJSON(event)).body);
    // The SDK writes the flags that are false, and leaves out an empty list of artifacts.
    const defaults = { task: { artifacts: [] }, 'artifact-update': { append: false, lastChunk: false } };
    const filled = (event: { kind: keyof typeof defaults }) => ({ ...defaults[event.kind], ...event });
    expect(current.length).toBeGreaterThan(7);
    expect(legacy?.map(filled)).toEqual(current.map(translate).map(filled));
  });

  test('in 0.3, only the last event is final, also at a pause', async () => {
    const response = await post(
      request('message/stream', { message: message03(rig.handler.script('a', { ask: 'Go on?' })) }),
    );
    const results = eventsIn(await response.text()).map(({ result }) => result);
    expect(results[0].kind).toBe('task');
    expect(results.filter(({ final }) => final)).toEqual([results.at(-1)]);
    expect(results.at(-1).status.state).toBe('input-required');
  });

  test('ids that look like a frame’s own text do not break it', async () => {
    const tricky = '"text":""\n\ndata: x';
    const held = gate();
    const params = { message: message(rig.handler.script(held, 'a', tricky), { contextId: '"text":""' }) };
    const response = await post({ ...request('SendStreamingMessage', params), id: tricky });
    held.release();
    const events = eventsIn(await response.text());
    expect(new Set(events.map(({ id }) => id))).toEqual(new Set([tricky]));
    expect(events.flatMap(({ result }) => result.artifactUpdate?.artifact.parts[0].text ?? [])).toEqual([
      'a',
      tricky,
      '',
    ]);
  });

  test('a silent backend gets keep-alive comments, and no event has an id', async () => {
    const held = gate();
    const response = await post(request('message/stream', { message: message03(rig.handler.script('a', held, 'b')) }));
    let body = '';
    for await (const chunk of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      body += chunk;
      if (body.split(': keep-alive').length > 3) held.release();
    }
    expect(body).not.toMatch(/^id:/m);
    expect(eventsIn(body).at(-1).result.status.state).toBe('completed');
  });
});

describe('listing', () => {
  test('pages stay stable as tasks arrive, and every filter applies', async () => {
    const headers = { authorization: `Bearer ${await rig.token({ subject: 'lister' })}` };
    const send = async (text: string, contextId = 'c') =>
      (await rpc('SendMessage', { message: message(text, { contextId }) }, { headers })).result.task;
    const list = async (params: object, method = 'ListTasks') => (await rpc(method, params, { headers })).result;
    const ids = async (params: object) => (await list(params)).tasks.map(({ id }) => id);
    const tasks = [
      await send('1'),
      await send('2', 'other'),
      await send(rig.handler.script({ fail: 'No.' })),
      await send('4'),
    ];
    const [a, b, c, d] = tasks.map(({ id }) => id);

    const first = await list({ pageSize: 2 });
    expect(first).toMatchObject({ tasks: [{ id: d }, { id: c }], pageSize: 2, totalSize: 4 });
    expect(Object.keys(first.tasks[0])).toEqual(['id', 'contextId', 'status', 'metadata']);
    const e = (await send('5')).id;
    expect(await list({ pageSize: 2, pageToken: first.nextPageToken })).toMatchObject({
      tasks: [{ id: b }, { id: a }],
      nextPageToken: '',
    });

    expect(await ids({ contextId: 'other' })).toEqual([b]);
    expect(await ids({ status: 'TASK_STATE_FAILED' })).toEqual([c]);
    expect(await ids({ status: 'TASK_STATE_AUTH_REQUIRED' })).toEqual([]);
    expect(await ids({ statusTimestampAfter: tasks[3].status.timestamp })).toEqual([e, d]);
    expect((await list({ contextId: 'other', includeArtifacts: true, historyLength: 1 })).tasks).toEqual([tasks[1]]);
    expect((await list({ status: 'failed' }, 'tasks/list')).tasks).toMatchObject([{ kind: 'task', id: c }]);
  });
});

describe('when the gateway cannot take more', () => {
  test('a full partition is a 429 and a draining gateway a 503, each with Retry-After', async () => {
    const small = await startTestGateway({ store: rig.store, limits: { activeTasksPerPartition: 1 } });
    try {
      const held = gate();
      const url = small.agentUrl();
      const running = await post(request('SendStreamingMessage', { message: message(small.handler.script(held)) }), {
        url,
      });
      const refusal = async () => {
        const response = await post(request('SendMessage', { message: message('hi') }), { url });
        return [response.status, response.headers.get('retry-after'), (await response.json()).error.data[0].reason];
      };
      expect(await refusal()).toEqual([429, '1', 'OVERLOADED']);
      held.release();
      await running.text();
      await small.daemon.drain();
      expect(await refusal()).toEqual([503, '1', 'UNAVAILABLE']);
    } finally {
      await small.close();
    }
  });

  test('an unexpected error’s text is logged, and never sent', async () => {
    const errors: unknown[] = [];
    const logger = { debug() {}, info() {}, warn() {}, error: (fields: unknown) => errors.push(fields) };
    const agents = { ...rig.store.agents, get: () => Promise.reject(new Error('select hunter2')) };
    const broken = await startTestGateway({ store: { ...rig.store, agents } }, { logger });
    try {
      const reply = await rpc('SendMessage', { message: message('hi') }, { url: broken.agentUrl() });
      expect(reply.error.code).toBe(-32603);
      expect(JSON.stringify(reply)).not.toContain('hunter2');
      expect(errors).toHaveLength(1);
    } finally {
      await broken.close();
    }
  });
});
