// Stores a little of everything and saves it under fixtures/<name>, for every later release to open.
// Run it once for each release that changes what is stored. Never change a released fixture.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPostgresStore, type Store } from '@a2a-gateway/a2a-daemon';
import { openDynamoDbStore } from '@a2a-gateway/store-dynamodb';
import { startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { dumpDynamoDb } from './dynamodb-dump.ts';
import { fillGoverned } from './governed-sample.ts';
import { oddText, startSampleGateway } from './sample-gateway.ts';

async function fill(openStore: () => Promise<Store>) {
  const governed = await fillGoverned(await openStore());
  const { request, send, close } = await startSampleGateway(await openStore());
  for (const part of ['acme', 'globex']) {
    const metadata = { sample_url: `http://${part}.test`, sample_key: `${part}-key` };
    await request('PUT', `${part}/api/defaults`, { settings: { tone: 'dry' } });
    await request('PUT', `${part}/api/agents/ops`, { name: 'Operations', capabilities: ['chat'], metadata });
    await request('PUT', `${part}/api/agents/buyer`, { metadata: { ...metadata, require_approval: true } });
  }
  const { key } = await request('POST', 'acme/api/keys', { name: 'billing', role: 'operator' });

  const taskPushNotificationConfig = { id: 'hook', url: 'https://hooks.test/a2a', token: 'hook-token' };
  const approved = await send('risky');
  await send('approve', { taskId: approved.id });
  const canceled = await send('ask', { contextId: 'canceled' });
  await request('POST', `acme/api/tasks/${canceled.id}/cancel`);
  const open = {
    question: (await send('ask', { configuration: { taskPushNotificationConfig } })).id,
    gate: (await send('buy', { agent: 'acme/agents/buyer' })).id,
    running: (await send('hang', { configuration: { returnImmediately: true } })).id,
  };
  const completed = await send(oddText, { contextId: 'talk' });
  const elsewhere = await send('hello', { agent: 'globex/agents/ops', contextId: 'talk' });
  const tasks = [completed.id, approved.id, canceled.id, (await send('fail')).id, open.question, open.gate];

  const paths = [
    ...['agents/ops', 'agents/buyer', 'defaults', 'keys', 'approvals'].map((path) => `acme/api/${path}`),
    ...tasks.map((id) => `acme/api/tasks/${id}`),
    `acme/agents/ops/tasks/${open.question}/pushNotificationConfigs`,
    'globex/api/tasks',
    `globex/api/tasks/${elsewhere.id}`,
  ];
  const replies = Object.fromEntries(await Promise.all(paths.map(async (path) => [path, await request('GET', path)])));
  await close();
  return { writtenAt: Date.now(), key, open, completed, replies, governed };
}

const [name] = process.argv.slice(2);
if (!name) throw new Error('Name the release, such as 0.2.');
const directory = join(import.meta.dirname, 'fixtures', name);
mkdirSync(directory, { recursive: true });
const save = (file: string, content: string) =>
  writeFileSync(join(directory, file), `${content.trim()}\n`, { flag: 'wx' });

const postgres = await startPostgres();
const url = await postgres.createDatabase();
save('postgres-expected.json', JSON.stringify(await fill(() => openPostgresStore({ url })), null, 1));
const dump = execFileSync('pg_dump', ['--inserts', '--no-owner', '--no-privileges', url], { encoding: 'utf8' });
save('postgres.sql', dump.replace(/^(--.*|\\.*|SET .*|SELECT pg_catalog.*|)\n/gm, ''));
await postgres.close();

const dynamoDb = await startLocalDynamoDb();
const filled = await fill(() => openDynamoDbStore({ client: dynamoDb.client, migrate: true }));
save('dynamodb-expected.json', JSON.stringify(filled, null, 1));
save('dynamodb.json', JSON.stringify(await dumpDynamoDb(dynamoDb)));
await dynamoDb.close();
