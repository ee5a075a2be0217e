import { HandlerError } from '@a2a-gateway/handler';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import { createBackend, newTenant, say, startEngine, watch } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

function setUp(options = {}, overrides = {}) {
  const backend = createBackend(overrides);
  const as = newTenant();
  const engine = startEngine(store, backend, options);
  const run = async (index = 0) => {
    await expect.poll(() => backend.runs.length).toBeGreaterThan(index);
    return backend.runs[index]!;
  };
  return { backend, as, engine, run };
}

describe('running', () => {
  test('text reaches a subscriber before it is stored, and the log holds it in few entries', async () => {
    const { as, engine, run } = setUp({ timing: { flushMs: 60_000 } });
    const sent = await engine.send(as(), say('hi'));
    const seen = watch(sent);
    (await run()).push(...Array.from({ length: 500 }, () => 'ab'));
    await expect.poll(() => seen.answer.length).toBe(1000);
    expect((await engine.get(as(), sent.snapshot.id)).answer).toBe(seen.answer);

    (await run()).push('end');
    await expect.poll(() => seen.ended).toBe(true);
    expect(seen.statuses).toEqual(['submitted', 'working', 'completed']);
    expect(await store.log.read({ partition: as().partition, taskId: sent.snapshot.id }, 0)).toHaveLength(3);
    expect((await engine.get(as(), sent.snapshot.id)).answer).toBe('ab'.repeat(500));
  });

  test("a finished task's long log is compacted and reads the same", async () => {
    const { as, engine, run } = setUp();
    const sent = await engine.send(as(), say('hi'));
    const ref = { partition: as().partition, taskId: sent.snapshot.id };
    for (let entries = 3; entries < 9; entries++) {
      (await run()).push(`${entries} `);
      await expect.poll(async () => (await store.log.read(ref, 0)).at(-1)?.body).toContain(`"${entries} "`);
    }
    (await run()).push({ type: 'artifact', artifact: { id: 'a', parts: [{ type: 'data', data: 1 }] } }, 'end');
    const finished = await sent.settled();
    expect(await store.log.read(ref, 0)).toHaveLength(2);
    expect(finished.answer).toBe('3 4 5 6 7 8 ');
    expect(await engine.get(as(), ref.taskId)).toEqual(finished);
  });

  test('a rewritten answer replaces the text, and one that only grew appends', async () => {
    const { as, engine, run } = setUp();
    const seen = watch(await engine.send(as(), say('hi')));
    (await run()).push('dra', { type: 'replace-text', text: 'draft' }, { type: 'replace-text', text: 'final' }, 'end');
    await expect.poll(() => seen.ended).toBe(true);
    expect(seen.updates.filter(({ type }) => type !== 'status')).toEqual([
      { type: 'text', text: 'dra' },
      { type: 'text', text: 'ft' },
      { type: 'replace', answer: 'final' },
    ]);
  });

  test.each([
    [new HandlerError('Set the key.'), 'failed', 'Set the key.'],
    [new HandlerError('Stopped there.', { code: 'canceled' }), 'canceled', 'Stopped there.'],
    [new HandlerError('Not for me.', { code: 'rejected' }), 'rejected', 'Not for me.'],
    [new Error('password=hunter2'), 'failed', "The agent failed unexpectedly. The gateway's log has the cause."],
  ])('%s ends the task as %s', async (error, status, reason) => {
    const { as, engine, run } = setUp();
    const sent = await engine.send(as(), say('hi'));
    (await run()).push('so far', error);
    expect(await sent.settled()).toMatchObject({ status, reason, answer: 'so far' });
  });

  test('an event that is not JSON fails only its own task', async () => {
    const { as, engine, run } = setUp();
    const [bad, good] = [await engine.send(as(), say('bad')), await engine.send(as(), say('good'))];
    (await run(0)).push({ type: 'artifact', artifact: { id: 'a', parts: [{ type: 'data', data: 1n as never }] } });
    (await run(1)).push('fine', 'end');
    expect([(await bad.settled()).status, (await good.settled()).status]).toEqual(['failed', 'completed']);
  });

  test('a part that the agent cannot take is refused', async () => {
    const { as, engine, backend } = setUp();
    const file = (mediaType: string) => ({
      message: { parts: [{ type: 'file' as const, mediaType, base64: 'AA==' }] },
    });
    await expect(engine.send(as(), file('application/zip'))).rejects.toMatchObject({
      code: 'unsupported-content',
      field: 'message.parts[0]',
    });
    expect(backend.runs).toEqual([]);
    expect((await engine.send(as(), file('Image/PNG; x=1'))).snapshot.status).toBe('submitted');
  });
});

