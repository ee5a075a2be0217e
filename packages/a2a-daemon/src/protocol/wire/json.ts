import type { Json } from '@a2a-gateway/handler';

export type JsonObject = { [key: string]: Json };

/** The JSON of one of the SDK's protobuf messages, as far as its type can tell: the names of the fields. */
export type FieldsOf<Message> = { [Field in keyof Message]?: unknown };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
