import { execFile } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { openEmbeddedStore, openPostgresStore, type Store } from '@a2a-gateway/a2a-daemon';
import { openDynamoDbStore } from '@a2a-gateway/store-dynamodb';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { examplesIn } from '@a2a-gateway/testbed/markdown/examples';
import { expect, onTestFinished, test } from 'vitest';
import { dumpDynamoDb } from '../releases/dynamodb-dump.ts';
import { oddText, startSampleGateway } from '../releases/sample-gateway.ts';
import { directoryWith } from '../support/helpers.ts';

const root = join(import.meta.dirname, '../../../..');
const page = join(root, 'docs/backup.md');
const [backupRole = ''] = await examplesIn(page, 'sql');
const [pgBackup, pgRestore, embeddedBackup, embeddedRestore, dynamoBackup, dynamoRestore] = await examplesIn(
  page,
  'sh',
);

/** A shell in a directory that has what the recipes name. Its `pnpm` runs the two scripts as package.json does. */
function openShell(env: Record<string, string> = {}) {
  const cwd = directoryWith();
  for (const name of ['deploy', 'packages', 'apps']) symlinkSync(join(root, name), join(cwd, name));
  const { scripts } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const pnpm = `pnpm() { case $1 in example) ${scripts.example} "\${@:2}";; gateway) ${scripts.gateway} "\${@:2}";; esac; }`;
  const options = { cwd, env: { PATH: `${dirname(process.execPath)}:${process.env.PATH}`, ...env } };
  const run = (script = 'false') =>
    new Promise<{ code: unknown; output: string }>((resolve) =>
      execFile('bash', ['-ec', `${pnpm}\n${script}`], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, output: stdout + stderr }),
      ),
    );
  return { cwd, run };
}

const succeeds = (pattern = /^/) => ({ code: 0, output: expect.stringMatching(pattern) });
const fails = (cause: string) => ({ code: 1, output: expect.stringContaining(cause) });

/** Two tenants' data. `expectWhole` goes on with it in a restored store. */
async function fill(store: Store) {
  const gateway = await startSampleGateway(store);
  for (const part of ['acme', 'globex']) {
    const metadata = { sample_url: `http://${part}.test`, sample_key: `${part}-key`, tone: 'dry' };
    await gateway.request('PUT', `${part}/api/agents/ops`, { metadata });
    await gateway.send(oddText, { agent: `${part}/agents/ops`, contextId: 'talk' });
  }
  const large = await gateway.send(crypto.randomUUID().repeat(15_000));
  const { key } = await gateway.request('POST', 'acme/api/keys', { name: 'billing', role: 'operator' });
  const waiting = `acme/api/tasks/${(await gateway.send('risky')).id}`;

  async function expectWhole(restored: Store) {
    const { request, send, close } = await startSampleGateway(restored);
    onTestFinished(close);
    const read = (path: string) => request('GET', path, undefined, key);
    expect((await read(`acme/api/tasks/${large.id}`)).answer).toBe(large.answer);
    await request('POST', `${waiting}/approve`, { approvalId: (await read(waiting)).approval.id }, key);
    await expect.poll(() => read(waiting)).toMatchObject({ status: 'completed' });
    const { answer } = await send('more', { agent: 'globex/agents/ops', contextId: 'talk' });
    expect(answer).toContain(`"history":[${JSON.stringify(oddText)},`);
    expect(answer).toContain('globex-key');
  }
  return { ...gateway, expectWhole };
}

async function everyRow(url: string) {
  const tables = await runSql(url, "select tablename from pg_tables where schemaname = 'public' order by 1");
  const selects = tables.map(({ tablename }) => `select '${tablename} ' || t::text as row from ${tablename} t`);
  return (await runSql(url, `${selects.join(' union all ')} order by 1`)).map(({ row }) => String(row));
}

