import { join } from 'node:path';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { expect, test } from 'vitest';

test("the embedding guide's example runs", async () => {
  const directory = join(import.meta.dirname, '..');
  const [example] = await examplesIn(join(directory, '../../docs/guides/embed.md'), 'js');
  expect(await runExample(directory, example!)).toBe('HELLO');
});
