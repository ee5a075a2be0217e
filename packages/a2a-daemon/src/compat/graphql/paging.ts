import { DaemonError, type Page, type RowSource } from '@a2a-gateway/engine';
import type { GraphQLResolveInfo } from 'graphql';
import type { Context, Optional } from './context.ts';
import { countFields, limits } from './limits.ts';

export interface PageArgs {
  pageNumber?: Optional<number>;
  limit?: Optional<number>;
}

interface Row {
  id: string;
  createdAt: Date;
}

/** A row can hold a whole answer, so a page is read and weighed in pieces. */
const rowsPerRead = 10;
/** How far back a listing reaches when the store cannot filter it. */
const maxScanned = 1_000;

/** Drops the filters that are null or empty. */
export function given<T extends Record<string, Optional>>(filters: T): { [Key in keyof T]?: string } {
  const entries = Object.entries(filters).filter(([, value]) => value);
  return Object.fromEntries(entries) as { [Key in keyof T]?: string };
}

async function readPage<T extends Row>(
  { budget }: Context,
  source: RowSource<T>,
  { offset, limit }: Page,
): Promise<T[]> {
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

function fromRows<T>(load: () => Promise<T[]>): RowSource<T> {
  let rows: Promise<T[]> | undefined;
  const all = (): Promise<T[]> => (rows ??= load());
  return {
    list: async ({ offset, limit }) => (await all()).slice(offset, offset + limit),
    count: async () => (await all()).length,
  };
}

async function scan<T extends Row>(context: Context, source: RowSource<T>, keep: (row: T) => boolean): Promise<T[]> {
  context.budget.spend(maxScanned);
  return (await readPage(context, source, { offset: 0, limit: maxScanned })).filter(keep);
}

/** Keeps the rows whose text holds `part`, in any case. */
export async function containing<T extends Row>(
  context: Context,
  source: RowSource<T>,
  part: Optional,
  textOf: (row: T) => string | null,
): Promise<RowSource<T>> {
  if (!part) return source;
  const rows = await scan(context, source, (row) => textOf(row)?.toLowerCase().includes(part.toLowerCase()) === true);
  return fromRows(async () => rows);
}

/** The rows of several sources as one. */
export async function merged<T extends Row>(context: Context, sources: RowSource<T>[]): Promise<RowSource<T>> {
  if (sources.length === 1 && sources[0]) return sources[0];
  const rows = (await Promise.all(sources.map((source) => scan(context, source, () => true)))).flat();
  return fromRows(async () => rows.sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime()));
}

/** The value of a list type. Its rows are read, and its total counted, only if they are selected. */
export function listOf<T extends Row>(
  source: RowSource<T>,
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
    total: () => (total ??= source.count()),
    async [info.fieldName]() {
      rows ??= readPage(context, source, { offset: (pageNumber - 1) * limit, limit });
      return (await rows).map((row) => show(row, context));
    },
  };
}
