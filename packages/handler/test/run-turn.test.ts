import { once } from 'node:events';
import { defineHandler, HandlerError, textOf } from '@a2a-gateway/handler';
import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';

const base = { name: 'toy', accepts: ['text/plain'], config: { schema: z.object({}) } };
const text = (value) => ({ type: 'text', text: value });
const checkpoint = (value) => ({ type: 'checkpoint', checkpoint: value });
const approval = { kind: 'approval', id: 'a1', description: 'Deletes files', action: 'rm x' };
const question = { kind: 'question', id: 'q1', parts: [text('Which?')] };

test('folds text, artifacts and usage', async () => {
  async function* askModel() {
    yield* [text('draft'), { type: 'replace-text', text: 'Hello' }, text('!')];
    for (const version of ['old', 'new']) {
      yield { type: 'artifact', artifact: { id: 'a', parts: [text(version)] } };
      yield { type: 'usage', usage: { inputTokens: 1, outputTokens: 2 } };
    }
  }
  expect(await runTurn({ ...base, askModel }, { message: 'hi' })).toMatchObject({
    state: 'completed',
    text: 'Hello!',
    artifacts: [{ id: 'a', parts: [text('new')] }],
    usage: { inputTokens: 2, outputTokens: 4 },
  });
});

test.each([
  ['busy', 'submitted'],
  ['canceled', 'canceled'],
  ['rejected', 'rejected'],
  ['unreachable', 'failed'],
])('a %s error leaves the task %s', async (code, state) => {
  const error = new HandlerError('No', { code });
  const askModel = () => {
    throw error;
  };
  expect(await runTurn({ ...base, askModel }, { message: 'hi' })).toMatchObject({ state, error });
});

test('without answer, the reply starts a new turn that has the earlier messages', async () => {
  const turns = [];
  async function* askModel(turn) {
    turns.push(turn);
    if (turn.reply) return yield { type: 'replace-text', text: textOf(turn.parts) };
    yield* [text('Well. '), { type: 'pause', pause: question }, text('never read')];
  }
  expect(await runTurn({ ...base, askModel }, { message: 'hi', replies: ['blue'] })).toMatchObject({
    text: 'Well. \n\nblue',
  });
  expect(turns[1].id).not.toBe(turns[0].id);
  expect(turns[1].history.map(({ role, parts }) => [role, textOf(parts)])).toEqual([
    ['user', 'hi'],
    ['agent', 'Well. \nWhich?'],
  ]);
  expect(await runTurn({ ...base, askModel }, { message: 'hi' })).toMatchObject({ state: 'input-required' });
});

test('a keepOpen pause is answered beside the stream, or left to lapse', async () => {
  const decision = Promise.withResolvers();
  const handler = {
    ...base,
    async *askModel() {
      yield* [checkpoint(1), { type: 'pause', pause: { ...approval, id: 'a0' }, keepOpen: true }];
      yield* [
        { type: 'pause-lapsed', pauseId: 'a0' },
        { type: 'pause', pause: approval, keepOpen: true },
      ];
      yield text(await decision.promise);
    },
    answer: async (_turn, _checkpoint, reply) => decision.resolve(`${reply.pauseId} ${reply.approved}`),
  };
  const result = await runTurn(handler, { message: 'hi', replies: [null, { approved: false }] });
  expect(result).toMatchObject({ state: 'completed', text: 'a1 false' });
  await expect(runTurn(handler, { message: 'hi', replies: ['text'] })).rejects.toThrow(/approval, .* approved: true/);
});

test.each([
  [undefined, 'Well. new', 1],
  ['after-answer', 'Well. old', 1],
  ['before-answer', 'Well. old', 0],
])('resume keeps the text up to a pause, with the crash %s', async (crashOnReply, expected, deliveries) => {
  let answers = 0;
  const handler = {
    ...base,
    async *askModel() {
      yield* [checkpoint('old'), text('Well. '), { type: 'pause', pause: approval }];
    },
    answer: async () => ++answers && 'new',
    async *resume(_turn, from) {
      yield text(from);
    },
  };
  const result = await runTurn(handler, { message: 'hi', replies: [{ approved: true }], crashOnReply });
  expect([result.text, answers]).toEqual([expected, deliveries]);
});

test('a cancel aborts a run that never has a checkpoint', async () => {
  const handler = {
    ...base,
    async *askModel({ signal }) {
      yield text('early');
      await once(signal, 'abort');
    },
    cancel: () => expect.unreachable(),
  };
  expect(await runTurn(handler, { message: 'hi', cancelWhen: () => true })).toMatchObject({ state: 'canceled' });
});

