import { type Command, Option } from 'commander';
import type { Tenant } from '../api.ts';
import { examples } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, printTable, remark, safeLine, safeText } from '../terminal.ts';

function report({ json }: Session, tenant: Tenant): void {
  if (json) printJson(tenant);
  else print(safeLine(`${tenant.partition} is ${tenant.declared ? 'declared and ' : ''}${tenant.status}.`));
}

async function list({ client, json }: Session): Promise<void> {
  const { tenants, onlyDeclared } = await client.api('GET tenants');
  if (json) return printJson({ tenants, onlyDeclared });
  const rows = tenants.map(({ partition, status, declared, updatedAt, updatedBy }) => [
    ...[partition, status, declared ? 'yes' : 'no'],
    ...[updatedAt, updatedBy],
  ]);
  printTable(['PARTITION', 'STATUS', 'DECLARED', 'CHANGED', 'BY'], rows);
  if (onlyDeclared) remark('This gateway serves only the tenants that are declared.');
}

async function show(session: Session, partitions: string[]): Promise<void> {
  await (await import('../tenant-file/show.ts')).showTenants(session, partitions);
}

async function schema({ client }: Session): Promise<void> {
  print(safeText(JSON.stringify(await client.api('GET tenants/schema'), null, 2)));
}

async function declare(session: Session, id: string): Promise<void> {
  report(session, await session.client.api('PUT tenants/{id}', { id }));
}

async function suspend(session: Session, id: string): Promise<void> {
  report(session, await session.client.api('POST tenants/{id}/suspend', { id }));
}

async function resume(session: Session, id: string, { queued }: { queued?: 'start' | 'fail' }): Promise<void> {
  report(session, await session.client.api('POST tenants/{id}/resume', { id, query: { queued } }));
}

export function addTenants(program: Command, host: Host): void {
  const tenants = program
    .command('tenants')
    .description('manage tenants, as an admin')
    .addHelpText('after', examples('a2a-gateway tenants list', 'a2a-gateway tenants suspend a2a#acme'));
  const on = (name: string, description: string): Command =>
    tenants.command(name).description(description).argument('<partition>', 'such as a2a#acme');

  tenants.command('list').description('list the tenants').action(connected(host, list));
  tenants
    .command('show')
    .description('print tenants as a file for "apply", with variables in place of secrets')
    .argument('<partition...>', 'such as a2a#acme')
    .action(connected(host, show));
  tenants.command('schema').description("print that file's JSON Schema").action(connected(host, schema));
  on('declare', 'make a name one that is served, also after it was deleted').action(connected(host, declare));
  on('suspend', 'refuse its tokens and keys, and start none of its tasks').action(connected(host, suspend));
  on('resume', 'serve a suspended tenant again')
    .addOption(
      new Option('--queued <what>', 'for queued tasks that are also in an export file').choices(['start', 'fail']),
    )
    .action(connected(host, resume));
}
