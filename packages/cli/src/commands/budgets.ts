import { type Command, InvalidArgumentError } from 'commander';
import type { Budget, BudgetLimits } from '../api.ts';
import { examples } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { print, printJson, printTable } from '../terminal.ts';
import { figure } from './usage.ts';

function amount(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('Write it in digits, such as 5000 or 12.50.');
  return Number(text);
}

function printBudgets(budgets: readonly Budget[]): void {
  const rows = budgets.map(({ subject, limits, used, spent, resetsAt }) => {
    const figures = (['tasks', 'tokens', 'cost'] as const).map((measure) => {
      const limit = limits[measure];
      return figure(used[measure]) + (limit === undefined ? '' : ` of ${figure(limit)}`);
    });
    return [subject ?? 'partition', ...figures, spent ? 'spent' : 'open', resetsAt];
  });
  printTable(['BUDGET', 'TASKS', 'TOKENS', 'COST', 'STATE', 'RESETS'], rows);
}

async function list({ client, json }: Session): Promise<void> {
  const { budgets } = await client.api('GET budgets');
  if (json) printJson({ budgets });
  else printBudgets(budgets);
}

/** The list shows a key by its subject, so that is taken as well as its id. */
function keyId(text: string): string {
  return text.replace(/^key:.*\//s, '');
}

async function set({ client, json }: Session, { key: id, ...body }: BudgetLimits & { key?: string }): Promise<void> {
  const budget = await (id === undefined
    ? client.api('PUT budget', { body })
    : client.api('PUT keys/{id}/budget', { id, body }));
  if (json) printJson(budget);
  else printBudgets([budget]);
}

async function remove({ client, json }: Session, { key: id }: { key?: string }): Promise<void> {
  await (id === undefined ? client.api('DELETE budget') : client.api('DELETE keys/{id}/budget', { id }));
  if (json) printJson({ removed: true });
  else print('Removed the budget.');
}

export function addBudgets(program: Command, host: Host): void {
  const help = examples('a2a-gateway budgets set --cost 500', 'a2a-gateway budgets set --key $KEY_ID --tasks 1000');
  const budgets = program.command('budgets').description('manage monthly budgets').addHelpText('after', help);
  const ofKey = ['--key <id>', "this API key's budget, not the partition's", keyId] as const;
  budgets.command('list').description('list them, with what this month has used').action(connected(host, list));
  budgets
    .command('set')
    .description('replace all the limits of a budget')
    .option(...ofKey)
    .option('--tasks <count>', 'the most tasks', amount)
    .option('--tokens <count>', 'the most tokens, input and output together', amount)
    .option('--cost <amount>', "the most cost, by the agents' prices", amount)
    .addHelpText('after', help)
    .action(connected(host, set));
  budgets
    .command('remove')
    .description('lift a budget')
    .option(...ofKey)
    .action(connected(host, remove));
}
