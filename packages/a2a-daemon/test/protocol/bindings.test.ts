import { randomBytes, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startReceiver } from '../push/receiver.ts';
import { createScriptedHandler, gate, type TestGateway } from '../support/gateway.ts';
import { answerIn, answerOf, bindings, type Connection, connect, readUntil, stateOf } from './official-client.ts';
import { message, startWithGrpc } from './rig.ts';

const handler = createScriptedHandler({ accepts: ['text/plain', 'application/json', 'image/*'] });
const agent = 'sales/ü 1';
let rig: TestGateway;

beforeAll(async () => {
  rig = await startWithGrpc({
    handlers: [handler],
    agents: [
      { id: agent, name: 'Sales' },
      { id: 'gated', metadata: { require_approval: true } },
    ],
    outboundAllow: ['127.0.0.1'],
  });
});
afterAll(() => rig.close());

describe.each(bindings)('$binding $version', (binding) => {
  const open = async (grant = {}, agentId = agent, part = 'acme') =>
    connect(rig.agentUrl(agentId, part), await rig.token(grant), binding);
  let alice: Connection;
  beforeAll(async () => {
    alice = await open();
  });

  test('a send blocks, and gives the answer once, as an artifact', async () => {
    expect(alice.client.protocolVersion).toBe(binding.version);
    const sent = message(
      handler.script('שלום ', '🙂\0\n"', { type: 'usage', usage: { inputTokens: 3, outputTokens: 5 } }),
      {
        metadata: { ticket: 7 },
      },
    );
    const task = await alice.send(sent);
    expect(task).toMatchObject({
      artifacts: [{ artifactId: 'answer', parts: [{ text: 'שלום 🙂\0\n"' }] }],
      history: [sent],
      metadata: { agentId: agent, usage: { inputTokens: 3, outputTokens: 5 } },
    });
    expect(task.status).toEqual({ state: 'TASK_STATE_COMPLETED', timestamp: expect.any(String) });
    expect(await alice.get(task.id)).toEqual(task);
  });

  test('a spent budget refuses a send and a stream, with the figures', async () => {
    const partition = 'a2a#spent';
    const principal = { subject: 'root', role: 'admin', partitions: [partition] } as const;
    await rig.daemon.engine.budgets.set({ partition, principal }, { tasks: 0 });
    const client = await open({ partitions: [partition] }, agent, 'spent');
    await expect(client.send(message('Hi'))).rejects.toThrow('budget for tasks: 0 of 0. It resets at');
    await expect(client.stream(message('Hi')).next()).rejects.toThrow('budget for tasks: 0 of 0. It resets at');
  });

  test('a stream opens with the task, then relays tokens, progress, replacements and artifacts', async () => {
    const held = gate();
    const progress = { kind: 'tool', tool: 'search', status: 'started' } as const;
    const artifact = { id: 'report', parts: [{ type: 'data' as const, data: { rows: 2 } }] };
    const prompt = handler.script(
      held,
      'a',
      'b',
      { type: 'progress', progress },
      { type: 'replace-text', text: 'X' },
      'Y',
      { type: 'artifact', artifact },
    );
    const stream = alice.stream(message(prompt));
    expect((await stream.next()).value).toHaveProperty('task');
    held.release();
    const events = await Array.fromAsync(stream);
    const chunks = events.flatMap(({ artifactUpdate: update }) =>
      update ? [[update.artifact.parts[0], !!update.append, !!update.lastChunk]] : [],
    );
    const append = !binding.losesAppend;
    expect(chunks).toEqual([
      [{ text: 'a' }, false, false],
      [{ text: 'b' }, append, false],
      [{ text: 'X' }, false, false],
      [{ text: 'Y' }, append, false],
      [{ data: { rows: 2 } }, false, true],
      [{ text: '' }, append, true],
    ]);
    const reports = events.filter((event) => event.statusUpdate?.metadata?.progress);
    expect(reports.map(({ statusUpdate }) => [statusUpdate.status, statusUpdate.metadata])).toEqual([
      [{ state: 'TASK_STATE_WORKING', timestamp: expect.any(String) }, { progress }],
    ]);
    expect(stateOf(events.at(-1))).toBe('completed');
  });

  test('an approval ends the send’s stream, while a subscription stays open across it', async () => {
    const events = await Array.fromAsync(
      alice.stream(message(handler.script('One ', { approval: 'rm -r build' }, ' two'))),
    );
    const { taskId, status } = events.at(-1).statusUpdate;
    const [text, { data }] = status.message.parts;
    const { id, expiresAt } = data.approval;
    expect(data.approval).toEqual({
      id,
      description: 'Needs approval',
      action: 'rm -r build',
      expiresAt: new Date(expiresAt).toISOString(),
    });
    expect(text.text).toBe(`Needs approval\n\nrm -r build\n\nReply on this task with "approve ${id}" or "deny ${id}".`);

    const watching = alice.subscribe(taskId);
    const snapshot = (await watching.next()).value;
    const unmoved = await alice.send(message('yes, but', { taskId }));
    expect(stateOf(unmoved)).toBe('input_required');
    expect(unmoved.status.message.parts).toEqual([{ text: expect.stringContaining('not an answer') }, text, { data }]);

    const done = await alice.send(
      message('', { taskId, parts: [{ data: { approval: { id, approved: true, reason: 'fine' } } }] }),
    );
    expect(answerOf(done)).toBe('One [approved] two');
    expect(answerIn([snapshot, ...(await Array.fromAsync(watching))], binding)).toBe('One [approved] two');
    expect(done.metadata.approvals).toEqual([
      { id, action: 'rm -r build', outcome: 'approved', by: 'alice', reason: 'fine', at: expect.any(String) },
    ]);
    expect(done.history.map(({ role }) => role)).toEqual(['ROLE_USER', 'ROLE_AGENT', 'ROLE_USER']);
  });

  test('a gated task needs another person, who sees only the approval', async () => {
    const [caller, approver] = [await open({}, 'gated'), await open({ subject: 'pat', role: 'approver' }, 'gated')];
    const events = await Array.fromAsync(caller.stream(message('buy it')));
    expect(events.map(stateOf)).toEqual(['input_required', 'input_required']);
    const taskId = events[0].task.id;
    await expect(caller.send(message('approve', { taskId }))).rejects.toThrow('other than the one who sent');
    const seen = await approver.send(message('approve', { taskId }));
    expect([stateOf(seen), answerOf(seen)]).toEqual(['completed', '']);
    expect(answerOf(await caller.get(taskId))).toBe('Echo: buy it');
  });

  test('any message answers a question, and historyLength keeps the latest messages', async () => {
    const { id } = await alice.send(message(handler.script({ ask: 'Which city?' })));
    expect(answerOf(await alice.send(message('Oslo', { taskId: id })))).toBe('[Oslo]');
    expect((await alice.get(id, 2)).history.map(({ parts }) => parts[0].text)).toEqual(['Which city?', 'Oslo']);
    expect((await alice.get(id, 99)).history).toHaveLength(3);
    expect((await alice.get(id, 0)).history).toBeUndefined();
  });

  test('a task that was not waited for can be canceled, twice', async () => {
    const prompt = handler.script('begun', gate());
    const { id } = await alice.send(message(prompt), { configuration: { returnImmediately: true } });
    const watching = alice.subscribe(id);
    await readUntil(watching, (event) => answerIn([event]) === 'begun');
    expect(stateOf(await alice.cancel(id))).toBe('canceled');
    expect(stateOf(await alice.cancel(id))).toBe('canceled');
    expect(stateOf((await Array.fromAsync(watching)).at(-1))).toBe('canceled');
    await expect.poll(() => handler.canceled).toContain(prompt);
  });

  test('a caller that leaves does not stop its task, and a retry finds it', async () => {
    const held = gate();
    const prompt = handler.script('a', held, 'b');
    const sent = message(prompt);
    const leaving = new AbortController();
    const stream = alice.stream(sent, leaving.signal);
    await readUntil(stream, (event) => answerIn([event]) === 'a');
    await stream.return(undefined);
    leaving.abort();
    await expect.poll(() => rig.gateway.openStreams()).toBe(0);
    held.release();
    expect(answerOf(await alice.send(sent))).toBe('ab');
    expect(answerIn(await Array.fromAsync(alice.stream(sent)))).toBe('ab');
    expect(handler.turns.filter(({ parts }) => JSON.stringify(parts).includes(prompt))).toHaveLength(1);
  });

  test('a failure’s reason is the status message, and an unexpected error’s text stays private', async () => {
    const failed = await alice.send(message(handler.script({ fail: 'Set hermes_api_key.' })));
    expect(failed.status).toMatchObject({
      state: 'TASK_STATE_FAILED',
      message: { parts: [{ text: 'Set hermes_api_key.' }] },
    });
    const crashed = await alice.send(message(handler.script({ throws: new Error('password=hunter2') })));
    expect(stateOf(crashed)).toBe('failed');
    expect(JSON.stringify(crashed)).not.toContain('hunter2');
  });

  test('a caller’s context id comes back unchanged, and is another conversation for another caller', async () => {
    const contextId = `teams:19/abc@thread.v2 ${randomUUID()}`;
    expect((await alice.send(message('one', { contextId }))).contextId).toBe(contextId);
    await alice.send(message('two', { contextId }));
    expect(handler.turns.at(-1)?.history).toHaveLength(2);
    const bob = await open({ subject: 'bob' });
    expect((await bob.send(message('three', { contextId }))).contextId).toBe(contextId);
    expect(handler.turns.at(-1)?.history).toEqual([]);
  });

  test('refusals arrive as the client’s own error types', async () => {
    const { id } = await alice.send(message('hi'));
    const refused = (name: string, text = '') => ({
      name: expect.stringContaining(name),
      message: expect.stringContaining(text),
    });
    await expect(alice.get('nothing')).rejects.toMatchObject(refused('TaskNotFound'));
    await expect(alice.cancel(id)).rejects.toMatchObject(refused('TaskNotCancelable'));
    await expect(alice.send(message('more', { taskId: id }))).rejects.toMatchObject(
      refused('UnsupportedOperation', 'only its contextId'),
    );
    await expect(alice.subscribe(id).next()).rejects.toThrow('no more updates');
    const parts = [{ raw: 'AAAA', mediaType: 'audio/wav' }];
    await expect(alice.send(message('', { parts }))).rejects.toMatchObject(
      refused('ContentTypeNotSupported', 'parts[0]'),
    );
    await expect(alice.send(message('', { parts: [] }))).rejects.toThrow(/message\.(parts|content)/);
  });

  test('a task is hidden from other callers, agents and tenants, and from bad tokens', async () => {
    const { id } = await alice.send(message('secret'));
    const strangers = [
      await open({ subject: 'bob' }),
      await open({}, 'gated'),
      await open({ partitions: ['a2a#other'] }, agent, 'other'),
    ];
    for (const stranger of strangers) await expect(stranger.get(id)).rejects.toThrow('not found');
    await expect((await open({ partitions: ['a2a#other'] })).get(id)).rejects.toThrow(/403|may not use the partition/);
    await expect((await connect(rig.agentUrl(agent), 'forged', binding)).get(id)).rejects.toThrow(/401|Invalid/);
  });

  test('a 5 MB file reaches the agent, and a 1 MB answer comes back', async () => {
    const raw = randomBytes(5_000_000).toString('base64');
    const answer = 'é'.repeat(1_000_000);
    const parts = [{ text: handler.script(answer) }, { raw, mediaType: 'image/png' }];
    // gRPC clients take 4 MB by default, so this one asks not to be sent its own file back.
    const configuration = binding.binding === 'GRPC' ? { historyLength: 0 } : {};
    const task = await alice.send(message('', { parts }), { configuration });
    expect(answerOf(task) === answer).toBe(true);
    const received = handler.turns.at(-1)?.parts[1];
    expect(received?.type === 'file' && received.mediaType === 'image/png' && received.base64 === raw).toBe(true);
  });

  test('a push configuration is set, used, read without its secrets, and deleted', async () => {
    const receiver = await startReceiver();
    const { id: taskId } = await alice.send(message(handler.script({ ask: 'Go on?' })));
    const config = {
      taskId,
      id: 'hook',
      url: receiver.url,
      token: 'tok-1',
      authentication: { scheme: 'Bearer', credentials: 'cred-1' },
    };
    const shown = { taskId, id: 'hook', url: receiver.url, authentication: { scheme: 'Bearer' } };
    expect(await alice.setPush(config)).toEqual({ ...shown, token: 'tok-1' });
    expect(await alice.getPush(taskId, 'hook')).toEqual(shown);
    expect(await alice.listPushes(taskId)).toEqual([shown]);
    await expect
      .poll(() => receiver.requests)
      .toMatchObject([
        {
          headers: { authorization: 'Bearer cred-1', 'x-a2a-notification-token': 'tok-1' },
          body: binding.version === '1.0' ? { task: { id: taskId } } : { kind: 'task', id: taskId },
        },
      ]);
    await alice.deletePush(taskId, 'hook');
    await alice.deletePush(taskId, 'hook');
    await expect(alice.getPush(taskId, 'hook')).rejects.toThrow('no such push configuration');
  });

  test('the extended card needs only the token', async () => {
    expect(await (await open()).extendedCard()).toMatchObject({
      name: 'Sales',
      securitySchemes: { bearer: { scheme: { value: { scheme: 'Bearer' } } } },
    });
  });

  test.runIf(binding.version === '1.0')('tasks are listed a page at a time', async () => {
    const contextId = randomUUID();
    const ids = [
      (await alice.send(message('1', { contextId }))).id,
      (await alice.send(message('2', { contextId }))).id,
    ];
    const request = {
      contextId,
      pageSize: 1,
      status: 'TASK_STATE_COMPLETED',
      statusTimestampAfter: '2020-01-01T00:00:00Z',
    };
    const first = await alice.list(request);
    const second = await alice.list({ ...request, pageToken: first.nextPageToken });
    expect([...first.tasks, ...second.tasks].map(({ id }) => id)).toEqual(ids.toReversed());
    expect([first.totalSize, second.nextPageToken]).toEqual([2, undefined]);
  });
});
