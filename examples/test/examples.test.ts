import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { quickStartEnv, quickStartFlag } from '@a2a-gateway/testbed/process/quick-start';
import { expect, onTestFinished, test } from 'vitest';

// The package check points this at a copy that has only the published tarballs to import.
const installed = process.env.INSTALLED_EXAMPLES;

async function run(program: string, env = {}) {
  const args = installed
    ? [join(installed, program)]
    : ['--conditions=@a2a-gateway/source', join(import.meta.dirname, '../src', program)];
  const options = { env: { ...quickStartEnv, ...env }, timeout: 55_000 };
  return (await promisify(execFile)(process.execPath, [quickStartFlag, ...args], options)).stdout.trimEnd().split('\n');
}

test('a custom handler', async () => {
  expect(await run('custom-handler.ts')).toEqual(['42 km is 26.10 miles.', 'The handler keeps the contract.']);
});

test('a module that is not A2A', async () => {
  expect(await run('notes-module.ts')).toEqual(['["alice: Order paper"]', 'Another tenant: 403', 'No token: 401']);
});

test.skipIf(!hasPostgres)('the daemon in an existing Express app', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  const env = { DATABASE_URL: await postgres.createDatabase('owner') };
  expect(await run('mount-in-express.ts', env)).toEqual(['42 km is 26.1 miles.', 'Another team: 403']);
});

test('a distributor', async () => {
  expect(await run('distributor/main.ts')).toEqual([
    'Only 3 in stock. Buy 2 × P-100 from the supplier? No.',
    '  Nothing was bought or reserved.',
    '  5 × P-100 at $240 is $1200.',
    '  In stock: 3',
    'Only 3 in stock. Buy 2 × P-100 from the supplier? Yes.',
    '  Reserved 5 × P-100.',
    '  5 × P-100 at $240 is $1200.',
    '  In stock: 0',
  ]);
});

test("a distributor's purchases", async () => {
  expect(await run('distributor/purchases.ts')).toEqual([
    '{"amount":12}: Ordered.',
    '{"amount":700}: Has 0 of 1 approvals.',
    '  maria: Ordered.',
    '{"amount":50000}: Has 0 of 2 approvals.',
    '  sam: This needs an approver, operator or admin other than the one who sent the task.',
    '  maria: Has 1 of 2 approvals.',
    '  The service restarts.',
    '  maria: You have already approved this. It needs 2 different people.',
    '  omar: Ordered.',
    '{"amount":"12"}: Has 0 of 2 approvals.',
    '{}: Has 0 of 2 approvals.',
  ]);
});

test.skipIf(!hasPostgres)('a shop that is killed never refunds twice', async () => {
  const postgres = await startPostgres();
  onTestFinished(postgres.close);
  expect(await run('shop/main.ts', { DATABASE_URL: await postgres.createDatabase('owner') })).toEqual([
    'Two refunds in one message:',
    '  ada approves her own: forbidden.',
    '  sam approves refund {"order":1} for ada.',
    '  sam denies refund {"order":2} for ada.',
    '  completed Order 1 is refunded to ada. A refund was declined.',
    "Another customer's order:",
    '  sam approves refund {"order":3} for bob.',
    '  completed bob has no order 3 to refund.',
    'Killed at the pause (4), just before the refund (5) and just after it (6):',
    '  sam approves refund {"order":5} for ada.',
    '  sam approves refund {"order":6} for ada.',
    '  sam approves refund {"order":4} for ada.',
    '  completed Order 4 is refunded to ada.',
    '  failed',
    '  failed',
    'Asked again:',
    '  sam approves refund {"order":6} for ada.',
    '  completed ada has no order 6 to refund.',
    'Order 1: done, refunds: 1',
    'Order 2: paid, refunds: 0',
    'Order 3: paid, refunds: 0',
    'Order 4: done, refunds: 1',
    'Order 5: check, refunds: 0',
    'Order 6: done, refunds: 1',
  ]);
});
