import { join } from 'node:path';
import { examplesIn, runExample } from '@a2a-gateway/testbed/markdown/examples';
import { expect, test } from 'vitest';

test("the README's example runs", async () => {
  const [example] = await examplesIn(join(import.meta.dirname, '../README.md'), 'js');
  // It needs a store, which this package does not depend on.
  expect(await runExample(join(import.meta.dirname, '../../a2a-daemon'), example!)).toBe(
    'Order 40 chairs: done for alice',
  );
});
