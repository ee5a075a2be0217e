import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ending } from './audit.ts';
import type { Cluster } from './cluster.ts';

/** Writes what a failure is looked up in, since the database ends with the run. Each file has a JSON value a line. */
export async function saveEvidence(directory: string, cluster: Cluster, endings: Ending[]): Promise<void> {
  const save = (name: string, rows: unknown[]): Promise<void> =>
    writeFile(
      join(directory, `${name}.jsonl`),
      rows.map((row) => `${JSON.stringify(row)}\n`),
    );
  const logs = 'select task_id, json_agg(body::json order by seq) as log from a2a_task_log group by task_id';
  await mkdir(directory, { recursive: true });
  await save('replicas', cluster.logs());
  await save('logs', await cluster.database.query(logs));
  await save(
    'tasks',
    endings.map(({ caller: { id, plan }, ...ending }) => ({ name: plan.name, id, ...ending })),
  );
}
