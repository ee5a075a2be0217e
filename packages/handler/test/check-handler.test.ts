import { once } from 'node:events';
import { defineHandler, HandlerError, textOf } from '@a2a-gateway/handler';
import { ContractError, checkHandler } from '@a2a-gateway/handler/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';

const schema = z.object({ url: z.url(), api_key: z.string(), timeout: z.coerce.number().default(5) });
const spec = { schema, secrets: ['api_key'], addresses: ['url'], env: { timeout: 'TOY_TIMEOUT' } };
const words = ['one ', 'two ', 'three'];

/** A correct handler with every optional method, over a backend that outlives its instances. */
function toy() {
  const runs = new Map();
  const authorize = (config) => {
    if (config.api_key !== 'right-key') throw new HandlerError('The key was refused.', { code: 'unauthorized' });
  };
  async function* follow(turn, { at }) {
    const run = runs.get(turn.id);
    yield { type: 'checkpoint', checkpoint: { at } };
    if (run.prompt === 'fail') throw new HandlerError('It broke.');
    if (run.prompt === 'endless') await once(turn.signal, 'abort');
    if (run.prompt === 'ask' && !run.reply) yield { type: 'pause', pause: question };
    for (; at < words.length; at++) {
      yield { type: 'text', text: words[at] };
      yield { type: 'checkpoint', checkpoint: { at: at + 1 } };
    }
  }
  const handler = defineHandler({
    name: 'toy',
    config: spec,
    accepts: ['text/plain'],
    async *askModel(turn) {
      authorize(turn.config);
      runs.set(turn.id, { prompt: textOf(turn.parts) });
      yield* follow(turn, { at: 0 });
    },
    answer: async (turn, _checkpoint, reply) => void Object.assign(runs.get(turn.id), { reply }),
    resume: follow,
    cancel: async (turn) => void runs.delete(turn.id),
    health: async (config) => authorize(config),
  });
  const options = {
    config: { url: 'http://127.0.0.1', api_key: 'right-key' },
    scenarios: [
      { message: 'hi', expect: { text: 'one two three' } },
      { message: 'ask', replies: ['blue'], expect: { text: 'one two three' } },
      { message: 'fail', expect: { state: 'failed', error: 'It broke' } },
    ],
    endless: { message: 'endless', stopped: () => ![...runs.values()].some((run) => run.prompt === 'endless') },
    refusedConfigs: [{ api_key: 'wrong-key' }],
    timeoutMs: 300,
    abortTimeoutMs: 100,
  };
  return { handler, options, runs };
}

const question = { kind: 'question', id: 'q', parts: [{ type: 'text', text: 'Which colour?' }] };
const approval = { kind: 'approval', id: 'a', description: 'It costs money', action: 'pay 5' };
const checkpoint = { type: 'checkpoint', checkpoint: { at: 0 } };
const never = () => new Promise(() => {});
const throwing = (error) => async () => Promise.reject(error);
const yielding = (...events) => ({
  async *askModel() {
    for (const event of events) {
      if (event instanceof Error) throw event;
      yield await (typeof event === 'function' ? event() : event);
    }
  },
});
const on = (prompt, ...events) => {
  return ({ handler }) => ({
    askModel: (turn) => (textOf(turn.parts) === prompt ? yielding(...events) : handler).askModel(turn),
  });
};
const circular = {};
circular.self = circular;

test('a correct handler passes', async () => {
  const { handler, options } = toy();
  await expect(checkHandler(handler, options)).resolves.toBeUndefined();
});

