import type * as a2a from '@a2a-js/sdk';
import { z } from 'zod';
import { A2aError } from '../a2a-error.ts';
import { type FieldsOf, isJsonObject, type JsonObject } from '../wire/json.ts';

// The SDK's `fromJSON` cannot refuse: it reads `text: 5` as "5" and a list that is not one as empty, and names no field.
// So requests are read by schemas, whose field names are checked against its types.

/**
 * As in ProtoJSON, a field may be spelt in snake_case, `null` means absent, and unknown fields are ignored. It looks up
 * the names, since a sender may add a hundred thousand others.
 */
export function fields<Schema extends z.ZodType>(
  names: readonly string[],
  schema: Schema,
): z.ZodType<z.output<Schema>> {
  const spellings = names.map((name) => [name, name.replace(/[A-Z]/g, '_$&').toLowerCase()] as const);
  return z.preprocess((value) => {
    if (!isJsonObject(value)) return value;
    const known: JsonObject = {};
    for (const [name, snakeCase] of spellings) {
      const field = value[name] ?? value[snakeCase];
      if (field !== undefined && (field !== null || name === 'data')) known[name] = field;
    }
    return known;
  }, schema);
}

export function record<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return fields(Object.keys(shape), z.object(shape));
}

/** Stops at the first bad item, so that a huge bad list costs no more than a short one. */
export function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.custom<unknown[]>(Array.isArray, { error: requiredAs('a list') }).transform((values, context) => {
    const items: Item[] = [];
    for (const [index, value] of values.entries()) {
      const { data, error } = item.safeParse(value, { error: describeIssue });
      const [issue] = error?.issues ?? [];
      if (!issue) items.push(data as Item);
      else return refuse(context, issue.message, [index, ...issue.path]);
    }
    return items;
  });
}

export function refuse(context: z.RefinementCtx, message: string, path: PropertyKey[] = []): never {
  context.addIssue({ code: 'custom', message, path });
  return z.NEVER;
}

function requiredAs(kind: string): (issue: { input?: unknown }) => string {
  return ({ input }) => (input === undefined ? 'is required' : `must be ${kind}`);
}

/** Query strings and ProtoJSON write numbers as text. */
export function integer(min: number, max: number): z.ZodType<number> {
  const error = `must be a whole number from ${min} to ${max}`;
  const fromText = (value: unknown): unknown => (typeof value === 'string' && /^-?\d+$/.test(value) ? +value : value);
  return z.preprocess(fromText, z.int(error).min(min, error).max(max, error));
}

export const required = z.string().min(1, 'must not be empty');
/** Protobuf cannot tell an empty string from none. */
export const optional = z
  .string()
  .transform((text) => text || undefined)
  .optional();
export const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');
export const jsonObject = z.custom<JsonObject>(isJsonObject, { error: requiredAs('an object') });
export const count = integer(0, 2 ** 31 - 1);
export const fileUrl = z.string().refine(URL.canParse, 'must be an absolute URL');
export const base64 = z
  .string()
  .regex(/^[\w+/\s-]*={0,2}\s?\s?$/, 'must be base64')
  .transform((text) => Buffer.from(text, 'base64').toString('base64'));

export const messageFields = {
  messageId: required,
  taskId: optional,
  contextId: optional,
  metadata: jsonObject.optional(),
  extensions: listOf(z.string()).optional(),
  referenceTaskIds: listOf(z.string()).optional(),
} satisfies FieldsOf<a2a.Message>;

function describeIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is required';
  if (issue.code === 'invalid_type') return `must be ${issue.expected === 'object' ? 'an' : 'a'} ${issue.expected}`;
  return issue.code === 'invalid_value' ? `must be ${issue.values.join(' or ')}` : undefined;
}

export function invalidField(field: string, problem: string): A2aError {
  return new A2aError('INVALID_PARAMS', `${field} ${problem}.`, { field });
}

/** Throws the specification's error, naming the first field at fault. */
export function parseParams<Params>(schema: z.ZodType<Params>, params: unknown): Params {
  const result = schema.safeParse(params, { error: describeIssue });
  if (result.success) return result.data;
  const { path = [], message = 'is not valid' } = result.error.issues[0] ?? {};
  throw invalidField(z.core.toDotPath(path) || 'params', message);
}
