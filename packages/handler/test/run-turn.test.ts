import { once } from 'node:events';
import { HandlerError, textOf } from '@a2a-gateway/handler';
import { runTurn } from '@a2a-gateway/handler/testing';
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