test.each([
  ['no name', { name: '' }, /needs a name/],
  ['a bad media type', { accepts: ['text'] }, /media type/],
  ['an unknown secret', { config: { ...spec, secrets: ['apikey'] } }, /config.secrets names "apikey"/],
  ['an unknown address', { config: { ...spec, addresses: ['host'] } }, /config.addresses names "host"/],
  ['an unknown variable', { config: { ...spec, env: { port: 'PORT' } } }, /config.env names "port"/],
  ['an unlisted URL', { config: { ...spec, addresses: [] } }, /"url" is a URL/],
  ['an unlisted secret', { config: { ...spec, secrets: [] } }, /"api_key" is named like a secret/],
  ['a schema of a string', { config: { schema: z.string() } }, /must describe an object/],
  ['a schema with no JSON form', { config: { schema: z.object({ at: z.date() }) } }, /convert to JSON Schema/],
  ['refused settings', { config: { ...spec, schema: schema.extend({ n: z.string() }) } }, /refuses these settings. n:/],
  [
    'an uncoerced number',
    { config: { ...spec, schema: schema.extend({ timeout: z.number().default(5) }) } },
    /"timeout" has an environment variable/,
  ],
  ['no generator', { askModel: async () => 'hi' }, /async iterable/],
  ['a bare string', yielding('hi'), /known type/],
  ['text that is no string', yielding({ type: 'text' }), /a string as its text/],
  ['an empty checkpoint', yielding({ type: 'checkpoint' }), /needs a checkpoint/],
  ['an empty artifact', yielding({ type: 'artifact', artifact: { id: 'a', parts: [] } }), /one valid part/],
  ['unknown progress', yielding({ type: 'progress', progress: { kind: 'x' } }), /tool, reasoning or note/],
  ['half a usage', yielding({ type: 'usage', usage: { inputTokens: 1 } }), /token counts/],
  ['an approval of nothing', yielding({ type: 'pause', pause: { kind: 'approval', id: 'a' } }), /an action/],
  ['a durable that is no boolean', yielding({ ...checkpoint, durable: 'yes' }), /true or false as durable/],
  ['a tool with no name', yielding({ type: 'pause', pause: { ...approval, tool: '' } }), /a tool's name/],
  ['arguments of no tool', yielding({ type: 'pause', pause: { ...approval, arguments: {} } }), /the tool that takes/],
  [
    'state that is not JSON',
    yielding({ type: 'pause', pause: { ...question, state: new Map() } }),
    /pause.state does not/,
  ],
  ['a late notStarted', yielding(checkpoint, new HandlerError('Away', { notStarted: true })), /notStarted promises/],
  ['a recover that skips text', { recover: async () => ({ at: 1 }) }, /before the first checkpoint.*got "two three"/],
  ['a lapse of no pause', yielding({ type: 'pause-lapsed', pauseId: 'x' }), /no pause had that id/],
  ...[new Date(), new Map(), 1n, Number.NaN, [undefined], circular].map((at) => [
    `a checkpoint holding a ${at.constructor.name}`,
    yielding({ type: 'checkpoint', checkpoint: { at } }),
    /event.checkpoint.at\S* does not survive JSON/,
  ]),
  ['a result of answer that is not JSON', { answer: async () => ({ at: new Date() }) }, /checkpoint.at does not/],
  ['a wrong answer', yielding({ type: 'text', text: 'no' }), /Scenario 1: Expected the answer "one two three"/],
  ['a wrong state', on('fail'), /Scenario 3: Expected failed, got completed/],
  ['a wrong error', on('fail', new HandlerError('Other')), /Expected the error "It broke"/],
  ['an unreadable error', on('fail', new Error('It broke.')), /only a HandlerError/],
  ['a hung stream', yielding(never), /No event came/],
  ['a late busy', yielding(checkpoint, new HandlerError('Full', { code: 'busy' })), /before the first event/],
  ['a skipped pause', on('ask', { type: 'text', text: 'one two three' }), /1 replies, but 0 pauses/],
  ['a pause before any checkpoint', on('ask', { type: 'pause', pause: question }), /yield one before the pause/],
  ['answer without resume', { resume: undefined }, /resume must follow answer/],
  ['a hung answer', { answer: never }, /answer did not return/],
  [
    'keepOpen without answer',
    { ...yielding({ type: 'pause', pause: question, keepOpen: true }), answer: undefined },
    /needs an answer method/,
  ],
  ['an ignored signal', on('endless', checkpoint, never), /Endless run: The stream did not end after turn.signal/],
  ['a cancel that stops nothing', { cancel: async () => {} }, /still running after the cancel/],
  ['a cancel that throws', { cancel: throwing(new Error('no')) }, /cancel while paused: cancel threw for a run\./],
  [
    'a cancel that minds a run being gone',
    ({ runs }) => ({ cancel: async (turn) => runs.delete(turn.id) || Promise.reject(new Error('404')) }),
    /already gone/,
  ],
  [
    'a resume that repeats text',
    ({ handler }) => ({ resume: (turn) => handler.resume(turn, { at: 0 }) }),
    /takeover after text event 2.*got "one one two three"/,
  ],
  ['a resume that loses text', { resume: yielding().askModel }, /takeover after text event 1.*got ""/],
  [
    'a resume that takes a lost reply for the end',
    ({ handler, runs }) => ({
      resume: (turn, at) => (turn.reply && !runs.get(turn.id).reply ? yielding().askModel() : handler.resume(turn, at)),
    }),
    /crash before-answer/,
  ],
  [
    "a resume that needs answer's checkpoint",
    ({ handler }) => ({
      answer: (...args) => handler.answer(...args).then(() => ({ at: 0, answered: true })),
      resume: (turn, at) => (turn.reply && !at.answered ? yielding().askModel() : handler.resume(turn, at)),
    }),
    /Scenario 2/,
  ],
  ['a secret in an event', yielding({ type: 'checkpoint', checkpoint: 'right-key' }), /"api_key" is in a checkpoint/],
  ['a secret in an error', on('fail', new HandlerError('It broke: right-key')), /"api_key" is in an error/],
  ['a secret in a cause', on('fail', new HandlerError('It broke', { cause: new Error('right-key') })), /in an error/],
  ['a secret from health', { health: throwing(new HandlerError('right-key')) }, /an error from health/],
  ['health that always fails', { health: throwing(new HandlerError('Down')) }, /refused working settings: Down/],
  ['health that never fails', { health: async () => {} }, /Refused config 1: health must throw/],
])('%s is refused', async (_name, fault, message) => {
  const backend = toy();
  const broken = { ...backend.handler, ...(typeof fault === 'function' ? fault(backend) : fault) };
  const error = await checkHandler(broken, backend.options).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(ContractError);
  expect(error.message).toMatch(message);
});

test('a handler that keeps its runs in memory fails the takeover when it is given as a function', async () => {
  await expect(checkHandler(() => toy().handler, toy().options)).rejects.toThrow(/takeover.*got failed/);
});

test('a check with no scenario is refused', async () => {
  await expect(checkHandler(toy().handler, { scenarios: [] })).rejects.toThrow(/at least one scenario/);
});

function checkPayer(durable) {
  let payments = 0;
  const payer = defineHandler({
    name: 'payer',
    accepts: ['text/plain'],
    async *askModel() {
      yield { type: 'checkpoint', checkpoint: 'asking' };
      yield { type: 'pause', pause: approval };
    },
    answer: async () => 'approved',
    async *resume(_turn, step) {
      if (step === 'asking') return yield { type: 'pause', pause: approval };
      if (step === 'paying') throw new HandlerError('It may have been paid.');
      if (step === 'approved') {
        yield { type: 'checkpoint', checkpoint: 'paying', durable };
        payments++;
        yield { type: 'checkpoint', checkpoint: 'paid' };
      }
      yield { type: 'text', text: 'Paid' };
    },
  });
  const scenario = { message: 'pay', replies: () => ({ approved: true }), actions: () => payments };
  return checkHandler(payer, { scenarios: [{ ...scenario, expect: { text: 'Paid' } }] });
}

test('a handler that can pay twice is refused, until its checkpoint is durable', async () => {
  await expect(checkPayer(false)).rejects.toThrow(/acted 2 times, not 1. Yield a durable checkpoint/);
  await expect(checkPayer(true)).resolves.toBeUndefined();
});
