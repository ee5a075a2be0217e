import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { startRemoteAgent } from '@a2a-gateway/testbed/remote-a2a/remote-agent';
import { expect, onTestFinished, test } from 'vitest';

const root = join(import.meta.dirname, '..');

test('the example runs', async () => {
  const remote = await startRemoteAgent();
  onTestFinished(() => remote.close());
  const [example] = await examplesIn(join(root, 'README.md'), 'js');
  const env = { A2A_REMOTE_URL: remote.url, A2A_REMOTE_TOKEN: remote.token };
  expect(await runExample(root, example, { env })).toBe('completed Hello from afar.');
});

test("the guide's CrewAI recipe is the code that the framework tests run", async () => {
  const [, client] = await examplesIn(join(root, '../../docs/guides/connect-a-client.md'), 'python');
  expect(await readFile(join(root, '../../testbed/src/crewai/delegate.py'), 'utf8')).toContain(client);
});
