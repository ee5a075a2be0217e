// Exports, imports and deletes a tenant of many tasks, with a small heap for the gateways and the command line.
// Usage: node bench/src/tenants/main.ts [tasks]
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runSql, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, runCli, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { peakResidentBytes } from '../speed/rig/usage.ts';

const tasks = Number(process.argv[2] ?? 100_000);
const nodeArgs = ['--max-old-space-size=256'];
const tables = { a2a_tasks: 'task_id', a2a_task_log: 'task_id', a2a_messages: 'message_id' };

await using stack = new AsyncDisposableStack();
const cwd = stack.adopt(mkdtempSync(join(tmpdir(), 'a2a-export-')), (path) => rmSync(path, { recursive: true }));
const server = stack.adopt(await startPostgres(), (started) => started.close());

async function startSite(): Promise<{ url: string; gateway: GatewayProcess }> {
  const url = await server.createDatabase();
  const gateway = await startGatewayProcess({ env: { DATABASE_URL: url }, nodeArgs });
  stack.defer(gateway.kill);
  return { url, gateway };
}

async function run(gateway: GatewayProcess, line: string, input = 'a passphrase for a benchmark'): Promise<void> {
  const env = { A2A_GATEWAY_URL: gateway.url, A2A_GATEWAY_TOKEN: gateway.token({ role: 'admin' }) };
  const startedAt = performance.now();
  const { code, stderr } = await runCli(line.split(' '), { env, cwd, input, nodeArgs });
  if (code !== 0) throw new Error(`${line}: ${stderr}`);
  const [seconds, peak] = [(performance.now() - startedAt) / 1000, peakResidentBytes(gateway.pid) / 1e6];
  console.log(`${line}: ${seconds.toFixed(0)} s; the gateway's resident memory has peaked at ${peak.toFixed(0)} MB`);
}

async function countRows(url: string): Promise<string> {
  const counts = Object.keys(tables).map((table) => `(select count(*) from ${table}) as ${table}`);
  return JSON.stringify((await runSql(url, `select ${counts.join(', ')}`))[0]);
}

const [source, target] = [await startSite(), await startSite()];
await run(source.gateway, 'send --agent demo -p a2a#acme', 'word '.repeat(100));
await run(source.gateway, 'tenants suspend a2a#acme');
for (const [table, id] of Object.entries(tables)) {
  const copy = `jsonb_populate_record(one, jsonb_build_object('${id}', one.${id} || '-' || n))`;
  await runSql(
    source.url,
    `insert into ${table} select copy.* from ${table} one, generate_series(2, ${tasks}) n, ${copy} copy; analyze ${table}`,
  );
}
const stored = await countRows(source.url);
await run(source.gateway, 'tenants export a2a#acme acme.ndjson');
console.log(`The file has ${(statSync(join(cwd, 'acme.ndjson')).size / 1e6).toFixed(0)} MB, from ${stored}`);
await run(target.gateway, 'tenants import a2a#acme acme.ndjson');
if ((await countRows(target.url)) !== stored) throw new Error(`The import stored ${await countRows(target.url)}`);
await run(source.gateway, 'tenants delete a2a#acme --confirm a2a#acme');
console.log(`The deletion left ${await countRows(source.url)}`);
