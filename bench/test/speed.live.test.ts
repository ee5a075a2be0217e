import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, test } from 'vitest';

const main = join(import.meta.dirname, '../src/speed/main.ts');

// The figures mean nothing at this size. It shows that the rig, and the SQL that copies tasks, still fit the gateway.
test.skipIf(!hasPostgres || process.platform !== 'linux')('the benchmark runs, from the source', async () => {
  const args = [main, 'burst', 'stored', 'usage', '--source', '--scale', '0.01', '--rounds', '1'];
  const { stdout } = await promisify(execFile)(process.execPath, args);
  expect(stdout).toMatch(/gateway CPU .* × floor/);
  expect(stdout).toMatch(/recovery of 5 tasks +[\d.]+ ×/);
  expect(stdout).toContain('Every answer was right.');
});
