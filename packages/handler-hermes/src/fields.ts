import type { Usage } from '@a2a-gateway/handler';

/** A JSON object from Hermes, unverified. It is read by hand because this runs once per token. */
export type Fields = Readonly<Record<string, unknown>>;

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null ? (value as Fields) : {};
}

/** Anything that is not a JSON object, such as `[DONE]`, has no fields. */
export function parseFields(json: string): Fields {
  try {
    return fieldsOf(JSON.parse(json));
  } catch {
    return {};
  }
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function usageOf(inputTokens: unknown, outputTokens: unknown): Usage | undefined {
  return typeof inputTokens === 'number' && typeof outputTokens === 'number'
    ? { inputTokens, outputTokens }
    : undefined;
}
