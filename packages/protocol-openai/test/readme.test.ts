import { join } from 'node:path';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { expect, test } from 'vitest';

test("the README's example runs", async () => {
  const directory = join(import.meta.dirname, '..');
  const [example] = await examplesIn(join(directory, 'README.md'), 'js');
  // The app has the daemon, on which this package does not depend.
  expect(await runExample(join(directory, '../../apps/gateway'), example!)).toContain('"content":"HELLO"');
});
