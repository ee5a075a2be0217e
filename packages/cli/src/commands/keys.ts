import { type Command, Option } from 'commander';
import type { NewKey } from '../api.ts';
import { duration, examples, lifetime, repeated } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, printTable, remark, safeLine } from '../terminal.ts';

interface CreateOptions {
  role: NewKey['role'];
  agent?: string[];
  approve: boolean;
  expires?: number | 'never';
}

interface RotateOptions {
  overlap?: number;
  expires?: number;
}

async function create({ client, json }: Session, name: string, options: CreateOptions): Promise<void> {
  const { role, agent: agents, expires } = options;
  // The first release refuses the field, so it is sent only when it matters.
  const mayApprove = options.approve ? undefined : false;
  const body = { name, role, agents, mayApprove, expiresInSeconds: expires === 'never' ? undefined : expires };
  const created = await client.api('POST keys', { body });
  if (json) return printJson(created);
  remark(`Created the key ${safeLine(created.id)}. It is shown only this once:`);
  print(safeLine(created.key));
}

async function list({ client, json }: Session): Promise<void> {
  const { keys } = await client.api('GET keys');
  if (json) return printJson({ keys });
  const rows = keys.map((key) => [
    key.id,
    key.name,
    key.mayApprove === false ? `${key.role}, never approves` : key.role,
    key.status,
    key.expiresAt ?? 'never',
    key.agents?.join(',') ?? 'all',
  ]);
  printTable(['ID', 'NAME', 'ROLE', 'STATUS', 'EXPIRES', 'AGENTS'], rows);
}

async function rotate({ client, json }: Session, id: string, options: RotateOptions): Promise<void> {
  const body = { overlapSeconds: options.overlap, expiresInSeconds: options.expires };
  const rotated = await client.api('POST keys/{id}/rotate', { id, body });
  if (json) return printJson(rotated);
  remark(safeLine(`The old secret works until ${rotated.overlapEndsAt}. The new one is shown only this once:`));
  print(safeLine(rotated.key));
}

async function revoke({ client, json }: Session, id: string): Promise<void> {
  const key = await client.api('DELETE keys/{id}', { id });
  if (json) printJson(key);
  else print(safeLine(`Revoked ${key.id} (${key.name}).`));
}

export function addKeys(program: Command, host: Host): void {
  const help = examples('KEY=$(a2a-gateway keys create billing --partition a2a#acme --agent buyer --expires 90d)');
  const keys = program.command('keys').description("manage a partition's API keys").addHelpText('after', help);
  keys
    .command('create')
    .description('make a key and print it, once')
    .argument('<name>')
    .addOption(
      new Option('--role <role>', 'what it may do').choices(['caller', 'approver', 'operator']).default('caller'),
    )
    .option('-a, --agent <id>', 'limit it to this agent; may be repeated', repeated)
    .option('--no-approve', 'for a model: a plain caller that can deny but never approve')
    .option('--expires <duration>', 'such as 12h or 90d (default: never)', lifetime)
    .addHelpText('after', help)
    .action(connected(host, create));
  keys.command('list').description('list the keys, without their secrets').action(connected(host, list));
  keys
    .command('rotate')
    .description('give a key a new secret and print it, once; the key keeps its tasks')
    .argument('<id>')
    .option('--overlap <duration>', 'how long the old secret goes on working, or 0 (default: 1d)', (text) =>
      text === '0' ? 0 : duration(text),
    )
    .option('--expires <duration>', 'a new lifetime, from now (default: unchanged)', duration)
    .action(connected(host, rotate));
  keys.command('revoke').description('stop a key from working').argument('<id>').action(connected(host, revoke));
}
