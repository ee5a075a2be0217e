import { text as readAll } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import type { Tenant } from '../api.ts';
import { examples } from '../arguments.ts';
import { CliError } from '../exit.ts';
import { saveExport, stretchesOf } from '../export-file.ts';
import type { Host } from '../host.ts';
import { LineReader } from '../line-reader.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, printTable, remark, safeLine, safeText } from '../terminal.ts';

const passphraseVariable = 'A2A_GATEWAY_PASSPHRASE';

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

async function resume(session: Session, id: string, { copied }: { copied?: 'continue' | 'fail' }): Promise<void> {
  report(session, await session.client.api('POST tenants/{id}/resume', { id, query: { copied } }));
}

async function readPassphrase({ host }: Session): Promise<string> {
  const given = host.variable?.(passphraseVariable) || (process.stdin.isTTY ? '' : await readAll(process.stdin));
  if (given) return given.replace(/\r?\n$/, '');
  throw new CliError('usage', `Pipe the passphrase in, or set ${passphraseVariable}, so that it is not shown.`);
}

async function exportTo(session: Session, id: string, file: string): Promise<void> {
  const passphrase = await readPassphrase(session);
  const { tasks, openTasks } = await saveExport(file, () => session.client.exportTenant(id, passphrase));
  if (session.json) printJson({ partition: id, file, tasks, openTasks });
  else print(safeLine(`Exported ${id} to ${file}. Tasks: ${tasks}, of which open: ${openTasks}.`));
}

async function importFrom(session: Session, id: string, file: string): Promise<void> {
  const passphrase = await readPassphrase(session);
  for await (const { lines, more } of stretchesOf(file)) {
    const tenant = await patiently(() => session.client.importTenant(id, passphrase, lines, { more }));
    if (tenant.status === 'importing') continue;
    report(session, tenant);
    const choice = tenant.copiedTasks > 0 ? ' --copied continue' : '';
    return remark(`Once no other copy is in service: ${session.suggest('tenants', 'resume', id)}${choice}`);
  }
}

/** For a step that can be repeated, and that is one of so many that a rate limit or a restart may well meet it. */
async function patiently<T>(step: () => Promise<T>): Promise<T> {
  for (let waitMs = 500; ; waitMs *= 2) {
    try {
      return await step();
    } catch (error) {
      const isPassing = error instanceof CliError && error.kind === 'unavailable' && error.status !== undefined;
      if (!isPassing || waitMs > 60_000) throw error;
      remark(safeLine(`${error.message} Trying again.`));
      await sleep(waitMs);
    }
  }
}

async function askName(id: string): Promise<string> {
  using reader = new LineReader();
  remark(safeLine(`This removes all that ${id} has, its audit trail and usage included, for good.`), 'bold');
  return (await reader.ask('Type its name again: '))?.trim() ?? '';
}

async function remove(
  session: Session,
  id: string,
  options: { confirm?: string; runs?: 'stop' | 'keep' },
): Promise<void> {
  const { confirm = await askName(id), runs } = options;
  if (confirm !== id)
    throw new CliError('usage', `That is not ${id}, so nothing was deleted. A script passes --confirm.`);
  for (;;) {
    const tenant = await patiently(() => session.client.api('DELETE tenants/{id}', { id, query: { confirm, runs } }));
    if (tenant.status === 'deleted' && tenant.unstoppedRuns > 0)
      remark(`Runs that were left to their backends: ${tenant.unstoppedRuns}.`);
    if (tenant.status !== 'deleting') return report(session, tenant);
    remark('Still deleting.');
  }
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
      new Option('--copied <what>', 'for open tasks that are also in an export file').choices(['continue', 'fail']),
    )
    .action(connected(host, resume));
  const passphrase = `The passphrase comes from ${passphraseVariable}, or else from standard input.`;
  on('export', "write all of a suspended tenant's data to a new file")
    .argument('<file>')
    .addHelpText(
      'after',
      `\n${passphrase}${examples('a2a-gateway tenants export a2a#acme acme.ndjson < passphrase.txt')}`,
    )
    .action(connected(host, exportTo));
  on('import', 'fill an empty partition from its export, and leave it suspended')
    .argument('<file>')
    .addHelpText(
      'after',
      `\n${passphrase}${examples('a2a-gateway tenants import a2a#acme acme.ndjson < passphrase.txt')}`,
    )
    .action(connected(host, importFrom));
  on('delete', 'stop its runs and remove all its data, for good')
    .option('--confirm <partition>', 'the name again, in place of the question')
    .addOption(new Option('--runs <what>', 'keep: tell no backend to stop, as after a move').choices(['stop', 'keep']))
    .action(connected(host, remove));
}
