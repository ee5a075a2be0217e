import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openEmbeddedStore, openPostgresStore } from '@a2a-gateway/a2a-daemon';
import { openDynamoDbStore } from '@a2a-gateway/store-dynamodb';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { PGlite } from '@electric-sql/pglite';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { dumpDynamoDb, restoreDynamoDb } from './dynamodb-dump.ts';
import { sampleKeys } from './governed-sample.ts';
import { oddText, startSampleGateway } from './sample-gateway.ts';

const fixtures = join(import.meta.dirname, 'fixtures');

async function restoreEmbedded(dump: string) {
  const { path, remove } = await createDataDirectory();
  onTestFinished(remove);
  // PGlite opens only directories of its own major version, so another one needs a way to convert users' data.
  expect(readFileSync(join(path, 'database/PG_VERSION'), 'utf8').trim()).toBe('19');
  const pglite = await PGlite.create(join(path, 'database'));
  await pglite.exec(dump);
  await pglite.close();
  return { store: await openEmbeddedStore({ directory: path }) };
}

async function restorePostgres(dump: string) {
  const server = await startPostgres();
  onTestFinished(server.close);
  const url = await server.createDatabase('owner');
  await runSql(url, dump);
  const asSuperuser = Object.assign(new URL(url), { username: 'postgres' }).href;
  const dumpNow = async () => (await promisify(execFile)('pg_dump', [asSuperuser])).stdout;
  return { store: await openPostgresStore({ url }), dumpNow };
}

async function restoreDynamo(dump: string) {
  const database = await startLocalDynamoDb();
  onTestFinished(database.close);
  await restoreDynamoDb(database, JSON.parse(dump));
  const decoded = (_name, value) => (value?.B ? Buffer.from(value.B, 'base64').toString() : value);
  const dumpNow = async () => JSON.stringify(await dumpDynamoDb(database), decoded);
  return { store: await openDynamoDbStore({ client: database.client, migrate: true }), dumpNow };
}

const stores = [
  { name: 'the embedded database', dump: 'postgres.sql', restore: restoreEmbedded },
  ...(hasPostgres ? [{ name: 'PostgreSQL', dump: 'postgres.sql', restore: restorePostgres }] : []),
  { name: 'DynamoDB', dump: 'dynamodb.json', restore: restoreDynamo },
];

const cases = [
  ...stores.map((store) => ({ ...store, keys: undefined })),
  ...stores.slice(1).map((store) => ({ ...store, name: `${store.name}, sealed`, keys: ['k'.repeat(32)] })),
];
// The sample agent recites its key in its answers, where the quotes around it are escaped.
const secrets = /(?<!\\")(acme|globex)-key|hook-token/g;

describe.each(readdirSync(fixtures))('what release %s stored', (release) => {
  const read = (file: string) => readFileSync(join(fixtures, release, file), 'utf8');

  test.each(cases)('opens whole on $name, and its open tasks go on', async ({ dump, restore, keys }) => {
    const { writtenAt, key, open, completed, replies } = JSON.parse(read(dump.replace(/\..*/, '-expected.json')));
    // The pending approval would have lapsed by now.
    vi.useFakeTimers({ toFake: ['Date'], now: writtenAt + 60_000, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const { store, dumpNow } = await restore(read(dump));
    const { request, send, close } = await startSampleGateway(store, keys);
    onTestFinished(close);
    const task = (id: string) => () => request('GET', `acme/api/tasks/${id}`, undefined, key);

    const expectReplies = async () => {
      for (const [path, reply] of Object.entries(replies))
        expect(await request('GET', path), path).toMatchObject(reply);
    };
    await expectReplies();
    if (keys) {
      expect(new Set((await dumpNow()).match(secrets)).size).toBe(3);
      for (const part of ['acme', 'globex']) await request('POST', `${part}/api/secrets/seal`, {});
      expect((await dumpNow()).match(secrets)).toBeNull();
      await expectReplies();
    }
    await expect.poll(task(open.running)).toMatchObject({ status: 'completed', answer: 'hang: resumed hang' });
    expect((await send('this one', { taskId: open.question })).answer).toBe('ask: resumed ask after the question');
    const approvalId = (await task(open.gate)()).approval.id;
    await request('POST', `acme/api/tasks/${open.gate}/approve`, { approvalId });
    await expect.poll(task(open.gate)).toMatchObject({ status: 'completed' });

    // A retry finds its task, and a new turn finds its conversation and the stored secret.
    expect(await send(oddText, { contextId: 'talk' })).toEqual(completed);
    const config = { sample_url: 'http://acme.test', sample_key: 'acme-key', tone: 'dry' };
    expect((await send('more', { contextId: 'talk' })).answer).toBe(
      `more: ${JSON.stringify({ history: [oddText, completed.answer], config })}`,
    );
  });

  test.each(release === '0.1' ? [] : stores)(
    'keeps its secrets, votes, ledger and tenants on $name',
    async ({ dump, restore }) => {
      const { writtenAt, governed } = JSON.parse(read(dump.replace(/\..*/, '-expected.json')));
      vi.useFakeTimers({ toFake: ['Date'], now: writtenAt + 60_000, shouldAdvanceTime: true });
      onTestFinished(() => void vi.useRealTimers());
      const { request, send, tokens, close } = await startSampleGateway((await restore(read(dump))).store, sampleKeys);
      onTestFinished(close);
      const { keys, voted, approvalId, replies } = governed;

      for (const [path, reply] of Object.entries(replies))
        expect(await request('GET', `initech/api/${path}`), path).toMatchObject(reply);
      for (const key of keys)
        expect(await request('GET', 'initech/api/tasks', undefined, key)).toMatchObject({ tasks: [] });
      await expect(request('GET', 'paused/api/tasks', undefined, tokens.alice)).rejects.toThrow('suspended');

      const approve = (token?: string) => request('POST', `initech/api/tasks/${voted}/approve`, { approvalId }, token);
      await expect(approve()).rejects.toThrow('already approved');
      await approve(tokens.bob);
      await expect
        .poll(async () => (await request('GET', `initech/api/tasks/${voted}`)).answer)
        .toContain('initech-key');
      await send('third', { agent: 'initech/agents/ruled' });
      await expect(send('fourth', { agent: 'initech/agents/ruled' })).rejects.toThrow('budget');
    },
  );
});
