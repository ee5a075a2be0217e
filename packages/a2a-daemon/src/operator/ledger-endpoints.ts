import type { Budget as ShownBudget } from '@a2a-gateway/cli/api';
import type { Budget, Engine, UsageReport } from '@a2a-gateway/engine';
import type { BudgetLimits, UsageGroup } from '@a2a-gateway/engine/store';
import { HttpError } from '@a2a-gateway/gateway-core';
import { stringify } from 'csv-stringify/sync';
import { z } from 'zod';
import { type Endpoint, type EndpointCall, endpoint } from './endpoint.ts';

const time = z
  .union([z.iso.date(), z.iso.datetime({ offset: true })], 'expected a day or a time, such as 2026-03-31T09:00:00Z')
  .transform((text) => new Date(text));

const auditQuery = z
  .strictObject({
    ...{ actor: z.string(), action: z.string(), target: z.string(), agentId: z.string() },
    ...{ since: time, until: time, cursor: z.string(), limit: z.coerce.number() },
  })
  .partial();

const usageQuery = z
  .strictObject({
    ...{ from: z.string(), to: z.string(), agentId: z.string(), caller: z.string() },
    groupBy: z
      .string()
      .transform((text) => text.split(','))
      .pipe(z.array(z.enum(['agent', 'caller', 'day']))),
    format: z.enum(['json', 'csv']),
  })
  .partial();

const limits = z.strictObject({ tasks: z.number(), tokens: z.number(), cost: z.number() }).partial();

const figures = ['tasks', 'unknownTasks', 'unpricedTasks', 'inputTokens', 'outputTokens', 'cost'];
/** `String` would write a small cost as 1e-7. */
const decimal = new Intl.NumberFormat('en', { useGrouping: false, maximumFractionDigits: 9 });

function toCsv({ rows }: UsageReport, groupBy: readonly UsageGroup[] = []): string {
  return stringify(rows, {
    // Without the mark, Excel reads the file in a legacy encoding.
    ...{ header: true, bom: true, record_delimiter: 'windows', columns: [...new Set(groupBy), ...figures] },
    cast: { number: decimal.format, string: inert },
    quoted_string: true,
  });
}

/**
 * Keeps a spreadsheet from taking a name for a formula. The library's `escape_formulas` looks only at the first
 * character, but a spreadsheet may trim spaces, or start a new cell at a semicolon, tab or line break.
 */
function inert(text: string): string {
  return text.replace(/(^|[,;\t\r\n])(?=[ "]*[-=+@\uff0d\uff1d\uff0b\uff20])/g, "$1'");
}

function showBudget({ resetsAt, updatedAt, ...budget }: Budget): ShownBudget {
  return { ...budget, resetsAt: resetsAt.toISOString(), updatedAt: updatedAt.toISOString() };
}

function budgetEndpoints({ budgets }: Engine, owner: 'partition' | 'key'): Endpoint[] {
  const path = owner === 'key' ? 'keys/{id}/budget' : 'budget';
  const keyOf = (id: string): string | undefined => (owner === 'key' ? id : undefined);
  return [
    endpoint({
      name: `set_${owner}_budget`,
      method: 'PUT',
      path,
      summary: `Set a ${owner}'s monthly budget`,
      body: limits,
      async serve({ access, id, body }: EndpointCall<never, BudgetLimits>) {
        const budget = await budgets.set(access, await body(), keyOf(id));
        if (!budget) throw new HttpError(404, 'There is no key with that id in this partition.');
        return showBudget(budget);
      },
    }),
    endpoint({
      name: `remove_${owner}_budget`,
      method: 'DELETE',
      path,
      summary: `Remove a ${owner}'s budget`,
      async serve({ access, id, response }: EndpointCall) {
        if (!(await budgets.remove(access, keyOf(id)))) throw new HttpError(404, 'There is no such budget.');
        response.status(204).end();
        return undefined;
      },
    }),
  ];
}

/** @internal */
export function ledgerEndpoints(engine: Engine): Endpoint[] {
  const { audit, usage, budgets } = engine;
  return [
    endpoint({
      name: 'list_audit',
      method: 'GET',
      path: 'audit',
      summary: 'List audit records, the newest first',
      query: auditQuery,
      async serve({ access, query }) {
        const { records, next } = await audit.list(access, query());
        const shown = records.map((record) => ({ ...record, at: record.at.toISOString() }));
        return { records: shown, nextCursor: next ?? null };
      },
    }),
    endpoint({
      name: 'get_usage',
      method: 'GET',
      path: 'usage',
      summary: 'Report tasks, tokens and cost',
      query: usageQuery,
      gives: 'text/csv',
      async serve({ access, query, context, response }) {
        const { format, ...request } = query();
        const report = await usage.report(access, request);
        if (format !== 'csv') return report;
        const csv = toCsv(report, request.groupBy);
        await context.reserveReply?.(csv, { refusable: true });
        response.attachment(`usage-${report.from}-${report.to}.csv`).end(csv);
        return undefined;
      },
    }),
    endpoint({
      name: 'list_budgets',
      method: 'GET',
      path: 'budgets',
      summary: 'List budgets, and what this month has used of each',
      serve: async ({ access }) => ({ budgets: (await budgets.list(access)).map(showBudget) }),
    }),
    ...budgetEndpoints(engine, 'partition'),
    ...budgetEndpoints(engine, 'key'),
  ];
}
