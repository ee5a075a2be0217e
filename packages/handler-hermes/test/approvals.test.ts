import { setTimeout as sleep } from 'node:timers/promises';
import { runTurn } from '@a2a-gateway/handler/testing';
import { type Script, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { expect, onTestFinished, test, vi } from 'vitest';
import { HermesApi } from '../src/hermes-api.ts';
import { createHermesHandler } from '../src/index.ts';
import { denialsOf, drive, notesOf, settingsOf } from './drive.ts';

const twoCommands: Script = [{ approval: 'first' }, { approval: 'second' }, 'Done'];

async function start(script: Script, approvalTimeout = 60) {
  const hermes = await startFakeHermes({ script, approvalTimeout, splitSeed: 2 });
  onTestFinished(() => hermes.close());
  return { hermes, outcomes: () => hermes.runs[0]?.approvals.map(({ outcome }) => outcome) };
}

/** Answers the oldest request behind the handler's back, as another holder of the key can. */
async function denyInHermes({ url, apiKey, runs }: Awaited<ReturnType<typeof startFakeHermes>>) {
  const headers = { authorization: `Bearer ${apiKey}` };
  await fetch(`${url}/v1/runs/${runs[0]?.id}/approval`, { method: 'POST', headers, body: '{"choice":"deny"}' });
}

test('each command gets its own decision, for that one time', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const replies = [{ approved: true }, { approved: false }];
  const result = await runTurn(createHermesHandler, { config: settingsOf(hermes), message: 'Go', replies });
  expect(result).toMatchObject({
    state: 'completed',
    text: 'Done',
    pauses: [{ action: 'first' }, { action: 'second' }],
  });
  expect(outcomes()).toEqual(['once', 'deny']);
  expect(notesOf(result.events)).toEqual([]);
  expect(result.events.map(({ type }) => type)).not.toContain('pause-lapsed');
});

test('a pause expires five seconds before Hermes gives up', async () => {
  const { hermes } = await start(twoCommands);
  const before = Date.now();
  const { expiresAt } = await drive(hermes, 'Go').paused;
  expect(expiresAt).toBeGreaterThanOrEqual(before + 55_000 - (Date.now() - before));
  expect(expiresAt).toBeLessThanOrEqual(Date.now() + 55_000);
});

test('time spent paused is not silence, but time after it is', async () => {
  const { hermes, outcomes } = await start([{ approval: 'first' }, { wait: new Promise(() => {}) }]);
  const run = drive(hermes, 'Go', { hermes_timeout: 0.4 });
  await run.paused;
  expect(await Promise.race([run.ended, sleep(600, 'still paused')])).toBe('still paused');
  await run.answer(true);
  expect((await run.ended)?.message).toMatch('raise hermes_timeout');
  expect(outcomes()).toEqual(['once']);
});

test('requests that are open together are denied, and a later one is shown', async () => {
  const { hermes, outcomes } = await start([{ approval: ['first', 'second'] }, { approval: 'third' }]);
  const run = drive(hermes, 'Go');
  await expect.poll(() => run.events.at(-1)).toMatchObject({ pause: { action: 'third' } });
  expect(outcomes()).toEqual(['deny', 'deny', 'pending']);
  expect(notesOf(run.events)).toContainEqual(expect.stringContaining('an earlier request was unanswered'));
});

test('a pause lapses when Hermes silently gives up on it', async () => {
  const { hermes, outcomes } = await start([{ approval: 'first' }, 'Done'], 0.5);
  const run = drive(hermes, 'Go');
  expect(await run.ended).toBeUndefined();
  expect(run.events).toContainEqual({ type: 'pause-lapsed', pauseId: (await run.paused).id });
  expect(outcomes()).toEqual(['expired']);
});

test('a pause lapses before the failure of its run', async () => {
  const { hermes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  const { id } = await run.paused;
  hermes.restart();
  expect((await run.ended)?.message).toMatch('no longer knows this run');
  expect(run.events).toContainEqual({ type: 'pause-lapsed', pauseId: id });
});

test('a pause outlives its stream, but the next command is denied unseen', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  hermes.disconnect();
  await expect.poll(() => hermes.runs[0]?.polls).toBeGreaterThan(2);
  await run.answer(true);
  expect(await run.ended).toBeUndefined();
  expect(outcomes()).toEqual(['once', 'deny']);
  expect(notesOf(run.events)).toEqual([expect.stringContaining('could not be shown')]);
  expect(run.events).toContainEqual({ type: 'replace-text', text: 'Done' });
});