test('a cancel before any text waits for the checkpoint, and made handlers are closed', async () => {
  const calls = [];
  const create = () => ({
    ...base,
    async *askModel() {
      yield* [{ type: 'progress', progress: { kind: 'note' } }, checkpoint('run-1'), text('late')];
    },
    cancel: async (_turn, run) => void calls.push(run),
    close: async () => void calls.push('close'),
  });
  expect(await runTurn(create, { message: 'hi', cancelWhen: () => true })).toMatchObject({
    state: 'canceled',
    text: '',
  });
  expect(calls).toEqual(['run-1', 'run-1', 'close']);
});

test('the run of a failed task is canceled', async () => {
  const canceled = [];
  const handler = {
    ...base,
    async *askModel() {
      yield checkpoint('run-1');
      throw new HandlerError('Too slow');
    },
    cancel: async (_turn, run) => void canceled.push(run),
  };
  expect(await runTurn(handler, { message: 'hi' })).toMatchObject({ state: 'failed' });
  expect(canceled).toEqual(['run-1']);
});

test('a handler with no config is told who calls, and what they sent', async () => {
  const turns = [];
  const handler = defineHandler({
    name: 'toy',
    accepts: ['text/plain'],
    async *askModel(turn) {
      turns.push(turn);
      yield text('Hello');
    },
  });
  const fields = {
    partition: 'a2a#acme',
    caller: { subject: 'ada', role: 'operator' },
    agentId: 'shop',
    taskId: 't1',
    metadata: { order: 7 },
    acceptedOutputModes: ['text/plain'],
    extensions: ['urn:x'],
    referenceTaskIds: ['t0'],
  };
  await runTurn(handler, { message: 'hi', ...fields });
  await checkHandler(handler, { scenarios: [{ message: 'hi', expect: { text: 'Hello' } }] });
  expect(turns).toMatchObject([{ ...fields, config: {} }, { caller: { subject: 'tester', role: 'caller' } }]);
});

test("a pause's state reaches only the turn that its reply starts, and a function can reply", async () => {
  const pauses = [{ ...approval, state: { step: 1 } }, question, approval];
  const turns = [];
  async function* askModel(turn) {
    yield { type: 'pause', pause: pauses[turns.push(turn) - 1] };
  }
  const caller = { subject: 'ada', role: 'caller' };
  const replies = async (pause) => (pause.state ? { approved: true, by: 'olga' } : pause.parts && 'blue');
  expect(await runTurn({ ...base, askModel }, { message: 'hi', replies, caller })).toMatchObject({
    state: 'input-required',
  });
  expect(turns.map(({ state, reply }) => [state, reply?.by])).toEqual([
    [undefined, undefined],
    [{ step: 1 }, 'olga'],
    [undefined, 'ada'],
  ]);

  turns.length = 0;
  const failing = runTurn({ ...base, askModel }, { message: 'hi', replies: () => expect.unreachable('wrong pause') });
  await expect(failing).rejects.toThrow(/replies function threw: .*wrong pause/);
});

test.each([
  [false, { text: 'ab from 2', usage: { inputTokens: 1 }, artifacts: [] }],
  [true, { text: 'abc from 3', usage: { inputTokens: 2 }, artifacts: [{ id: 'late' }] }],
])('a takeover goes back to what is stored, with keepCheckpoints %s', async (keepCheckpoints, expected) => {
  const usage = { type: 'usage', usage: { inputTokens: 1, outputTokens: 1 } };
  const handler = {
    ...base,
    async *askModel() {
      yield* [checkpoint(1), text('ab'), usage, { ...checkpoint(2), durable: true }, text('c'), usage];
      yield* [{ type: 'artifact', artifact: { id: 'late', parts: [text('x')] } }, checkpoint(3), usage, text('d')];
    },
    async *resume(_turn, from) {
      yield text(` from ${from}`);
    },
  };
  const takeOverWhen = (event) => event.text === 'd';
  expect(await runTurn(handler, { message: 'hi', takeOverWhen, keepCheckpoints })).toMatchObject(expected);
});

test('a run whose first checkpoint was lost goes on only if recover finds it', async () => {
  const handler = {
    ...base,
    async *askModel() {
      yield checkpoint('lost');
    },
    async *resume(_turn, from) {
      yield text(from);
    },
  };
  const options = { message: 'hi', crashOnStart: true };
  expect(await runTurn(handler, options)).toMatchObject({ state: 'failed' });
  expect(await runTurn({ ...handler, recover: async () => 'found' }, options)).toMatchObject({ text: 'found' });
});
