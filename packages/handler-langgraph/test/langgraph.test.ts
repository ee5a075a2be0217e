import { join } from 'node:path';
import { runTurn } from '@a2a-gateway/handler/testing';
import { createLangGraphHandler } from '@a2a-gateway/handler-langgraph';
import { startFakeLangGraph } from '@a2a-gateway/testbed/langgraph/fake-langgraph';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { afterAll, expect, test } from 'vitest';
import { configFor, hello, testLangGraph } from './langgraph-suite.ts';

const server = await startFakeLangGraph();
afterAll(() => server.close());

testLangGraph(() => server);

test('a broken connection is rejoined with no text lost or repeated', async () => {
  const cancelWhen = (event) => {
    if (event.text !== 'and ') return false;
    server.dropConnections();
    server.release();
    return false;
  };
  const result = await runTurn(createLangGraphHandler, { config: configFor(server), message: 'hold', cancelWhen });
  expect(result).toMatchObject({ state: 'completed', text: 'Before and after' });
});

test("the README's example runs", async () => {
  const root = join(import.meta.dirname, '..');
  const [example] = await examplesIn(join(root, 'README.md'), 'js');
  const env = { LANGGRAPH_API_URL: server.url, LANGGRAPH_API_KEY: server.apiKey };
  expect(await runExample(root, example, { env })).toBe(`completed ${hello}`);
});

test('a stopped server is unreachable', async () => {
  const stopped = await startFakeLangGraph();
  await stopped.close();
  const { error } = await runTurn(createLangGraphHandler, { config: configFor(stopped), message: 'hi' });
  expect(error).toMatchObject({ code: 'unreachable', message: expect.stringContaining('langgraph_api_url') });
  expect(error.notStarted).toBe(true);
});

test.each([{ langgraph_api_url: 'localhost:2024' }, { langgraph_timeout: 'soon' }, { langgraph_assistant_id: ' ' }])(
  'refuses the setting %j',
  async (setting) => {
    const running = runTurn(createLangGraphHandler, { config: { ...configFor(server), ...setting }, message: 'hi' });
    await expect(running).rejects.toThrow(Object.keys(setting)[0]);
  },
);
