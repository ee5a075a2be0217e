import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import { createLangGraphHandler } from '@a2a-gateway/handler-langgraph';
import { expect, onTestFinished, test } from 'vitest';

export const hello = 'Hello from the graph.';
export const configFor = (server) => ({ langgraph_api_url: server.url, langgraph_api_key: server.apiKey });

/** What must hold for the real server, and so for the fake. */
export function testLangGraph(server) {
  const run = (message, { config, ...options } = {}) =>
    runTurn(createLangGraphHandler, { message, config: { ...configFor(server()), ...config }, ...options });

  /** Returns a handler and a turn to call it with, for moments that `runTurn` does not stop at. */
  function byHand(conversationKey, id = 'turn') {
    const handler = createLangGraphHandler();
    onTestFinished(() => handler.close());
    const config = handler.config.schema.parse(configFor(server()));
    return { handler, turn: { id, config, conversationKey, signal: new AbortController().signal } };
  }
  const checkpointsOf = (events) => events.flatMap((event) => event.checkpoint ?? []);

  test('keeps the contract', () =>
    checkHandler(createLangGraphHandler, {
      config: configFor(server()),
      scenarios: [
        { message: 'hi', expect: { text: hello } },
        { message: 'tool', expect: { text: 'Looking.\n\nThere are 7 in stock' } },
        { message: 'ask', replies: ['blue'], expect: { text: `${hello}\n\nGot "blue"` } },
        { message: 'fail', expect: { state: 'failed', error: /^The graph failed: .*scripted failure/ } },
      ],
      endless: { message: 'endless', stopped: () => server().endlessRuns() === 0 },
      refusedConfigs: [{ langgraph_api_key: 'not-the-key' }, { langgraph_assistant_id: 'nobody' }],
    }));

  test('streams tokens, tool activity and usage', async () => {
    const { events, usage } = await run('tool');
    expect(events.flatMap((event) => event.text ?? event.progress ?? [])).toEqual([
      'Looking.',
      { kind: 'tool', tool: 'stock', status: 'started' },
      { kind: 'tool', tool: 'stock', status: 'completed' },
      '\n\nThere are ',
      '7 in stock',
    ]);
    expect(usage).toEqual({ inputTokens: 22, outputTokens: 14 });
  });

  test('a conversation is one thread, with one system message and its images', async () => {
    const image = { type: 'file', mediaType: 'image/png', base64: 'AAAA' };
    const { conversationKey } = await run([{ type: 'text', text: 'look' }, image], { systemPrompt: 'Be long.' });
    const second = await run('echo', { conversationKey, systemPrompt: 'Be brief.' });
    const look = [
      { type: 'text', text: 'look' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
    ];
    expect(JSON.parse(second.text)).toEqual([
      ['system', 'Be brief.'],
      ['user', look],
      ['assistant', hello],
      ['user', 'echo'],
    ]);
    expect(JSON.parse((await run('echo')).text)).toEqual([['user', 'echo']]);
  });

  test('an interrupt is a question, and a data part resumes it as JSON', async () => {
    const { pauses, text } = await run('ask', { replies: [[{ type: 'data', data: false }]] });
    expect(pauses[0].parts).toEqual([
      { type: 'text', text: 'Which colour?' },
      { type: 'data', data: { question: 'Which colour?', options: ['red', 'blue'] } },
    ]);
    expect(text).toBe(`${hello}\n\nGot false`);
  });

  test.each([{ approved: true }, { approved: false, reason: 'Too dear' }])('an approval gets %j', async (decision) => {
    expect(await run('buy', { replies: [decision] })).toMatchObject({
      state: 'completed',
      pauses: [{ kind: 'approval', description: 'It costs money', action: 'buy 7 bolts' }],
      text: `${hello}\n\nGot ${JSON.stringify(decision)}`,
    });
  });

  test.each(['review in Python', 'review in JavaScript'])('a %s is one approval for each call', async (prompt) => {
    const { pauses, text } = await run(prompt, {
      replies: [{ approved: true }, { approved: false, reason: 'No' }, 'Ada'],
    });
    expect(pauses).toMatchObject([
      {
        kind: 'approval',
        description: 'It costs money',
        action: 'pay {"to":"a"}',
        tool: 'pay',
        arguments: { to: 'a' },
      },
      { kind: 'approval', action: 'pay {"to":"b"}' },
      { kind: 'question', parts: [{ text: 'Who signs?' }] },
    ]);
    const decisions = [{ type: 'approve' }, { type: 'reject', message: 'No' }, { type: 'respond', message: 'Ada' }];
    expect(text).toBe(`${hello}\n\nGot ${JSON.stringify({ decisions })}`);
  });

  test('a decision that a crash lost is asked again, and never given to the next call', async () => {
    const replies = [{ approved: true }, { approved: false }, { approved: false }, 'Ada'];
    const { pauses, text } = await run('review in Python', { replies, crashOnReply: 'after-answer' });
    expect(pauses.map((pause) => pause.arguments?.to)).toEqual(['a', 'a', 'b', undefined]);
    expect(text).toContain('{"decisions":[{"type":"reject"},{"type":"reject"},');
  });

  test('a review of one call takes a bare decision, and one that names no call is no question', async () => {
    expect(await run('review one', { replies: [{ approved: true }] })).toMatchObject({
      pauses: [{ kind: 'approval', tool: 'pay', arguments: { to: 'a' } }],
      text: `${hello}\n\nGot {"type":"approve"}`,
    });
    expect(await run('review nothing')).toMatchObject({ state: 'failed', pauses: [] });
  });

  test('a run whose id was lost is found again, in a thread that has others', async () => {
    const { conversationKey } = await run('hi');
    const { text } = await run('tool', { conversationKey, crashOnStart: true });
    expect(text).toBe('Looking.\n\nThere are 7 in stock');
    expect((await run('echo', { conversationKey })).text.match(/"user","tool"/g)).toHaveLength(1);
    const { handler, turn } = byHand('never used');
    expect(await handler.recover(turn)).toBeUndefined();
  });

  test('a text file reaches the model as named text', async () => {
    const { conversationKey } = await run([
      { type: 'file', mediaType: 'text/csv', filename: 'a.csv', base64: btoa('x,y') },
    ]);
    const [first] = JSON.parse((await run('echo', { conversationKey })).text);
    expect(first).toEqual(['user', '[File "a.csv" (text/csv)]\nx,y\n[End of file "a.csv"]']);
  });

  test('parallel interrupts are asked one at a time', async () => {
    const { state, pauses, text } = await run('parallel', { replies: ['a', 'b'] });
    expect(pauses.map((pause) => pause.parts[0].text).sort()).toEqual(['First?', 'Second?']);
    expect([state, text]).toEqual(['completed', `${hello}\n\nGot "a"\n\nGot "b"`]);
  });

  test('a breakpoint pauses, and any reply continues', async () => {
    expect(await run('breakpoint', { replies: ['go'] })).toMatchObject({ text: `${hello}\n\nContinued` });
  });

  test('a crash around a reply asks again or carries on, by whether the reply arrived', async () => {
    const lost = await run('ask', { replies: ['red', 'blue'], crashOnReply: 'before-answer' });
    expect(lost).toMatchObject({ state: 'completed', text: `${hello}\n\nGot "blue"` });
    const delivered = await run('ask', { replies: ['red', 'blue'], crashOnReply: 'after-answer' });
    expect(delivered).toMatchObject({ state: 'completed', text: `${hello}\n\nGot "red"` });
  });

  test('the reply to an interrupt that a later task discarded fails', async () => {
    const { conversationKey, events, pauses } = await run('ask');
    await run('hi', { conversationKey });
    const { handler, turn } = byHand(conversationKey);
    const reply = { kind: 'question', pauseId: pauses[0].id, parts: [{ type: 'text', text: 'blue' }] };
    const checkpoint = await handler.answer(turn, checkpointsOf(events).at(-1), reply);
    await expect(Array.fromAsync(handler.resume(turn, checkpoint))).rejects.toThrow(/no longer waits/);
  });

  test('rejoins a run that is still going', async () => {
    let seen = 0;
    const result = await run('hold', {
      takeOverWhen: (event) => event.text === 'and ',
      // Only an observer: the second "and " comes from the rejoined stream.
      cancelWhen: (event) => event.text === 'and ' && ++seen === 2 && server().release(),
    });
    expect([result.state, result.text, seen]).toEqual(['completed', 'Before and after', 2]);
  });

  test('cancel stops the model, and a follower sees the run canceled', async () => {
    const { conversationKey, events } = await run('endless', { cancelWhen: (event) => event.type === 'text' });
    await expect.poll(() => server().endlessRuns()).toBe(0);
    const { handler, turn } = byHand(conversationKey);
    const following = Array.fromAsync(handler.resume(turn, checkpointsOf(events)[0]));
    await expect(following).rejects.toMatchObject({ code: 'canceled' });
  });

  test('a silent run fails and is stopped', async () => {
    const { state, error } = await run('endless', { config: { langgraph_timeout: '0.3' } });
    expect([state, error.message]).toEqual(['failed', expect.stringContaining('raise langgraph_timeout')]);
    await expect.poll(() => server().endlessRuns()).toBe(0);
  });

  test('langgraph_answer_nodes leaves out the other nodes', async () => {
    const { text } = await run('ask', { replies: ['blue'], config: { langgraph_answer_nodes: 'other, gate0' } });
    expect(text).toBe('Got "blue"');
  });

  test("an assistant's id works as well as a graph's name", async () => {
    const { handler, turn } = byHand('unused');
    const config = { ...turn.config, langgraph_assistant_id: 'fe096781-5601-53d2-b2f6-0d3403f7e9ca' };
    await handler.health(config);
    expect(await run('hi', { config })).toMatchObject({ text: hello });
    const unknown = { ...config, langgraph_assistant_id: crypto.randomUUID() };
    await expect(handler.health(unknown)).rejects.toThrow(/Check langgraph_assistant_id/);
  });

  test("a run whose log the server lost is read from the thread's state", async () => {
    const { handler, turn } = byHand('restarted');
    const asked = await Array.fromAsync(handler.askModel({ ...turn, parts: [{ type: 'text', text: 'ask' }] }));
    await server().restart();
    const resumed = await Array.fromAsync(byHand('restarted').handler.resume(turn, checkpointsOf(asked)[1]));
    expect(resumed.filter((event) => event.type !== 'checkpoint')).toEqual([
      { type: 'replace-text', text: hello },
      asked.at(-1),
    ]);
    const gone = byHand('restarted').handler.resume(turn, { runId: crypto.randomUUID() });
    await expect(Array.fromAsync(gone)).rejects.toThrow(/no longer has this run/);
  });
}
