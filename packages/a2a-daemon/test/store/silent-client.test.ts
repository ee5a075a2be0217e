import { startDatabaseLink } from '@a2a-gateway/testbed/database/database-link';
import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { expect, onTestFinished, test } from 'vitest';
import { openPostgresStore } from '../../src/index.ts';

test.skipIf(!hasPostgres)('a replica that falls silent after sending a transaction holds no lock', async () => {
  const server = await startPostgres();
  onTestFinished(server.close);
  for (const pooled of [false, true]) {
    const url = await server.createDatabase();
    const link = await startDatabaseLink(url);
    onTestFinished(link.close);
    const store = await openPostgresStore({ url: link.url, pooled, maxConnections: 1 });
    await runSql(
      url,
      "insert into a2a_tasks (partition_key, task_id, last_seq) values ('a#a', 't', 1), ('a#b', 't', 1)",
    );

    link.hang('replies');
    const appends = ['a#a', 'a#b'].map((partition, index) =>
      store.log.append({
        partition,
        taskId: 't',
        seq: 2,
        body: '{}',
        work: index ? null : { owner: null, dueInMs: 1 },
      }),
    );
    const unlocked = () => runSql(url, 'select last_seq from a2a_tasks for update skip locked');
    await expect.poll(unlocked, { timeout: 8_000 }).toEqual([{ last_seq: 2 }, { last_seq: 2 }]);
    link.resume();
    expect(await Promise.all(appends)).toEqual([true, true]);
    await store.close();
  }
});
