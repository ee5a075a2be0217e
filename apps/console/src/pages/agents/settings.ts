import type { Handler, Handlers, Json, JsonSchema, Settings } from '@a2a-gateway/cli/api';

/** One key of a JSON Schema, as a form shows it. */
export interface Setting {
  key: string;
  label: string;
  description?: string;
  kind: 'text' | 'long-text' | 'number' | 'choice' | 'json';
  choices: Json[];
  fallback: unknown;
  isSecret: boolean;
  isAddress: boolean;
}

/** What was typed, by key. An empty text removes the setting, and a key that is absent keeps its value. */
export type Edits = Record<string, string | undefined>;

const policyLabels: Record<string, string> = {
  num_of_messages: 'History length',
  approval_webhook_url: 'Approval webhook',
  approval_rules: 'Rules for messages',
  tool_approval_rules: 'Rules for tool calls',
};

function labelOf(key: string, handler: string | undefined): string {
  const words = (handler && key.startsWith(`${handler}_`) ? key.slice(handler.length + 1) : key)
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, ' ')
    .toLowerCase()
    .replace(/\b(api|url|id)\b/g, (word) => word.toUpperCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function shapeOf(key: string, schema: JsonSchema): Pick<Setting, 'kind' | 'choices'> {
  const variants = schema.anyOf ?? [schema];
  const types = variants.flatMap(({ type }) => type ?? []);
  const choices = types.includes('boolean') ? [true, false] : variants.flatMap((variant) => variant.enum ?? []);
  if (choices.length > 0) return { kind: 'choice', choices };
  if (types.includes('number') || types.includes('integer')) return { kind: 'number', choices };
  if (types.includes('string')) return { kind: /instructions|prompt/.test(key) ? 'long-text' : 'text', choices };
  return { kind: 'json', choices };
}

/** A label that `isTaken` elsewhere in the form gets its handler's name in front. */
export function settingsOf(
  { name, schema, secrets, addresses = [] }: Partial<Handler> & Handlers['policy'],
  isTaken: (label: string) => boolean = () => false,
): Setting[] {
  return Object.entries(schema.properties ?? {}).map(([key, property]) => {
    const label = property.title ?? policyLabels[key] ?? labelOf(key, name);
    return {
      key,
      label: name && isTaken(label) ? labelOf(`${name}_${label}`, undefined) : label,
      description: property.description,
      ...shapeOf(key, property),
      fallback: property.default,
      isSecret: secrets.includes(key),
      isAddress: addresses.includes(key),
    };
  });
}

export function secretsOf(all: Handlers | undefined): string[] {
  return all ? [all.policy, ...all.handlers].flatMap(({ secrets }) => secrets) : [];
}

export function toText({ kind }: Setting, value: unknown): string {
  if (value === undefined || value === null) return '';
  return kind === 'json' || typeof value === 'object' ? JSON.stringify(value) : String(value);
}

export function parseJson(text: string, name: string): Json {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${name} must be JSON, such as ["a", "b"] or {"a": 1}.`);
  }
}

function toValue({ key, label, kind, choices }: Setting, text: string): Json {
  if (kind === 'choice') return choices.find((choice) => String(choice) === text) ?? text;
  if (kind === 'json') return parseJson(text, key);
  if (kind !== 'number') return kind === 'text' ? text.trim() : text;
  if (Number.isFinite(Number(text))) return Number(text);
  throw new Error(`${label} (${key}) must be a number, such as 30 or 0.5.`);
}

/** Only Remove, which makes the text empty, removes a secret. A stray space in its field changes nothing. */
export function editOf({ key, isSecret }: Setting, edits: Edits): string | undefined {
  const text = edits[key];
  return isSecret && text && text.trim() === '' ? undefined : text;
}

/** Whatever was not edited goes back as it came: masked secrets, and keys that the form does not know. */
export function applyEdits(stored: Settings, settings: Setting[], edits: Edits): Settings {
  const result = { ...stored };
  for (const setting of settings) {
    const text = editOf(setting, edits);
    if (text === undefined) continue;
    if (text.trim() === '') delete result[setting.key];
    else result[setting.key] = toValue(setting, text);
  }
  return result;
}
