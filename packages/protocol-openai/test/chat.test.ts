import type OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Store } from '../../a2a-daemon/src/index.ts';
import { createScriptedHandler } from '../../a2a-daemon/test/support/scripted-handler.ts';
import { ask, assistant, gate, type Message, openTestStore, refusalOf, startReplica, user } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const png = 'iVBORw0KGgo=';
const usage = { type: 'usage', usage: { inputTokens: 7, outputTokens: 3 } } as const;
const replace = (text: string) => ({ type: 'replace-text', text }) as const;

describe('models', () => {
  it('are the agents that the caller may use', async () => {
    const { client, clientOf } = await startReplica(store);
    expect((await client.models.list()).data).toMatchObject([
      { id: 'buyer', object: 'model', name: 'The buyer' },
      { id: 'team/guarded' },
    ]);
    expect(await client.models.retrieve('team/guarded')).toMatchObject({ id: 'team/guarded' });
    const narrow = await clientOf({ agents: ['buyer'] });
    expect((await narrow.models.list()).data.map(({ id }) => id)).toEqual(['buyer']);
    expect(await refusalOf(ask(narrow, 'Hi', { model: 'team/guarded' }))).toMatchObject({ status: 403 });
    expect(await refusalOf(client.models.retrieve('nobody'))).toMatchObject({ status: 404, code: 'model_not_found' });
  });
});

