import { checkHandler, type RunOptions, runTurn } from '@a2a-gateway/handler/testing';
import { type FakeHermesOptions, type Script, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createHermesHandler } from '../src/index.ts';
import { denialsOf, drive, newHandler, settingsOf } from './drive.ts';

const never = new Promise(() => {});
const twoCommands: Script = [{ approval: 'first' }, { approval: 'second' }, 'Done'];
const [yes, no] = [{ approved: true }, { approved: false }];

async function startNewer(replay: boolean, script?: Script, options?: FakeHermesOptions) {
  const hermes = await startFakeHermes({ script, newer: { replay, profile: 'work' }, ...options });
  onTestFinished(() => hermes.close());
  const send = (run: Partial<RunOptions> = {}) =>
    runTurn(createHermesHandler, { message: 'Go', ...run, config: { ...settingsOf(hermes), ...run.config } });
  return { hermes, send, outcomes: () => hermes.runs.at(-1)?.approvals.map(({ outcome }) => outcome) };
}

describe.each([false, true])('a newer Hermes, with replay %s', (replay) => {
  const start = (script?: Script, options?: FakeHermesOptions) => startNewer(replay, script, options);

  test('keeps the contract, and no crash starts a second run', async () => {
    const { hermes } = await start(['Let me look.', { tool: 'search' }, { tokens: ['One', ' two'], everyMs: 2 }]);
    await checkHandler(createHermesHandler, {
      config: settingsOf(hermes),
      scenarios: [{ message: 'Count', actions: () => hermes.runs.length, expect: { text: 'One two' } }],
    });
  });

  test('is sent no model unless one is set, and waits for its subagents', async () => {
    const { send } = await start([{ delegate: 'Found it' }]);
    expect(await send()).toMatchObject({ state: 'completed', text: 'Found it' });
    expect((await send({ config: { hermes_model: 'hermes-agent' } })).error?.message).toMatch('Unknown model');
  });

  test.each([
    ['failed', 'failed', 'Hermes failed: the turn ended early (a_limit)'],
    ['cancelled', 'canceled', 'The run was stopped in Hermes (a_limit).'],
  ] as const)('keeps the output, usage and reason of a %s run', async (status, state, message) => {
    const { send } = await start([{ cut: true }, 'So far', { exit: 'a_limit', status }]);
    expect(await send()).toMatchObject({ state, text: 'So far', usage: { inputTokens: 11 }, error: { message } });
  });

  test('says that a restart interrupted the run', async () => {
    const { hermes, send } = await start(['Working', { wait: never }]);
    const { error } = await send({ cancelWhen: (event) => void (event.type === 'text' && hermes.restart()) });
    expect(error?.message).toBe('Hermes failed: it stopped during the run');
  });

  test('finds a run whose id was lost with the reply, or in a crash', async () => {
    const { hermes, send, outcomes } = await start(twoCommands);
    hermes.repliesToLose = 1;
    expect(await send({ replies: [yes, no] })).toMatchObject({ state: 'completed', text: 'Done' });
    expect(await send({ replies: [yes, no], crashOnStart: true })).toMatchObject({ text: 'Done', artifacts: [] });
    expect([hermes.runs.length, outcomes()]).toEqual([2, ['once', 'deny']]);
  });

  test('starts no second run for a turn whose history has changed', async () => {
    const { hermes } = await start();
    const { turn, ended } = drive(hermes, 'Go');
    await ended;
    const history = [{ role: 'user', parts: [{ type: 'text', text: 'Meanwhile' }] }];
    await expect(newHandler().recover({ ...turn, history })).rejects.toThrow('may have started');
    expect(hermes.runs).toHaveLength(1);
  });

  test('shows requests that are open together one at a time', async () => {
    const { send, outcomes } = await start([{ approval: ['first', '', 'third'] }, 'Done']);
    const { pauses, events } = await send({ replies: [no, yes] });
    expect(pauses.map(({ action }) => action)).toEqual(['first', 'third']);
    expect(outcomes()).toEqual(['deny', 'deny', 'once']);
    expect(denialsOf(events)).toEqual([{ reason: 'unconfirmed', command: null }]);
  });

  test('shows every command once, wherever a takeover comes', async () => {
    const { send } = await start(twoCommands);
    const count = (await send({ replies: [yes, no] })).events.length;
    const takeovers = Array.from({ length: count }, async (_, at) => {
      const { send, outcomes } = await start(twoCommands);
      const { text, pauses, artifacts } = await send({ replies: [yes, no], takeOverWhen: () => at-- === 0 });
      return [text, pauses.map(({ action }) => action), artifacts, outcomes()];
    });
    expect(await Promise.all(takeovers)).toEqual(
      Array(count).fill(['Done', ['first', 'second'], [], ['once', 'deny']]),
    );
  });

  test('gets an approval that a crash kept from it', async () => {
    const handler = () => ({ ...createHermesHandler(), answer: async () => {} });
    const takeOverWhen = ({ type }) => type === 'pause';
    const { hermes, outcomes } = await start([{ approval: 'first' }, 'Done']);
    const result = await runTurn(handler, { config: settingsOf(hermes), message: 'Go', replies: [yes], takeOverWhen });
    expect([result.text, outcomes()]).toEqual(['Done', ['once']]);
  });

  test('gives a late approval to no other command, which is shown instead', async () => {
    const { send, outcomes } = await start(twoCommands, { approvalTimeout: 0.7 });
    const replies = async ({ action }) => {
      if (action === 'first') await expect.poll(outcomes, { interval: 10 }).toEqual(['expired', 'pending']);
      return { approved: action === 'first' };
    };
    const { events, pauses } = await send({ replies, takeOverWhen: ({ type }) => type === 'pause' });
    expect([outcomes(), pauses.length]).toEqual([['expired', 'deny'], 2]);
    expect(denialsOf(events)).toMatchObject([{ reason: 'late' }]);
  });
});

describe('replay', () => {
  test.each(['a cut', 'a takeover'])('goes on streaming after %s, with no polling', async (fault) => {
    const gate = Promise.withResolvers();
    const cut = fault === 'a cut' ? [{ cut: true } as const] : [];
    const { hermes, send } = await startNewer(true, ['One', { wait: gate.promise }, ...cut, ' two']);
    const { events, text } = await send({
      cancelWhen: (event) => void (event.checkpoint?.seq === 0 && gate.resolve()),
      takeOverWhen: (event) => cut.length === 0 && event.checkpoint?.seq === 0,
      keepCheckpoints: true,
    });
    expect(events.filter(({ type }) => type === 'text').map((event) => event.text)).toEqual(['One', ' two']);
    expect([text, hermes.runs[0].polls]).toEqual(['One two', 0]);
    expect(newHandler().resumesFully(events.findLast((event) => event.checkpoint).checkpoint)).toBe(true);
  });

  test('that has a gap still gives the whole answer', async () => {
    const tokens = Array.from({ length: 1100 }, (_, index) => `${index} `);
    const { send } = await startNewer(true, tokens);
    expect((await send()).text).toBe(tokens.join(''));
  });
});
