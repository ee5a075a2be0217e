import { once } from 'node:events';
import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { startFakeOpenClaw } from '@a2a-gateway/testbed/openclaw/fake-openclaw';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { createOpenClawHandler } from '../src/index.ts';
import { parseConfig, startTurn } from './start-turn.ts';

const openclaw = await startFakeOpenClaw(['main', 'second']);
const handler = createOpenClawHandler();
const config = { openclaw_api_url: openclaw.url, openclaw_api_key: openclaw.key, openclaw_agent_id: 'main' };
const off = { openclaw_approvals: 'off' };
const run = (message, { config: changes = {}, ...options } = {}) =>
  runTurn(handler, { config: { ...config, ...changes }, message, ...options });
const health = async (changes) => handler.health(await parseConfig(handler, { ...config, ...changes }));
const lastRun = () => openclaw.runs.at(-1)!;

openclaw.on('greet me', ({ say }) => ['Hello', ' there'].forEach(say));
openclaw.on('clean up', async ({ say, exec }) => say((await exec('rm old.log')) ? 'Removed' : 'Kept'));
openclaw.on('never end', ({ say, signal }) => {
  say('Working');
  return once(signal, 'abort');
});
openclaw.on('break down', ({ say }) => {
  say('Half');
  throw new Error('upstream provider timeout');
});

afterAll(async () => {
  await handler.close();
  await openclaw.close();
});

test('passes the contract', async () => {
  await checkHandler(createOpenClawHandler, {
    config,
    scenarios: [
      { message: 'greet me', expect: { text: 'Hello there' } },
      { message: 'greet me', mode: 'chat', config: off, expect: { text: 'Hello there' } },
      { message: 'clean up', mode: 'chat', expect: { text: 'Kept' } },
      { message: 'clean up', replies: [{ approved: true }], expect: { text: 'Removed' } },
      { message: 'clean up', replies: [{ approved: false }], expect: { text: 'Kept' } },
      { message: 'clean up', replies: [{ approved: false, lapsed: true }], expect: { text: 'Kept' } },
      { message: 'break down', expect: { state: 'failed', text: 'Half', error: 'upstream provider timeout' } },
      {
        message: 'break down',
        mode: 'chat',
        config: off,
        expect: { state: 'failed', error: 'upstream provider timeout' },
      },
    ],
    endless: { message: 'never end', stopped: () => lastRun().signal.aborted },
    refusedConfigs: [{ openclaw_api_key: 'not-the-key' }, { openclaw_api_key: '' }],
  });
});