test.skipIf(!hasPostgres)('PostgreSQL: the recipe restores every row, and notices when it has not', async () => {
  const server = await startPostgres();
  onTestFinished(server.close);
  const url = (user: string, database: string) => `postgres://${user}@127.0.0.1:${server.port}/${database}`;
  for (const statement of ['create role gateway login', 'create database gateway owner gateway', backupRole])
    await runSql(url('postgres', 'postgres'), statement);
  const gateway = await fill(await openPostgresStore({ url: url('gateway', 'gateway') }));
  const { cwd, run } = openShell({ PGHOST: '127.0.0.1', PGPORT: String(server.port) });
  const as = (user: string, database: string, args: string) =>
    run(`PGUSER=${user} PGDATABASE=${database} deploy/backup/postgres.sh ${args}`);

  // While tasks are being written, the dump and its checksums still agree.
  let isDone = false;
  const busy = as('a2a_backup', 'gateway', 'backup busy').finally(() => (isDone = true));
  while (!isDone) await gateway.send('meanwhile', { contextId: crypto.randomUUID() });
  expect(await busy).toEqual(succeeds());
  await gateway.close();
  await run('PGUSER=postgres createdb --owner gateway busy');
  expect(await as('gateway', 'busy', 'restore busy')).toEqual(succeeds());
  expect(await as('a2a_backup', 'busy', 'verify busy')).toEqual(succeeds());
  await runSql(url('postgres', 'busy'), "update a2a_keys set role = 'caller'");
  expect(await as('a2a_backup', 'busy', 'verify busy')).toEqual(fails('a2a_keys'));

  expect(await as('gateway', 'gateway', 'backup blind')).toEqual(fails('Use the backup role'));
  expect(await as('a2a_backup', 'postgres', 'backup other')).toEqual(fails("none of the gateway's tables"));
  expect(existsSync(join(cwd, 'other'))).toBe(false);
  expect(await as('a2a_backup', 'gateway', 'backup busy')).toEqual(fails('exists'));
  expect(await as('gateway', 'gateway', 'restore busy')).toEqual(fails('Restore into an empty one'));
  await expect(runSql(url('a2a_backup', 'gateway'), 'delete from a2a_keys')).rejects.toThrow('permission denied');

  const rows = await everyRow(url('postgres', 'gateway'));
  expect(await run(pgBackup)).toEqual(succeeds());
  expect(await run(pgRestore)).toEqual(succeeds(new RegExp(`^All ${rows.length} rows`)));
  expect(await everyRow(url('postgres', 'restored'))).toEqual(rows);
  await gateway.expectWhole(await openPostgresStore({ url: url('gateway', 'restored'), migrate: false }));
});

test('the embedded database: the recipe restores every file, and only of a stopped gateway', async () => {
  const { cwd, run } = openShell();
  const directory = join(cwd, '.a2a-gateway');
  await rename((await createDataDirectory()).path, directory);
  const gateway = await fill(await openEmbeddedStore({ directory }));
  expect(await run(embeddedBackup)).toMatchObject({ code: 1 });
  await gateway.close();

  expect(await run(embeddedBackup)).toEqual(succeeds());
  expect(await run(embeddedRestore)).toEqual(succeeds());
  await gateway.expectWhole(await openEmbeddedStore({ directory: join(cwd, 'restored') }));
});

test('DynamoDB: the recipe restores every item, and refuses a cut file and tables in use', async () => {
  const database = await startLocalDynamoDb();
  onTestFinished(database.close);
  const { client } = database;
  const gateway = await fill(await openDynamoDbStore({ client, migrate: true }));
  await gateway.close();
  const { cwd, run } = openShell({
    ...{ AWS_ENDPOINT_URL: client.endpoint, AWS_REGION: client.region, AWS_EC2_METADATA_DISABLED: 'true' },
    ...{ AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' },
  });
  const script = (args: string) =>
    run(`DYNAMODB_TABLE_PREFIX=restored- pnpm example packages/store-dynamodb/scripts/backup.ts ${args}`);

  expect(await run(dynamoBackup)).toEqual(succeeds(/items match/));
  expect(await run(dynamoRestore)).toEqual(succeeds(/items match/));
  const tables = await dumpDynamoDb(database);
  const itemsUnder = (prefix: string) =>
    tables
      .filter(({ table }) => table.TableName.startsWith(prefix))
      .map(({ items }) => items.filter((item: object) => !('resets_at' in item)));
  expect(itemsUnder('restored-')).toEqual(itemsUnder('a2a-'));

  writeFileSync(join(cwd, 'cut.jsonl'), readFileSync(join(cwd, 'monday.jsonl'), 'utf8').slice(0, -20));
  expect(await script('restore cut.jsonl')).toEqual(fails('cut short or damaged'));
  expect(await script('restore monday.jsonl')).toEqual(fails('Restore into empty tables'));
  await gateway.expectWhole(await openDynamoDbStore({ client, tablePrefix: 'restored-' }));
  expect(await script('verify monday.jsonl')).toEqual(fails('restored-tasks'));
});