describe('a completion', () => {
  it('is a task, with its usage', async () => {
    const { client, handler, tasks } = await startReplica(store);
    const messages = [user(handler.script('Hel', 'lo', usage))];
    const completion = await client.chat.completions.create({ model: 'buyer', messages });
    expect(completion).toMatchObject({
      object: 'chat.completion',
      model: 'buyer',
      choices: [{ index: 0, message: { role: 'assistant', content: 'Hello' }, finish_reason: 'stop' }],
      usage: { prompt_tokens: 7, completion_tokens: 3, total_tokens: 10 },
    });
    expect(await tasks.get(completion.id.replace('chatcmpl-', ''))).toMatchObject({ caller: 'alice', answer: 'Hello' });
  });

  it('streams text as it comes, tools as reasoning, and usage last', async () => {
    const { client, handler } = await startReplica(store);
    const [first, second] = [gate(), gate()];
    const tool = { type: 'progress', progress: { kind: 'tool', tool: 'search', status: 'started' } };
    const messages = [user(handler.script(first, tool, 'Hel', second, 'lo', usage))];
    const stream_options = { include_usage: true };
    const chunks: OpenAI.ChatCompletionChunk[] = [];
    for await (const chunk of await client.chat.completions.create({
      model: 'buyer',
      messages,
      stream: true,
      stream_options,
    })) {
      chunks.push(chunk);
      first.release();
      if (chunk.choices[0]?.delta.content === 'Hel') second.release();
    }
    expect(chunks.map(({ choices }) => choices[0]?.delta)).toEqual([
      { role: 'assistant', content: '' },
      { reasoning_content: 'search started\n' },
      { content: 'Hel' },
      { content: 'lo' },
      {},
      undefined,
    ]);
    expect(chunks.at(-2).choices[0].finish_reason).toBe('stop');
    expect(chunks.at(-1).usage.total_tokens).toBe(10);
    expect(new Set(chunks.map(({ id }) => id)).size).toBe(1);
  });

  it('gives the agent the conversation, the instructions, the images and the trace', async () => {
    const { client, handler } = await startReplica(store);
    const inline = { type: 'image_url', image_url: { url: `data:image/png;base64,${png}` } };
    const traceparent = `00-${'a'.repeat(32)}-${'b'.repeat(16)}-01`;
    const messages: Message[] = [
      { role: 'system', content: 'Be brief.' },
      user([inline]),
      { role: 'assistant', content: null, tool_calls: [] },
      { role: 'tool', tool_call_id: '1', content: 'ignored' },
      assistant('A cat.'),
      user([
        { type: 'text', text: 'And these?' },
        inline,
        { type: 'image_url', image_url: { url: 'https://example.test/a.webp' } },
      ]),
    ];
    const tools: OpenAI.ChatCompletionTool[] = [{ type: 'function', function: { name: 'clock' } }];
    await client.chat.completions.create(
      { model: 'buyer', messages, tools, temperature: 0 },
      { headers: { traceparent } },
    );
    expect(handler.turns).toMatchObject([
      {
        systemPrompt: 'Buy well.\n\nBe brief.',
        traceparent,
        history: [
          { role: 'user', parts: [{ text: '[file: image/png]' }] },
          { role: 'agent', parts: [{ text: 'A cat.' }] },
        ],
        parts: [
          { text: 'And these?' },
          { mediaType: 'image/png', base64: png },
          { mediaType: 'image/webp', url: 'https://example.test/a.webp' },
        ],
      },
    ]);
  });

  it('shares a backend session only within one named chat', async () => {
    const { client, handler } = await startReplica(store);
    for (const id of ['one', 'one', 'two', '', '']) await ask(client, 'Hi', { headers: { 'X-Chat-Id': id } });
    const keys = handler.turns.map(({ conversationKey }) => conversationKey);
    expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 3, 4]);
    const unfilled = await refusalOf(ask(client, 'Hi', { headers: { 'X-Chat-Id': '{{CHAT_ID}}' } }));
    expect(unfilled.message).toContain("the chat's own id");
  });

  it('tells a backend with its own history of earlier messages that it has not seen', async () => {
    const { client } = await startReplica(store, { handler: { ...createScriptedHandler(), keepsHistory: true } });
    const messages = [user('I am Ada'), assistant('Hello'), user('Who am I?')];
    const told = 'Echo: [The conversation so far]\n\nUser: I am Ada\n\nYou: Hello\n\n[The new message]\nWho am I?';
    const named = { headers: { 'X-Chat-Id': 'one' } };
    expect(await ask(client, messages)).toBe(told);
    expect(await ask(client, messages, named)).toBe(told);
    expect(await ask(client, messages, named)).toBe('Echo: Who am I?');
  });

  it('shows artifacts after the answer', async () => {
    const { client, handler } = await startReplica(store);
    const parts = [
      { type: 'data', data: 1 },
      { type: 'file', mediaType: 'image/png', filename: 'a.png', base64: png },
    ];
    const reply = await ask(client, handler.script('Done.', { type: 'artifact', artifact: { id: 'a', parts } }));
    expect(reply).toMatch(/^Done\.\n\n---\n\n```json\n1\n```\n\nThe file "a.png" is stored with task [\w-]+\.$/);
  });

  it.each([
    ['grows', ['One', replace('One two'), '!'], 'One two!'],
    ['is taken back and written again', ['One tw', replace('One'), ' two'], 'One two'],
    ['drops its opening', ['Looking. ', 'Two', replace('Two')], 'Looking. Two'],
    ['changes', ['One', replace('Two'), '!'], 'One\n\n---\n\n**Revised answer.**\n\nTwo!'],
  ])('streams an answer that %s', async (_name, steps, expected) => {
    const { client, handler } = await startReplica(store);
    const opened = gate();
    const stream = client.chat.completions.stream({
      model: 'buyer',
      messages: [user(handler.script(opened, ...steps))],
    });
    expect(await stream.on('chunk', opened.release).finalContent()).toBe(expected);
  });

  it('gives only the revised answer when it does not stream', async () => {
    const { client, handler } = await startReplica(store);
    expect(await ask(client, handler.script('One', replace('Two')))).toBe('Two');
  });

  it('leaves its task running when the client goes', async () => {
    const { client, handler, tasks, gateway } = await startReplica(store);
    const held = gate();
    const messages = [user(handler.script(held, 'Done'))];
    for await (const _ of await client.chat.completions.create({ model: 'buyer', messages, stream: true })) break;
    await expect.poll(gateway.openStreams).toBe(0);
    held.release();
    expect(await tasks.wait((await tasks.list()).tasks[0]!.id)).toMatchObject({ status: 'completed', answer: 'Done' });
  });
});

