import { type RunOptions, runTurn } from '@a2a-gateway/handler/testing';
import { type Script, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { type RealHermes, startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import type { Scenario } from '@a2a-gateway/testbed/hermes/scenarios';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { createHermesHandler, type HermesConfig } from '../src/index.ts';
import { denialsOf, drive, newHandler, notesOf, settingsOf } from './drive.ts';

let hermes: RealHermes;
beforeAll(async () => {
  hermes = await startRealHermes({ approvalTimeout: 4 });
});
afterAll(() => hermes?.close());

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

function send({ prompt }: Scenario, run: Partial<RunOptions> = {}) {
  const config = { ...settingsOf(hermes), hermes_approval_timeout: hermes.approvalTimeout };
  return runTurn(createHermesHandler, { config, message: prompt, timeoutMs: 120_000, ...run });
}

describe.each(['task', 'chat'] as const)('in %s mode', (mode) => {
  test('the model gets the history, the system prompt and an image, and its answer comes back', async () => {
    const scenario = hermes.scenarios.reply(['Hé ', '😀', ' שלום']);
    const result = await send(scenario, {
      mode,
      message: [
        { type: 'text', text: scenario.prompt },
        { type: 'file', mediaType: 'image/png', base64: pixel },
      ],
      history: [
        { role: 'user', parts: [{ type: 'text', text: 'I am Ada' }] },
        { role: 'agent', parts: [{ type: 'text', text: 'Hello Ada' }] },
      ],
      systemPrompt: 'Answer in rhyme',
    });
    expect(result).toMatchObject({
      state: 'completed',
      text: 'Hé 😀 שלום',
      usage: { inputTokens: 11, outputTokens: 7 },
    });
    expect(scenario.requests()[0]?.body.messages).toMatchObject([
      { role: 'system', content: expect.stringContaining('Answer in rhyme') },
      { role: 'user', content: 'I am Ada' },
      { role: 'assistant', content: 'Hello Ada' },
      { role: 'user', content: [{ text: scenario.prompt }, { image_url: { url: `data:image/png;base64,${pixel}` } }] },
    ]);
  });

  test('the model gets a CSV file as named text, and no made-up history', async () => {
    const scenario = hermes.scenarios.reply(['OK']);
    const file = { type: 'file', mediaType: 'text/csv', filename: 'a.csv', base64: btoa('x,y') } as const;
    await send(scenario, { mode, message: [{ type: 'text', text: scenario.prompt }, file] });
    expect(scenario.requests()[0]?.body.messages.slice(1)).toMatchObject([
      { role: 'user', content: `${scenario.prompt}\n[File "a.csv" (text/csv)]\nx,y\n[End of file "a.csv"]` },
    ]);
  });

  test('a model failure fails the task', async () => {
    expect(await send(hermes.scenarios.failing('Out of credit'), { mode })).toMatchObject({
      state: 'failed',
      error: { message: 'Hermes failed: HTTP 400: Out of credit' },
    });
  });
});

test('a cancel stops the run', async () => {
  const { state, events } = await send(hermes.scenarios.held(['Working']), { cancelWhen: (_, text) => text !== '' });
  const { runId } = events.find((event) => event.type === 'checkpoint')!.checkpoint as { runId: string };
  expect(state).toBe('canceled');
  await expect
    .poll(async () => (await call(hermes, `/v1/runs/${runId}`)).json())
    .toMatchObject({ status: 'cancelled' });
});

test('only the approved command runs: not the denied one, nor the one left to lapse', async () => {
  const scenario = hermes.scenarios.guarded({ count: 3 });
  const run = await send(scenario, { replies: [{ approved: true }, { approved: false }, null] });
  expect(run).toMatchObject({
    text: scenario.answer,
    pauses: scenario.commands.map(({ command }) => ({ action: command })),
  });
  expect(scenario.commands.map(({ ran }) => ran())).toEqual([true, false, false]);
});

test('after a crash the shown command can be approved, and the next is denied', async () => {
  const scenario = hermes.scenarios.guarded({ count: 2 });
  const run = drive(hermes, scenario.prompt);
  await run.paused;
  await run.crash();
  const events = await run.takeOver(true);
  expect(scenario.commands.map(({ ran }) => ran())).toEqual([true, false]);
  expect(notesOf(events)).toEqual([expect.stringContaining('could not be shown')]);
  expect(denialsOf(events)).toEqual([{ reason: 'unseen', command: null }]);
  expect(events).toContainEqual({ type: 'replace-text', text: scenario.answer });
});

test('an approval that comes after the silent expiry does not run the next command', async () => {
  const scenario = hermes.scenarios.guarded({ count: 2 });
  const run = drive(hermes, scenario.prompt);
  const { id } = await run.paused;
  await run.crash();
  const { runId } = run.events.find((event) => event.type === 'checkpoint')!.checkpoint;
  await expect
    .poll(async () => (await call(hermes, `/v1/runs/${runId}`)).json())
    .toMatchObject({ last_event: 'approval.request', updated_at: expect.toSatisfy((time) => time > Number(id)) });
  expect(notesOf(await run.takeOver(true))).toEqual([expect.stringContaining('was not passed on')]);
  expect(scenario.commands.map(({ ran }) => ran())).toEqual([false, false]);
});

test('health passes, and tells a wrong key from a wrong address', async () => {
  const check = (settings: object) => newHandler().health({ ...settingsOf(hermes), ...settings } as HermesConfig);
  await expect(check({})).resolves.toBeUndefined();
  await expect(check({ hermes_api_key: 'wrong' })).rejects.toMatchObject({ code: 'unauthorized' });
  await expect(check({ hermes_api_url: hermes.model.url })).rejects.toMatchObject({ code: 'unreachable' });
});

type Server = { url: string; apiKey: string };

function call({ url, apiKey }: Server, path: string, body?: object) {
  const headers = { authorization: `Bearer ${apiKey}` };
  return fetch(url + path, { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body) });
}

/** Keeps the values that a client acts on, and the types of the rest. */
function shapeOf(text: string) {
  const kept = [
    'event',
    'status',
    'last_event',
    'object',
    'code',
    'choice',
    'delta',
    'content',
    'output',
    'finish_reason',
  ];
  const reviver = (key: string, value: unknown) =>
    kept.includes(key) || typeof value === 'object' ? value : typeof value;
  return text.split('\n').map((line) => (line.includes('{') ? JSON.parse(line.replace('data: ', ''), reviver) : line));
}

/** Plays a run and a chat, and returns the shape of everything that the server said. */
async function transcribe(server: Server, prompt: string) {
  const said: unknown[] = [];
  const record = async (path: string, body?: object) => {
    const response = await call(server, path, body);
    const text = await response.text();
    said.push(response.status, shapeOf(text));
    return text;
  };
  const run = `/v1/runs/${JSON.parse(await record('/v1/runs', { input: prompt })).run_id}`;
  let frames = '';
  for await (const text of (await call(server, `${run}/events`)).body!.pipeThrough(new TextDecoderStream())) {
    frames += text;
    if (!text.includes('approval.request')) continue;
    await record(run);
    await record(`${run}/approval`, { choice: 'deny' });
  }
  said.push(shapeOf(frames));
  await record(run);
  await record(`${run}/events`);
  await record(`${run}/stop`, {});
  await record(`${run}/approval`, { choice: 'once' });
  await record('/v1/chat/completions', { stream: true, messages: [{ role: 'user', content: prompt }] });
  return said;
}

test.each<[string, () => Scenario, Script]>([
  ['an approval', () => hermes.scenarios.guarded({ answer: 'Done' }), [{ approval: 'a command' }, 'Done']],
  ['a failure', () => hermes.scenarios.failing('No'), [{ fail: 'No' }]],
])('the fake Hermes has the real shape for %s', async (_, scenario, script) => {
  const fake = await startFakeHermes({ script });
  onTestFinished(() => fake.close());
  expect(await transcribe(fake, 'Go')).toEqual(await transcribe(hermes, scenario().prompt));
});

test('a start after Hermes has stopped is known to have started nothing', async () => {
  const handler = newHandler();
  const attempt = async () => {
    const scenario = hermes.scenarios.reply(['OK']);
    return { scenario, ...(await runTurn(handler, { config: settingsOf(hermes), message: scenario.prompt })) };
  };
  // It leaves connections open, which the stop then closes.
  expect((await attempt()).state).toBe('completed');
  await hermes.stop();
  const { error, scenario } = await attempt();
  expect(error).toMatchObject({ code: 'unreachable', notStarted: true });
  expect(scenario.requests()).toEqual([]);
});