test('another process can approve what was shown, and denies what it cannot see', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  await run.crash();
  const events = await run.takeOver(true);
  expect(outcomes()).toEqual(['once', 'deny']);
  expect(notesOf(events)).toEqual([expect.stringContaining('could not be shown')]);
  expect(events).toContainEqual({ type: 'replace-text', text: 'Done' });
});

test('a late approval does not reach the command that came after an expired one', async () => {
  const { hermes, outcomes } = await start(twoCommands, 1);
  const run = drive(hermes, 'Go');
  await run.paused;
  await run.crash();
  await expect.poll(outcomes).toEqual(['expired', 'pending']);
  expect(notesOf(await run.takeOver(true))).toEqual([expect.stringContaining('was not passed on')]);
  expect(outcomes()).toEqual(['expired', 'deny']);
});

test('an approval does not reach the command that came after one answered in Hermes', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  await run.crash();
  await denyInHermes(hermes);
  await run.takeOver(true);
  expect(outcomes()).toEqual(['deny', 'deny']);
});

test('approval.required is a request too', async () => {
  const { hermes, outcomes } = await start([{ approval: 'first', spelling: 'approval.required' }]);
  const run = drive(hermes, 'Go');
  await run.answer(true);
  expect(await run.ended).toBeUndefined();
  expect(outcomes()).toEqual(['once']);
});

test('a request that names no command is denied', async () => {
  const { hermes, outcomes } = await start([{ approval: '' }]);
  const run = drive(hermes, 'Go');
  await run.ended;
  expect(outcomes()).toEqual(['deny']);
  expect(run.events.map(({ type }) => type)).not.toContain('pause');
});

test('a process that is frozen between its check and its approval does not approve the next command', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  const { getRun } = HermesApi.prototype;
  vi.spyOn(HermesApi.prototype, 'getRun').mockImplementationOnce(async function (...args) {
    const status = await getRun.apply(this, args);
    await denyInHermes(hermes);
    await expect.poll(outcomes).toEqual(['deny', 'pending']);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
    return status;
  });
  onTestFinished(() => void vi.restoreAllMocks());
  await run.answer(true);
  expect(outcomes()).toEqual(['deny', 'deny']);
});

test("an earlier owner's late approval cannot reach the next command, as its own is not denied", async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  await run.crash();
  const resumed = run.resumeInMidDelivery();
  await expect.poll(() => hermes.runs[0].polls).toBeGreaterThan(3);
  expect(outcomes()).toEqual(['pending']);
  await run.answer(true);
  await resumed;
  expect(outcomes()).toEqual(['once', 'deny']);
});

test('a run whose approval never arrives from the earlier owner fails without moving on', async () => {
  const { hermes, outcomes } = await start(twoCommands);
  const run = drive(hermes, 'Go');
  await run.paused;
  await run.crash();
  await expect(run.resumeInMidDelivery()).rejects.toThrow('stopped while it was passing on the approval');
  expect(outcomes()).toEqual(['pending']);
});

test('a request that is read late expires by when Hermes asked', async () => {
  // The stand-in stamps its events from this clock, and its responses from the real one.
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() - 20_000);
  onTestFinished(() => void vi.restoreAllMocks());
  const { hermes } = await start(twoCommands);
  const { expiresAt } = await drive(hermes, 'Go').paused;
  expect(expiresAt).toBeLessThanOrEqual(Date.now() + 37_000);
  expect(expiresAt).toBeGreaterThan(Date.now() + 25_000);
});

test('each denial that nobody chose is an artifact beside the answer, stored before Hermes is told', async () => {
  const { hermes, outcomes } = await start([{ cut: true }, ...twoCommands]);
  const whenStored = [];
  const cancelWhen = (event) => void (event.durable && whenStored.push(outcomes()));
  const result = await runTurn(createHermesHandler, { config: settingsOf(hermes), message: 'Go', cancelWhen });
  const parts = [{ text: expect.stringContaining('Denied a command') }, { data: { denied: { reason: 'unseen' } } }];
  expect(result).toMatchObject({ state: 'completed', text: 'Done', artifacts: [{ parts }, { parts }] });
  expect(whenStored).toEqual([['pending'], ['deny', 'pending']]);
});

test('a denial names its command, where Hermes did', async () => {
  const { hermes } = await start([{ approval: ['first', 'second'] }]);
  const run = drive(hermes, 'Go');
  await run.ended;
  expect(denialsOf(run.events)).toContainEqual({ reason: 'ambiguous', command: 'second' });
});