describe('retries', () => {
  test('the same message, sent together or later, is one task and one run', async () => {
    const { as, engine, run, backend } = setUp();
    const sends = await Promise.all([1, 2, 3].map(() => engine.send(as(), say('hi', { id: 'm' }))));
    (await run()).push('once', 'end');
    const tasks = await Promise.all(sends.map((sent) => sent.settled()));
    tasks.push(await (await engine.send(as(), say('hi', { id: 'm' }))).settled());
    expect(new Set(tasks.map(({ id, answer, contextId }) => `${id} ${contextId} ${answer}`)).size).toBe(1);
    expect(backend.runs).toHaveLength(1);
  });

  test('other content, another caller, another context or no message id is another task', async () => {
    const { as, engine } = setUp();
    const sends = [
      engine.send(as(), say('hi', { id: 'm' })),
      engine.send(as(), say('ho', { id: 'm' })),
      engine.send(as('bob'), say('hi', { id: 'm' })),
      engine.send(as(), say('hi', { id: 'm', contextId: 'c' })),
      engine.send(as(), say('hi')),
      engine.send(as(), say('hi')),
    ];
    expect(new Set((await Promise.all(sends)).map(({ snapshot }) => snapshot.id)).size).toBe(6);
  });

  test("a caller's own task id is refused for any other request", async () => {
    const { as, engine } = setUp();
    await engine.send(as(), say('hi', { newTaskId: 't' }));
    await expect(engine.send(as(), say('ho', { newTaskId: 't' }))).rejects.toMatchObject({ code: 'task-id-taken' });
    await expect(engine.send(as('bob'), say('hi', { newTaskId: 't' }))).rejects.toMatchObject({
      code: 'task-id-taken',
    });
  });
});

describe('conversations', () => {
  const text = (role: string, words: string) => ({ role, parts: [{ type: 'text', text: words }] });

  test("a context's earlier turns reach the model exactly, and only its own caller's", async () => {
    const { as, engine, backend } = setUp({ limits: { historyMessages: 4 } });
    backend.onStart = (run) => run.push(`re ${backend.runs.length}\0\ud83d`, 'end');
    for (const words of ['a', 'b\0', 'c', 'd'])
      await (await engine.send(as(), say(words, { contextId: 'x' }))).settled();
    await (await engine.send(as('bob'), say('e', { contextId: 'x' }))).settled();

    const [first, , , last, bobs] = backend.runs.map(({ turn }) => turn);
    expect(last!.history).toEqual([
      text('user', 'b\0'),
      text('agent', 're 1\0\ud83d'),
      text('user', 'c'),
      text('agent', 're 2\0\ud83d'),
    ]);
    expect(last!.conversationKey).toBe(first!.conversationKey);
    expect(bobs!.history).toEqual([]);
    expect(bobs!.conversationKey).not.toBe(first!.conversationKey);
  });

  test('a message to a working task becomes its next turn', async () => {
    const { as, engine, run } = setUp();
    const { snapshot } = await engine.send(as(), say('first'));
    await run();
    const followed = await engine.send(as(), say('second', { taskId: snapshot.id }));
    (await run(0)).push('One.', 'end');
    (await run(1)).push('draft', { type: 'replace-text', text: 'Two.' }, 'end');
    expect(await followed.settled()).toMatchObject({ status: 'completed', answer: 'One.\n\nTwo.' });
    expect((await run(1)).turn).toMatchObject({
      parts: [{ text: 'second' }],
      history: [text('user', 'first'), text('agent', 'One.')],
    });
    await expect(engine.send(as(), say('third', { taskId: snapshot.id }))).rejects.toMatchObject({
      code: 'task-finished',
    });
  });

  test("a handler without `answer` gets a question's reply as the next message", async () => {
    const { as, engine, run } = setUp({}, { answer: undefined });
    const sent = await engine.send(as(), say('book'));
    (await run()).push({
      type: 'pause',
      pause: { kind: 'question', id: 'q', parts: [{ type: 'text', text: 'Where?' }] },
    });
    const { id } = await sent.settled();
    const replied = await engine.send(as(), say('no 5', { taskId: id }));
    (await run(1)).push('Booked.', 'end');
    expect((await replied.settled()).answer).toBe('Booked.');
    expect((await run(1)).turn).toMatchObject({
      reply: { kind: 'question', pauseId: 'q', parts: [{ text: 'no 5' }] },
      history: [text('user', 'book'), text('agent', 'Where?')],
    });
  });
});

