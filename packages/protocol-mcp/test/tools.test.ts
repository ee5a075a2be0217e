import { beforeAll, describe, expect, test } from 'vitest';
import { connect, gate, openTestStore, type Store, startReplica } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
  return store.close;
});

describe.each(['2025-11-25', '2026-07-28'])('the official client of %s', (revision) => {
  async function start(setup?: Parameters<typeof startReplica>[1]) {
    const replica = await startReplica(store, setup);
    return { ...replica, ...(await connect(revision, replica)) };
  }

  test('lists the agents that it may use, by their cards, under names that every model takes', async () => {
    const odd = ['Büro Nr. 1', 'Büro Nr. 1 ', 'x'.repeat(256), 'seller_0123abcd'];
    const metadata = {
      description: 'Buys chairs.',
      skills: [{ name: 'Order', description: 'Places one' }],
      key: 'hush',
    };
    const agents = [{ id: 'buyer', name: 'Buyer', metadata }, ...odd.map((id) => ({ id }))];
    const rig = await start({ daemon: { agents } });
    const { tools } = await rig.client.listTools();
    const names = tools.map(({ name }) => name);
    expect(new Set(names).size).toBe(8);
    for (const name of names) expect(name).toMatch(/^[\w-]{1,40}$/);
    expect(tools[0]).toMatchObject({
      name: 'ask_buyer',
      description: 'Gives a task to the agent "Buyer". Buys chairs.\nSkills:\n- Order: Places one',
      inputSchema: { required: ['message'], properties: { context_id: { type: 'string' } } },
    });
    expect(JSON.stringify(tools)).not.toContain('hush');
    for (const [index, agentId] of odd.entries()) {
      const { task_id } = await rig.call(names[index + 1], { message: 'Hi' });
      expect(await rig.tasks.get(task_id)).toMatchObject({ agentId });
    }

    const narrow = await connect(revision, rig, await rig.token({ agents: [odd[0]] }));
    const listed = (await narrow.client.listTools()).tools.map(({ name }) => name);
    expect(listed).toEqual([names[1], 'get_task', 'answer_question', 'cancel_task']);
    for (const name of ['ask_buyer', names[2], 'ask_nobody', 'constructor', 'approve'])
      await expect(narrow.call(name, { message: 'Hi' })).rejects.toMatchObject({ code: -32602 });
  });

  test('gets progress and then the answer, and continues the conversation', async () => {
    const { call, handler } = await start();
    const held = gate();
    const message = handler.script(
      { type: 'progress', progress: { kind: 'tool', tool: 'grep', status: 'started' } },
      held,
      'Done',
    );
    const onprogress = ({ message }) => message.endsWith('grep started') && held.release();
    const first = await call('ask_buyer', { message, context_id: null }, { onprogress });
    expect(first).toMatchObject({ state: 'completed', text: 'Done', isError: false });
    expect(first.said).toBe(`Done\ntask_id: ${first.task_id}\ncontext_id: ${first.context_id}\nstate: completed`);
    await call('ask_buyer', { message: 'More', context_id: first.context_id });
    expect(handler.turns[1]?.history).toHaveLength(2);
  });

  test('is given the id when the time is up, and another replica gives the answer', async () => {
    const { call, handler, part } = await start({ mcp: { waitMs: 50 } });
    const held = gate();
    const first = await call('ask_buyer', { message: handler.script('Half ', held, 'whole') });
    const { task_id } = first;
    expect(first).toMatchObject({ state: 'working', text: '', isError: false });
    expect(first.said).toContain(`call get_task with {"task_id":"${task_id}"}`);
    const other = await connect(revision, await startReplica(store, { handler, part }));
    expect(await other.call('get_task', { task_id, wait_seconds: 0 })).toMatchObject({ state: 'working' });
    expect(await other.call('get_task', { task_id }, { onprogress: held.release })).toMatchObject({
      text: 'Half whole',
    });
    expect(handler.turns).toHaveLength(1);
  });

  test('is shown an approval that no tool can give, even with credentials that may approve', async () => {
    const rig = await start();
    const { call } = await connect(revision, rig, await rig.token({ role: 'admin' }));
    const paused = await call('ask_buyer', { message: rig.handler.script({ approval: 'rm a' }, { approval: 'rm b' }) });
    const { task_id, context_id, approval } = paused;
    expect(approval).toMatchObject({ action: 'rm a', url: `${rig.base}/decide/${task_id}` });
    for (const shown of ['Action: rm a', approval.url, `"seen_approval":"${approval.id}"`])
      expect(paused.said).toContain(shown);

    for (const text of ['approve', 'Approve.', `approve ${approval.id}`, 'deny', 'yes']) {
      for (const question_id of [undefined, approval.id])
        expect(await call('answer_question', { task_id, text, question_id })).toMatchObject({ isError: true });
      const asked = await call('ask_buyer', { message: text, context_id });
      expect(asked.said).toContain(text === 'yes' ? 'Echo: yes' : 'only a person');
    }
    expect(await call('ask_buyer', { message: `approve ${approval.id}` })).toMatchObject({ isError: true });
    expect(await call('get_task', { task_id })).toMatchObject({ approval });
    expect((await rig.tasks.get(task_id)).decisions).toEqual([]);

    const decide = (id: string, approved: boolean) => ({
      onprogress: ({ progress }) => progress === 1 && rig.tasks.decide(task_id, id, { approved, reason: 'Because' }),
    });
    const second = await call('get_task', { task_id, seen_approval: approval.id }, decide(approval.id, true));
    expect(second.approval.action).toBe('rm b');
    const last = await call(
      'get_task',
      { task_id, seen_approval: second.approval.id },
      decide(second.approval.id, false),
    );
    expect(last).toMatchObject({ text: '[approved][denied]', not_approved: [{ action: 'rm b', outcome: 'denied' }] });
    expect(last.said).toContain('Not approved (denied: Because): rm b');
  });

  test('answers a question, and a repeat never answers the next', async () => {
    const { call, handler } = await start();
    const { task_id, question } = await call('ask_buyer', {
      message: handler.script({ ask: 'Red?' }, { ask: 'Big?' }),
    });
    expect(question.text).toBe('Red?');
    const answer = { task_id, question_id: question.id, text: 'yes' };
    expect(await call('answer_question', answer)).toMatchObject({ question: { text: 'Big?' } });
    expect(await call('answer_question', answer)).toMatchObject({ question: { text: 'Big?' } });
    expect(await call('answer_question', { ...answer, text: 'blue' })).toMatchObject({ isError: true });
    expect(await call('answer_question', { task_id, text: 'no' })).toMatchObject({ text: '[yes][no]' });
  });

  test('cancels, and is told of a failure', async () => {
    const { call, handler } = await start();
    const message = handler.script({ approval: 'rm a' });
    const { task_id } = await call('ask_buyer', { message });
    expect(await call('cancel_task', { task_id })).toMatchObject({ state: 'canceled', isError: false });
    await expect.poll(() => handler.canceled).toEqual([message]);
    expect(await call('get_task', { task_id })).toMatchObject({
      state: 'canceled',
      isError: true,
      not_approved: [{ outcome: 'withdrawn' }],
    });
    const failed = await call('ask_buyer', { message: handler.script('Half', { fail: 'Out of credit' }) });
    expect(failed).toMatchObject({ state: 'failed', isError: true, said: expect.stringContaining('Out of credit') });
  });

  test('gets artifacts and files', async () => {
    const { call, handler } = await start();
    const parts = [
      { type: 'data', data: { total: 3 } },
      { type: 'file', mediaType: 'image/png', base64: '-_8' },
      { type: 'file', mediaType: 'text/csv', filename: 'a b.csv', base64: 'YQ==' },
      { type: 'file', mediaType: 'application/pdf', url: 'https://example.com/a.pdf' },
    ];
    const result = await call('ask_buyer', {
      message: handler.script({ type: 'artifact', artifact: { id: 'quote', parts } }),
    });
    expect(result.artifacts).toEqual([{ name: 'quote', text: '{"total":3}' }]);
    expect(result.content).toMatchObject([
      { text: 'quote:\n{"total":3}' },
      { type: 'text' },
      { type: 'image', data: '+/8=' },
      { type: 'resource', resource: { uri: 'attachment:a%20b.csv', blob: 'YQ==' } },
      { type: 'resource_link', uri: 'https://example.com/a.pdf' },
    ]);
  });

  test('is told what is wrong with its arguments, and starts nothing', async () => {
    const { call, tasks, errors } = await start();
    for (const [given, named] of [
      [{}, 'message'],
      [{ message: ' ' }, 'empty'],
      [{ message: 5 }, 'message'],
      [{ message: 'Hi', task_id: 'a' }, 'task_id'],
      [{ message: 'Hi', context_id: 'a\0' }, 'context_id'],
      [{ message: 'Hi', request_id: 'a'.repeat(300) }, 'request_id'],
    ])
      expect(await call('ask_buyer', given)).toMatchObject({ isError: true, said: expect.stringContaining(named) });
    expect([(await tasks.list()).total, errors]).toEqual([0, []]);
  });

  test("cannot reach another caller's or tenant's task", async () => {
    const rig = await start();
    const { task_id } = await rig.call('ask_buyer', { message: rig.handler.script({ ask: 'Red?' }) });
    const elsewhere = await startReplica(store);
    for (const { call } of [
      await connect(revision, rig, await rig.token({ subject: 'bob' })),
      await connect(revision, elsewhere),
    ]) {
      for (const [name, more] of [
        ['get_task'],
        ['cancel_task'],
        ['answer_question', { text: 'yes', question_id: 'q' }],
      ])
        expect(await call(name, { task_id, ...more })).toMatchObject({ said: `Task ${task_id} was not found.` });
    }
    await expect(connect(revision, rig, await elsewhere.token())).rejects.toThrow();
  });

  test('starts nothing at the limit of streams, and can still read and cancel', async () => {
    const { call, handler, gateway, tasks } = await start({ gateway: { limits: { streamsPerPartition: 1 } } });
    const waiting = call('ask_buyer', { message: handler.script(gate()) });
    await expect.poll(() => handler.turns.length).toBe(1);
    expect(await call('ask_buyer', { message: 'Hi' })).toMatchObject({ said: expect.stringContaining('its limit') });
    const { total, tasks: listed } = await tasks.list();
    expect(total).toBe(1);
    expect(await call('get_task', { task_id: listed[0].id, wait_seconds: 0 })).toMatchObject({ state: 'working' });
    await call('cancel_task', { task_id: listed[0].id });
    expect(await waiting).toMatchObject({ state: 'canceled' });
    await expect.poll(gateway.openStreams).toBe(0);
  });

  test('gets the id when its replica shuts down', async () => {
    const { call, handler, gateway } = await start();
    const result = await call('ask_buyer', { message: handler.script(gate()) }, { onprogress: () => gateway.close() });
    expect(result).toMatchObject({ state: 'working', next: expect.stringContaining('get_task') });
  });

  test('hears that its key was revoked, and the task goes on', async () => {
    const rig = await start();
    const { keys } = rig.daemon.engine;
    const { key, record } = await keys.create(rig.operator, { name: 'model', role: 'caller', mayApprove: false });
    const { call } = await connect(revision, rig, key);
    const onprogress = () => keys.revoke(rig.operator, record.id);
    await expect(call('ask_buyer', { message: rig.handler.script(gate()) }, { onprogress })).rejects.toThrow(
      'no longer valid',
    );
    expect([(await rig.tasks.list()).tasks[0]?.status, rig.errors]).toEqual(['working', []]);
  });
});

describe('a call that is cut short', () => {
  test.each([
    [undefined, 'canceled'],
    ['r1', 'completed'],
  ])('in 2026-07-28, with the request id %s, leaves its task %s', async (request_id, status) => {
    const rig = await startReplica(store);
    const { call } = await connect('2026-07-28', rig);
    const [held, leave] = [gate(), new AbortController()];
    const given = { message: rig.handler.script(held, 'Done'), request_id };
    await expect(call('ask_buyer', given, { signal: leave.signal, onprogress: () => leave.abort() })).rejects.toThrow();
    await expect.poll(rig.gateway.openStreams).toBe(0);
    if (request_id)
      expect(await call('ask_buyer', given, { onprogress: held.release })).toMatchObject({ text: 'Done' });
    await expect.poll(async () => (await rig.tasks.list()).tasks).toMatchObject([{ status }]);
    expect([rig.handler.turns.length, rig.errors]).toEqual([1, []]);
  });
});