describe('a reply that failed never looks complete', () => {
  it.each([false, true])('when the run fails, and is not run again (stream: %s)', async (stream) => {
    const { client, handler } = await startReplica(store);
    const error = await refusalOf(ask(client, handler.script('Half', { fail: 'The model is down.' }), { stream }));
    expect(error).toMatchObject({
      code: 'task_failed',
      type: 'server_error',
      message: expect.stringContaining('is down'),
    });
    expect(handler.turns).toHaveLength(1);
  });

  it.each([
    ['its task is canceled', 'task_canceled'],
    ['its key is revoked', 'interrupted'],
    ['the gateway stops', 'interrupted'],
  ])('when %s', async (cause, code) => {
    const { clientOf, handler, daemon, operator, tasks, gateway } = await startReplica(store);
    const { key, record } = await daemon.engine.keys.create(operator, { name: 'chat', role: 'caller' });
    const client = await clientOf({}, { apiKey: key });
    const messages = [user(handler.script('Half', gate()))];
    async function read() {
      for await (const { id, choices } of await client.chat.completions.create({
        model: 'buyer',
        messages,
        stream: true,
      })) {
        if (!choices[0]?.delta.content) continue;
        if (cause.includes('canceled')) await tasks.cancel(id.replace('chatcmpl-', ''));
        else if (cause.includes('revoked')) await daemon.engine.keys.revoke(operator, record.id);
        else void gateway.close();
      }
    }
    expect(await refusalOf(read())).toMatchObject({ code });
  });
});

describe('a refusal has OpenAI’s shape, and starts nothing', () => {
  const image = (url: string) => [user([{ type: 'image_url', image_url: { url } }])];
  const atImage = 'messages[0].content[0].image_url.url';

  it('for a bad request', async () => {
    const { client, tasks } = await startReplica(store, {
      handler: createScriptedHandler({ accepts: ['text/plain'] }),
    });
    for (const [body, status, param] of [
      [{ model: 'nobody' }, 404, 'model'],
      [{ model: 7 }, 400, 'model'],
      [{ messages: [] }, 400, 'messages'],
      [{ messages: [user(' ')] }, 400, 'messages'],
      [{ messages: [user('Hi'), assistant('Hello')] }, 400, 'messages'],
      [{ messages: [user(7)] }, 400, 'messages[0].content'],
      [{ messages: image('file:///etc/hosts') }, 400, atImage],
      [{ messages: image('data:image/png;base64,%%%') }, 400, atImage],
      [{ messages: image(`data:image/png;base64,${png}`) }, 400, 'messages'],
      [{ n: 2 }, 400, 'n'],
      [{ tool_choice: 'required' }, 400, 'tool_choice'],
      [{ response_format: { type: 'json_object' } }, 400, 'response_format.type'],
    ] as const) {
      const error = await refusalOf(
        client.chat.completions.create({ model: 'buyer', messages: [user('Hi')], ...body } as never),
      );
      expect(error, JSON.stringify(body)).toMatchObject({ status, param, type: 'invalid_request_error' });
    }
    expect((await tasks.list()).total).toBe(0);
  });

  it('for the wrong credentials', async () => {
    const { clientOf } = await startReplica(store);
    expect(await refusalOf(ask(await clientOf({}, { apiKey: 'wrong' }), 'Hi'))).toMatchObject({
      status: 401,
      type: 'authentication_error',
    });
    for (const grant of [{ partitions: ['a2a#other'] }, { role: 'approver' as const }])
      expect(await refusalOf(ask(await clientOf(grant), 'Hi'))).toMatchObject({
        status: 403,
        type: 'permission_error',
      });
  });

  it('for a chat app’s side call', async () => {
    const { client, tasks } = await startReplica(store);
    const title = '### Task:\nGenerate a title.\n<chat_history>\nUSER: Hi\n</chat_history>';
    for (const call of [
      ask(client, 'Name it', { headers: { 'X-Side-Call': 'title_generation' } }),
      ask(client, title),
    ].map(refusalOf))
      expect(await call).toMatchObject({ status: 400, code: 'side_call' });
    expect((await tasks.list()).total).toBe(0);
    expect(await ask(client, '### Task: Hi', { headers: { 'X-Side-Call': '' } })).toBe('Echo: ### Task: Hi');
  });
});
