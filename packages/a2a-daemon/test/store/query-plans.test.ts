import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';

test.skipIf(!hasPostgres)('a task is found by its primary key, even before the table has statistics', async () => {
  const server = await startPostgres();
  onTestFinished(server.close);
  const url = await server.createDatabase();
  await (await openPostgresStore({ url })).close();
  const plan = await runSql(
    url,
    "explain update a2a_tasks set last_seq = 2 where partition_key = 'a#a' and task_id = 't' and last_seq = 1",
  );
  expect(JSON.stringify(plan)).toContain('using a2a_tasks_pkey');
});
