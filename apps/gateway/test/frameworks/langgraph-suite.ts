import type { LangGraphServer } from '@a2a-gateway/testbed/langgraph/test-graph';
import { beforeAll, expect, test } from 'vitest';
import { startRestartable } from './restartable.ts';

/** The same tests run on the fake server and on the real one. */
export function testLangGraphThroughGateway(start: () => Promise<LangGraphServer>) {
  let server: LangGraphServer;
  let app: Awaited<ReturnType<typeof startRestartable>>;
  beforeAll(async () => {
    server = await start();
    app = await startRestartable({
      agent_type: 'langgraph',
      langgraph_api_url: server.url,
      langgraph_api_key: server.apiKey,
    });
    return () => app.close().then(() => server.close());
  });

  test('a second turn sees the first', async () => {
    const first = await app.client.send('hi');
    expect(first).toMatchObject({ state: 'completed', answer: 'Hello from the graph.' });
    expect((await app.client.send('echo', { contextId: first.contextId })).answer).toContain('Hello from the graph.');
  });

  test('an interrupt is a question that any message answers', async () => {
    const paused = await app.client.send('ask');
    expect(paused).toMatchObject({ state: 'input-required', message: expect.stringContaining('Which colour?') });
    expect((await app.client.send('blue', { taskId: paused.id })).answer).toMatch(
      /^Hello from the graph\.\s*Got "blue"$/,
    );
  });

  test.each([
    ['approve', true],
    ['deny', false],
  ])('an approval is answered with %s', async (word, approved) => {
    const paused = await app.client.send('buy');
    expect(paused.approval).toMatchObject({ action: 'buy 7 bolts' });
    expect((await app.client.send(word, { taskId: paused.id })).answer).toContain(`"approved":${approved}`);
  });

  test('a cancel stops the model, and a failure gives its reason', async () => {
    const { seen } = app.client.stream('endless');
    await expect.poll(() => seen.answer).toBe('Working');
    await app.client.cancel(seen.id);
    await expect.poll(() => server.endlessRuns()).toBe(0);
    expect(await app.client.send('fail')).toMatchObject({
      state: 'failed',
      message: expect.stringContaining('scripted failure'),
    });
  });

  test('tokens stream, and the run is rejoined after kill -9', async () => {
    const { seen } = app.client.stream('hold');
    await expect.poll(() => seen.answer).toBe('Before and ');
    await app.crashAfterStoring(seen.id);
    server.release();
    expect((await app.client.reaches(seen.id, 'completed')).answer).toBe('Before and after');
  });
}
