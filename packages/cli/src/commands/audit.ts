import type { Command } from 'commander';
import type { AuditQuery, AuditRecord, FieldChange } from '../api.ts';
import { count, examples } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { printJson, printTable, remark } from '../terminal.ts';

type Options = Pick<AuditQuery, 'actor' | 'action' | 'target' | 'since' | 'until'> & { agent?: string; limit: number };

const shownLength = 120;

function describeChange({ field, before, after }: FieldChange): string {
  const [from, to] = [before, after].map((value) => JSON.stringify(value));
  return `${field}: ${from === undefined ? '' : `${from} -> `}${to ?? 'none'}`;
}

function describe({ details: { changes, action, reason, rule }, unconfirmed }: AuditRecord): string {
  const notes = `${unconfirmed ? '(unconfirmed) ' : ''}${rule === undefined ? '' : `(rule ${rule + 1}) `}`;
  const text = notes + (changes?.map(describeChange).join(', ') ?? action ?? reason ?? '');
  return text.length > shownLength ? `${text.slice(0, shownLength)}…` : text;
}

async function list({ client, json }: Session, { agent: agentId, limit, ...filter }: Options): Promise<void> {
  const records: AuditRecord[] = [];
  let cursor: string | undefined;
  do {
    const query = { ...filter, agentId, cursor, limit: Math.min(100, limit - records.length) };
    const page = await client.api('GET audit', { query });
    records.push(...page.records);
    cursor = page.nextCursor ?? undefined;
  } while (cursor && records.length < limit);
  if (json) printJson({ records });
  else {
    const rows = records.map((record) => [record.at, record.actor, record.action, record.target, describe(record)]);
    printTable(['TIME', 'ACTOR', 'ACTION', 'TARGET', 'DETAILS'], rows);
  }
  if (cursor) remark('There are older records. --limit shows more.');
}

export function addAudit(program: Command, host: Host): void {
  program
    .command('audit')
    .description('list who decided or changed what, the newest first')
    .option('--actor <subject>', "only this person's or key's")
    .option('--action <action>', 'such as agent.updated or approval.denied')
    .option('--target <id>', 'only about this agent, setting, key or task')
    .option('-a, --agent <id>', 'only about this agent and its tasks')
    .option('--since <time>', 'such as 2026-03-01 or 2026-03-01T09:00:00Z')
    .option('--until <time>', 'only before this')
    .option('--limit <count>', 'how many', count, 20)
    .addHelpText(
      'after',
      examples('a2a-gateway audit --agent buyer', 'a2a-gateway audit --since 2026-03-01 --limit 100000 --json'),
    )
    .action(connected(host, list));
}
