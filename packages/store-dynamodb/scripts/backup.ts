// Backs up, restores and verifies the tables of a gateway that is stopped. See docs/backup.md.
import { hash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { type AttributeValue, DynamoDBClient, PutItemCommand, paginateScan } from '@aws-sdk/client-dynamodb';
import { expiresAt, schemas } from '../src/dynamo/schema.ts';

/** A line of the file. Its last line is the `Sums` of all the others. */
type Line = { table: string; item: Record<string, AttributeValue> };
/** For each table, its number of items and a sum of their hashes, which does not depend on their order. */
type Sums = Record<string, { items: number; sum: number }>;

const writesAtOnce = 25;
const prefix = process.env.DYNAMODB_TABLE_PREFIX || 'a2a-';
const client = new DynamoDBClient({ maxAttempts: 10 });

/** DynamoDB's own JSON, in one order: it keeps none among attributes, or in sets. */
function toText(line: Line): string {
  return JSON.stringify(line, function (this: Record<string, unknown>, key, value) {
    const given = this[key];
    if (given instanceof Uint8Array) return Buffer.from(given).toString('base64');
    if (Array.isArray(value)) return key === 'L' ? value : value.toSorted();
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

function fromText(text: string): Line {
  const bytes = (base64: string): Buffer => Buffer.from(base64, 'base64');
  return JSON.parse(text, (key, value) => {
    if (key === 'B' && typeof value === 'string') return bytes(value);
    return key === 'BS' && Array.isArray(value) ? value.map(bytes) : value;
  });
}

async function* scan(): AsyncGenerator<Line> {
  for (const table of Object.keys(schemas)) {
    for await (const { Items = [] } of paginateScan({ client }, { TableName: prefix + table, ConsistentRead: true })) {
      // Rate counters expire by themselves, so no two scans would agree on them.
      for (const item of Items) if (table !== 'gateway' || !item[expiresAt]?.N) yield { table, item };
    }
  }
}

function add(sums: Sums, line: Line): void {
  const { items, sum } = sums[line.table] ?? { items: 0, sum: 0 };
  const part = Number.parseInt(hash('sha256', toText(line)).slice(0, 12), 16);
  sums[line.table] = { items: items + 1, sum: (sum + part) % 2 ** 48 };
}

function differing(a: Sums, b: Sums): string[] {
  return Object.keys({ ...a, ...b }).filter((table) => JSON.stringify(a[table]) !== JSON.stringify(b[table]));
}

function linesOf(file: string): AsyncIterable<string> {
  return createInterface({ input: createReadStream(file), crlfDelay: Number.POSITIVE_INFINITY });
}

async function checkFile(file: string): Promise<Sums> {
  const sums: Sums = {};
  let recorded: Sums | undefined;
  try {
    for await (const text of linesOf(file)) {
      if (text.startsWith('{"item"')) add(sums, fromText(text));
      else recorded = JSON.parse(text).sums;
    }
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
  }
  if (!recorded || differing(sums, recorded).length > 0) throw new Error(`${file} is cut short or damaged.`);
  return sums;
}

async function verify(file: string): Promise<string> {
  const saved = await checkFile(file);
  const found: Sums = {};
  for await (const line of scan()) add(found, line);
  const tables = differing(saved, found).map((table) => prefix + table);
  if (tables.length > 0) throw new Error(`${tables.join(', ')} and ${file} differ. Is a gateway writing to them?`);
  return `All ${Object.values(found).reduce((total, { items }) => total + items, 0)} items match.`;
}

async function backup(file: string): Promise<string> {
  const draft = `${file}.partial`;
  async function* lines(): AsyncGenerator<string> {
    const sums: Sums = {};
    for await (const line of scan()) {
      add(sums, line);
      yield `${toText(line)}\n`;
    }
    yield `${JSON.stringify({ sums })}\n`;
  }
  await pipeline(lines, createWriteStream(draft, { mode: 0o600, flush: true }));
  // A scan is no snapshot. A second one that agrees shows that nothing was written meanwhile.
  const result = await verify(draft);
  await rename(draft, file);
  return result;
}

async function restore(file: string): Promise<string> {
  await checkFile(file);
  for await (const { table } of scan()) throw new Error(`${prefix}${table} has items. Restore into empty tables.`);
  const waiting: Line[] = [];
  const put = ({ table, item }: Line): Promise<unknown> =>
    client.send(new PutItemCommand({ TableName: prefix + table, Item: item }));
  for await (const text of linesOf(file)) {
    if (text.startsWith('{"item"')) waiting.push(fromText(text));
    if (waiting.length === writesAtOnce) await Promise.all(waiting.splice(0).map(put));
  }
  await Promise.all(waiting.map(put));
  return verify(file);
}

const [name, file] = process.argv.slice(2);
const action = [backup, restore, verify].find((known) => known.name === name);
try {
  if (!action || !file) throw new Error('Usage: backup.ts backup|restore|verify FILE');
  console.log(await action(file));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
