import type { Item } from '../dynamo/expression.ts';
import { isKey } from '../dynamo/items.ts';
import type { Shape } from './shapes.ts';

/** An item shares its 400 KB with its copy in a local index, and a tenant has 10 GB in such a table. */
const maxFieldBytes = 32_000;
/** DynamoDB nests 32 levels. */
const maxDepth = 30;
const indexed = ['status', 'priority'];

/** Whether DynamoDB, and the SDK's converter, would give this JSON value back as it is. */
function isNative(value: unknown, depth = 0): boolean {
  if (typeof value === 'string') return value.isWellFormed();
  if (typeof value === 'number')
    return value === 0 || (Math.abs(value) > 1e-100 && Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  if (typeof value !== 'object' || value === null) return true;
  const isPlainKey = (key: string): boolean => key !== '' && !(key in Object.prototype) && key.isWellFormed();
  return (
    depth < maxDepth && Object.entries(value).every(([key, inner]) => isPlainKey(key) && isNative(inner, depth + 1))
  );
}

function fits(attribute: string, value: unknown): boolean {
  if (indexed.includes(attribute)) return isKey(String(value));
  return isNative(value) && Buffer.byteLength(JSON.stringify(value)) <= maxFieldBytes;
}

/** Splits a record into an item and the attributes that no item can hold. An index key may not be null, so nulls are left out. */
export function encode<T extends object>(shape: Shape<T>, record: T): { item: Item; overflow?: Item } {
  const item: Item = {};
  let overflow: Item | undefined;
  for (const [field, attribute] of Object.entries<string>(shape)) {
    const value: unknown = Reflect.get(record, field);
    if (value === null || value === undefined) continue;
    // SilvaEngine's form, with microseconds.
    if (value instanceof Date) item[attribute] = value.toISOString().replace('Z', '000+0000');
    else if (fits(attribute, value)) item[attribute] = value;
    else overflow = { ...overflow, [attribute]: value };
  }
  return { item, overflow };
}

const defaults: Item = { awaitingApproval: false, createdAt: 0, updatedAt: 0 };

export function decode<T>(shape: Shape<T>, item: Item): T {
  const fields = Object.entries<string>(shape).map(([field, attribute]) => [
    field,
    item[attribute] ?? defaults[field] ?? null,
  ]);
  return withDates(Object.fromEntries(fields));
}

/** Turns a record's times from text back into dates. */
export function withDates<T>(fields: Item): T {
  const revived = Object.entries(fields).map(([field, value]) => [
    field,
    field.endsWith('At') && value !== null ? new Date(value as string) : value,
  ]);
  return Object.fromEntries(revived);
}