describe('cancelling', () => {
  test('stops the run, can be repeated, and refuses a completed task', async () => {
    const { as, engine, run } = setUp();
    const { snapshot } = await engine.send(as(), say('hi'));
    const first = await run();
    expect((await engine.cancel(as(), snapshot.id)).status).toBe('canceled');
    expect((await engine.cancel(as(), snapshot.id)).status).toBe('canceled');
    await expect.poll(() => first.cancels).toBe(1);
    expect(first.turn.signal.aborted).toBe(true);

    const second = await engine.send(as(), say('ho'));
    (await run(1)).push('end');
    await expect(engine.cancel(as(), (await second.settled()).id)).rejects.toMatchObject({ code: 'not-cancelable' });
  });

  test("a cancel that comes before the run's id is delivered when the id arrives", async () => {
    const { as, engine, run, backend } = setUp();
    backend.onStart = () => {};
    const { snapshot } = await engine.send(as(), say('hi'));
    const slow = await run();
    await engine.cancel(as(), snapshot.id);
    slow.checkpoint().push('too late');
    await expect.poll(() => slow.cancels).toBe(1);
    expect(await engine.get(as(), snapshot.id)).toMatchObject({ status: 'canceled', answer: '' });
  });

  test('stays due while the backend refuses it', async () => {
    let tries = 0;
    const cancel = async (turn) => {
      if (turn.parts[0].text === 'stubborn' && ++tries < 3) throw new HandlerError('Down.');
    };
    const { as, engine, run } = setUp({ timing: { leaseMs: 800 } }, { cancel });
    const { snapshot } = await engine.send(as(), say('stubborn'));
    await run();
    await engine.cancel(as(), snapshot.id);
    await expect.poll(() => tries).toBe(3);
    await expect.poll(() => engine.remove(as('root', 'admin'), snapshot.id)).toBeUndefined();
    await expect(engine.get(as(), snapshot.id)).rejects.toMatchObject({ code: 'task-not-found' });
  });
});

test("a busy backend leaves tasks queued, and one tenant's queue does not shut out another", async () => {
  const { as, engine, backend } = setUp();
  const other = newTenant();
  let isFull = true;
  let refusals = 0;
  backend.onStart = (run) => {
    if (!isFull) return run.push('end');
    refusals++;
    throw new HandlerError('Full.', { code: 'busy', retryAfterMs: 20 });
  };
  const flood = await Promise.all(Array.from({ length: 12 }, () => engine.send(as(), say('flood'))));
  await expect.poll(() => refusals).toBeGreaterThan(12);
  const modest = await engine.send(other(), say('modest'));
  const before = refusals;
  await expect.poll(() => refusals).toBeGreaterThan(before + 1);
  expect(flood.map((sent) => sent.current().status)).toEqual(Array(12).fill('submitted'));

  isFull = false;
  const tasks = await Promise.all([...flood, modest].map((sent) => sent.settled()));
  expect(tasks.map(({ status }) => status)).toEqual(Array(13).fill('completed'));
  expect(backend.runs).toHaveLength(13);
  expect(backend.runs.findIndex(({ turn }) => JSON.stringify(turn.parts).includes('modest'))).toBeLessThan(4);
});

describe('who sees what', () => {
  test("another caller's or tenant's task looks absent, and an operator sees all of its own partition's", async () => {
    const { as, engine } = setUp();
    const { id } = (await engine.send(as(), say('hi'))).snapshot;
    const strangers = [
      as('bob'),
      as('ann', 'approver'),
      newTenant()('root', 'admin'),
      as('alice', 'caller', { agents: ['x'] }),
      { ...as(), agentId: 'x' },
    ];
    for (const stranger of strangers) {
      for (const attempt of [engine.get, engine.cancel, engine.subscribe, engine.pushConfigs]) {
        await expect(attempt.call(engine, stranger, id)).rejects.toMatchObject({ code: 'task-not-found' });
      }
      await expect(engine.send(stranger, say('x', { taskId: id }))).rejects.toMatchObject({ code: 'task-not-found' });
      expect(await engine.list(stranger, { limit: 10 })).toMatchObject({ tasks: [], total: 0 });
    }
    expect((await engine.list(as('olga', 'operator'), { limit: 10 })).tasks).toMatchObject([{ id }]);
    await expect(engine.send(as('olga', 'operator'), say('x', { taskId: id }))).rejects.toMatchObject({
      code: 'forbidden',
    });
    await expect(engine.send(as('ann', 'approver'), say('x'))).rejects.toMatchObject({ code: 'forbidden' });
  });
});
