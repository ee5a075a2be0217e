import type { Command } from 'commander';
import type { UsageFigures, UsageQuery } from '../api.ts';
import { examples } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { printJson, printTable, remark, safeText } from '../terminal.ts';

type Options = Omit<UsageQuery, 'agentId'> & { groupBy: string; agent?: string; csv?: true };

/** Digits alone, which `String` does not give for a small cost. */
export function figure(value: number): string {
  return value.toLocaleString('en', { useGrouping: false, maximumFractionDigits: 9 });
}

function cellsOf({ tasks, unknownTasks, unpricedTasks, inputTokens, outputTokens, cost }: UsageFigures): string[] {
  return [tasks, unknownTasks, unpricedTasks, inputTokens, outputTokens, cost].map(figure);
}

async function report({ client, json }: Session, { agent: agentId, csv, ...options }: Options): Promise<void> {
  const query = { ...options, agentId };
  if (csv) {
    const text = await client.usageCsv(query);
    return void process.stdout.write(process.stdout.isTTY ? safeText(text) : text);
  }
  const usage = await client.api('GET usage', { query });
  if (json) return printJson(usage);
  const groups = [...new Set(query.groupBy.split(',').filter(Boolean))] as ('agent' | 'caller' | 'day')[];
  const rows = usage.rows.map((row) => [...groups.map((group) => row[group] ?? null), ...cellsOf(row)]);
  const total = [...groups.map((_, index) => (index === 0 ? '(total)' : '')), ...cellsOf(usage.total)];
  printTable(
    [...groups.map((group) => group.toUpperCase()), 'TASKS', 'UNKNOWN', 'UNPRICED', 'INPUT', 'OUTPUT', 'COST'],
    groups.length > 0 ? [...rows, total] : [total],
  );
  remark(`${usage.from} to ${usage.to}, in UTC. Unknown tasks reported no tokens, and unpriced ones had no price.`);
}

export function addUsage(program: Command, host: Host): void {
  program
    .command('usage')
    .description('report tasks, tokens and cost')
    .option('--from <day>', 'such as 2026-03-01 (default: this month)')
    .option('--to <day>', 'the last day to count')
    .option('--group-by <groups>', 'any of agent, caller and day, with commas between', 'agent')
    .option('-a, --agent <id>', "only this agent's")
    .option('--caller <subject>', "only this caller's")
    .option('--csv', 'print CSV for a spreadsheet')
    .addHelpText(
      'after',
      examples('a2a-gateway usage', 'a2a-gateway usage --from 2026-03-01 --group-by agent,caller --csv > march.csv'),
    )
    .action(connected(host, report));
}