describe('the request', () => {
  test('names the agent and its session, and leaves history to OpenClaw', async () => {
    const history = [{ role: 'user', parts: [{ type: 'text', text: 'earlier' }] }];
    const changes = { openclaw_agent_id: 'Second' };
    const { conversationKey, usage } = await run('Hi', { config: changes, systemPrompt: 'Be brief.', history });
    expect(lastRun().body).toEqual({
      model: 'openclaw/second',
      instructions: 'Be brief.',
      input: [{ type: 'message', role: 'user', content: [{ type: 'input_text', text: 'Hi' }] }],
      stream: true,
    });
    expect(lastRun().headers['x-openclaw-session-key']).toBe(`agent:second:a2a:${conversationKey}`);
    expect(usage).toEqual({ inputTokens: 11, outputTokens: 7 });
  });

  test('can select the agent by header, and carries the trace', async () => {
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
    const settings = { ...config, ...off, openclaw_agent_selector: 'header' };
    await (await startTurn(handler, settings, 'Hi', { traceparent, delegation: 'task=t', mode: 'chat' })).done;
    expect(lastRun()).toMatchObject({
      body: { model: 'openclaw', stream: false },
      headers: { 'x-openclaw-agent-id': 'main', traceparent, 'x-delegation': 'task=t' },
    });
  });

  test.each([undefined, '', 'default'])('lets OpenClaw build the session key when the agent id is %j', async (id) => {
    const single = await startFakeOpenClaw(['only']);
    onTestFinished(() => single.close());
    const changes = { openclaw_api_url: single.url, openclaw_agent_id: id };
    await health(changes);
    const { conversationKey } = await run('Hi', { config: changes });
    expect(single.runs[0].body).toMatchObject({ model: 'openclaw', user: `a2a:${conversationKey}` });
    expect(single.runs[0].headers).not.toHaveProperty('x-openclaw-session-key');
  });

  test('holds data as JSON text, and files as attachments', async () => {
    await run([
      { type: 'data', data: { sku: 7 } },
      { type: 'file', mediaType: 'IMAGE/png', filename: 'dot.png', base64: 'AAAA' },
      { type: 'file', mediaType: 'text/csv', filename: 'stock.csv', base64: 'BBBB' },
    ]);
    expect(lastRun().body.input[0].content).toEqual([
      { type: 'input_text', text: '{"sku":7}' },
      { type: 'input_image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } },
      { type: 'input_file', source: { type: 'base64', media_type: 'text/csv', data: 'BBBB', filename: 'stock.csv' } },
    ]);
  });

  test.each(['/reset', ' \n\t/audit now', '\ufeff\u00a0/audit'])('never starts with the slash of %j', async (text) => {
    await run([
      { type: 'text', text: '' },
      { type: 'text', text },
    ]);
    expect(lastRun().prompt).toBe(`Message:\n\n${text}`);
  });

  test('is not sent for an empty message', async () => {
    const before = openclaw.runs.length;
    expect((await run(' \n')).state).toBe('rejected');
    expect(openclaw.runs).toHaveLength(before);
  });
});

describe('a failure', () => {
  test.each([
    [() => ({ openclaw_api_key: 'not-the-key' }), 'unauthorized', /Check openclaw_api_key/],
    [() => ({ openclaw_agent_id: 'nobody' }), 'failed', /nobody.*Check openclaw_agent_id/],
    [() => ({ openclaw_agent_id: '' }), 'failed', /several agents. Set openclaw_agent_id/],
    [() => ({ openclaw_api_url: `${openclaw.url}/v1` }), 'unreachable', /responses\.enabled.*end in \/v1/],
  ])('names the setting to mend, in a run and in health (%#)', async (changes, code, message) => {
    const expected = { code, message: expect.stringMatching(message) };
    expect((await run('Hi', { config: changes() })).error).toMatchObject(expected);
    await expect(health(changes())).rejects.toMatchObject(expected);
  });

  test('of an OpenClaw that has stopped does not show its address', async () => {
    const stopped = await startFakeOpenClaw();
    await stopped.close();
    const { error, events } = await run('Hi', { config: { openclaw_api_url: stopped.url } });
    expect(error).toMatchObject({ code: 'unreachable' });
    expect(error.message + JSON.stringify(events)).not.toContain('127.0.0.1');
  });

  test.each(['auto', 'required', 'off'])(
    'of a stopped OpenClaw started nothing, with approvals %s',
    async (openclaw_approvals) => {
      const stopped = await startFakeOpenClaw();
      await stopped.close();
      const result = await run('Hi', { config: { openclaw_api_url: stopped.url, openclaw_approvals } });
      expect(result).toMatchObject({ events: [], error: { code: 'unreachable', notStarted: true } });
    },
  );

  test.each(['task', 'chat'])('keeps the text of a %s that was cut short', async (mode) => {
    openclaw.on('go on at length', ({ say }) => {
      say('Chapter one');
      return 'incomplete';
    });
    const { state, text, error } = await run('go on at length', { mode, config: off });
    expect([state, text, error.message]).toEqual(['failed', 'Chapter one', expect.stringContaining('cut short')]);
  });

  test.each([
    ['ends early', (response) => response.end(), 'before the run ended'],
    ['breaks', (response) => response.write('\n', () => response.destroy()), 'connection was closed'],
    ['is not JSON', (response) => response.write('event: response.completed\ndata: {\n\n'), 'format'],
    ['has no delta', (response) => response.write('event: response.output_text.delta\ndata: null\n\n'), 'format'],
  ])('follows a stream that %s', async (_name, damage, message) => {
    openclaw.on('damage', ({ response, signal }) => {
      damage(response);
      return once(signal, 'abort');
    });
    const { state, error } = await run('damage');
    expect([state, error.message]).toEqual(['failed', expect.stringContaining(message)]);
  });

  test.each(['task', 'chat'])('of a silent %s stops the run', async (mode) => {
    const { error } = await run('never end', { mode, config: { ...off, openclaw_timeout: '0.5' } });
    expect(error.message).toContain('raise openclaw_timeout');
    await expect.poll(() => lastRun().signal.aborted).toBe(true);
  });

  test('does not repeat the key', async () => {
    openclaw.on('echo the key', () => Promise.reject(new Error(`bad token ${openclaw.key}`)));
    expect((await run('echo the key')).error.message).toContain('bad token [key]');
  });

  test('rejects an attachment that OpenClaw refuses', async () => {
    const { state, error } = await run([{ type: 'file', mediaType: 'image/png', url: `${openclaw.url}/dot.png` }]);
    expect([state, error.message]).toEqual(['rejected', expect.stringContaining('refused an attachment')]);
  });

  test('follows a takeover, and the run stops', async () => {
    const { state } = await run('never end', { takeOverWhen: ({ type }) => type === 'text' });
    expect(state).toBe('failed');
    await expect.poll(() => lastRun().signal.aborted).toBe(true);
  });
});

describe('the settings', () => {
  test('all have a description, for forms', () => {
    const { properties } = handler.config.schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' });
    for (const key of Object.keys(handler.config.env)) expect(properties[key].description).toMatch(/\.$/);
    expect(Object.keys(properties)).toEqual(Object.keys(handler.config.env));
  });

  test.each([
    { openclaw_api_url: 'localhost:18789' },
    { openclaw_agent_id: 'main:subagent' },
    { openclaw_agent_id: 'a'.repeat(65) },
    { openclaw_agent_selector: 'query' },
    { openclaw_timeout: '0' },
    { openclaw_timeout: 86_401 },
    { openclaw_approvals: 'always' },
  ])('refuse %j', async (settings) => {
    const { issues } = await handler.config.schema['~standard'].validate(settings);
    expect(issues).toMatchObject([{ path: Object.keys(settings) }]);
  });
});
