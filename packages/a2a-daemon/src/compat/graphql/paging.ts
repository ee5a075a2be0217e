import type { Access, Page } from '@a2a-gateway/engine';
import { checkName, DaemonError, maxCounted } from '@a2a-gateway/engine';
import type { Collection, Filter } from '@a2a-gateway/engine/store';
import type { GraphQLResolveInfo } from 'graphql';
import type { Context, Optional } from './context.ts';
import { countFields, limits } from './limits.ts';

export interface PageArgs {
  pageNumber?: Optional<number>;
  limit?: Optional<number>;
}

/** Rows, newest first. */
export interface Source<T> {
  list(page: Page): Promise<T[]>;
  count(atMost: number): Promise<number>;
}

interface Row {
  id: string;
  createdAt: Date;
}

/** Rows can be large, so a page is read and weighed in pieces. */
const rowsPerRead = 100;
/** How far back a listing reaches when the store cannot filter it. */
const maxScanned = 1_000;

/** Drops the filters that are null or empty. */
export function given<T extends Record<string, Optional>>(filters: T): { [Key in keyof T]?: string } {
  const entries = Object.entries(filters).filter(([, value]) => value);
  for (const [, value] of entries) checkName(value, 'A filter');
  return Object.fromEntries(entries) as { [Key in keyof T]?: string };
}

async function readPage<T extends Row>({ budget }: Context, source: Source<T>, { offset, limit }: Page): Promise<T[]> {
  const rows = new Map<string, T>();
  for (let done = 0; done < limit; done += rowsPerRead) {
    const piece = await budget.read(() =>
      source.list({ offset: offset + done, limit: Math.min(rowsPerRead, limit - done) }),
    );
    for (const row of piece) rows.set(row.id, row);
    if (piece.length < rowsPerRead) break;
  }
  return [...rows.values()];
}

function fromRows<T>(load: () => Promise<T[]>): Source<T> {
  let rows: Promise<T[]> | undefined;
  const all = (): Promise<T[]> => (rows ??= load());
  return {
    list: async ({ offset, limit }) => (await all()).slice(offset, offset + limit),
    count: async () => (await all()).length,
  };
}

async function scan<T extends Row>(context: Context, source: Source<T>, keep: (row: T) => boolean): Promise<T[]> {
  context.budget.spend(maxScanned);
  return (await readPage(context, source, { offset: 0, limit: maxScanned })).filter(keep);
}

/** Keeps the rows whose text holds `part`, in any case. */
export async function containing<T extends Row>(
  context: Context,
  source: Source<T>,
  part: Optional,
  textOf: (row: T) => string | null,
): Promise<Source<T>> {
  if (!part) return source;
  const rows = await scan(context, source, (row) => textOf(row)?.toLowerCase().includes(part.toLowerCase()) === true);
  return fromRows(async () => rows);
}

/** A collection's rows, narrowed to the principal's agents by the field `agentField`. */
export async function visibleRows<T extends Row>(
  context: Context,
  collection: Collection<T>,
  filter: Filter<T>,
  agentField: keyof T,
): Promise<Source<T>> {
  const { partition, principal } = context.access;
  const sourceOf = (narrowed: Filter<T>): Source<T> => ({
    list: (page) => collection.list(partition, narrowed, page),
    count: (atMost) => collection.count(partition, narrowed, atMost),
  });
  if (!principal.agents) return sourceOf(filter);
  const named = Reflect.get(filter, agentField);
  const sources = [...new Set(principal.agents)]
    .filter((id) => named === undefined || id === named)
    .map((id) => sourceOf({ ...filter, [agentField]: id }));
  if (sources.length === 1 && sources[0]) return sources[0];
  const rows = (await Promise.all(sources.map((source) => scan(context, source, () => true)))).flat();
  return fromRows(async () => rows.sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime()));
}

export function isInScope({ principal: { agents } }: Access, agentId: Optional): boolean {
  return agents === undefined || agents.includes(agentId ?? '');
}

/** The value of a list type. Its rows are read, and its total counted, only if they are selected. */
export function listOf<T extends Row>(
  source: Source<T>,
  show: (row: T, context: Context) => object,
  { args, context, info }: { args: PageArgs; context: Context; info: GraphQLResolveInfo },
): object {
  const [pageNumber, limit] = [args.pageNumber ?? 1, args.limit ?? 10];
  if (pageNumber < 1) throw new DaemonError('invalid-request', 'pageNumber starts at 1.');
  if (limit < 0 || limit > limits.pageSize)
    throw new DaemonError('invalid-request', `limit must be from 0 to ${limits.pageSize}.`);
  const selections = info.fieldNodes.map(({ selectionSet }) => selectionSet);
  context.budget.spend(limit * countFields(selections, info.fragments));

  let rows: Promise<T[]> | undefined;
  let total: Promise<number> | undefined;
  return {
    pageNumber,
    pageSize: limit,
    total: () => (total ??= source.count(maxCounted).then((count) => Math.min(count, maxCounted))),
    async [info.fieldName]() {
      rows ??= readPage(context, source, { offset: (pageNumber - 1) * limit, limit });
      return (await rows).map((row) => show(row, context));
    },
  };
}
