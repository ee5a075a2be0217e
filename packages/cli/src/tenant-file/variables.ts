import type { Json, SpecPath, SpecProblem, SpecSecret, TenantSpec } from '../api.ts';
import { isObject } from './read-file.ts';

type Lookup = (name: string) => string | undefined;

/** A spec with the values of the variables that it names. */
export interface Filled {
  spec: Json;
  references: { path: SpecPath; name: string; text?: string }[];
  problems: SpecProblem[];
}

/** Stands in for a variable that is not set, so that the rest of the spec can still be checked. */
const mask = '********';
/** A shorter value would be found inside ordinary words. */
const shortestHidden = 8;

export function isWithin(path: SpecPath, outer: SpecPath): boolean {
  return outer.every((step, index) => path[index] === step);
}

/** Copies a value, with whatever `replace` returns in place of a part. */
function rewrite(value: Json, path: SpecPath, replace: (part: Json, path: SpecPath) => Json | undefined): Json {
  const replacement = replace(value, path);
  if (replacement !== undefined) return replacement;
  if (Array.isArray(value)) return value.map((item, index) => rewrite(item, [...path, index], replace));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rewrite(item, [...path, key], replace)]));
}

/** `{ env: NAME }` is a reference only as a setting's value or within one, since an agent or a setting may be named env. */
function referenceAt(part: Json, path: SpecPath): { name: string; isJson: boolean } | undefined {
  const isValue = path[0] === 'defaults' ? path.length > 1 : path.length > (path[2] === 'endpointUrl' ? 2 : 3);
  if (!isValue || !isObject(part)) return undefined;
  const { env, json, ...others } = part;
  return typeof env === 'string' && Object.keys(others).length === 0 ? { name: env, isJson: json === true } : undefined;
}

export function fillVariables(declared: Json, lookup: Lookup): Filled {
  const references: Filled['references'] = [];
  const problems: SpecProblem[] = [];
  const spec = rewrite(declared, [], (part, path) => {
    const { name, isJson } = referenceAt(part, path) ?? {};
    if (name === undefined) return undefined;
    const text = lookup(name) || undefined;
    references.push({ path, name, text });
    try {
      if (text !== undefined) return isJson ? JSON.parse(text) : text;
    } catch {}
    // Someone may have put the secret itself after "env".
    const variable = /^[A-Z_][A-Z\d_]*$/.test(name) ? `The variable ${name}` : 'The variable that it names';
    problems.push({ path, message: `${variable} ${text === undefined ? 'is not set' : 'does not hold JSON'}.` });
    return mask;
  });
  return { spec, references, problems };
}

/** A file can name any variable in any setting, and what is printed may go to a public log. */
export function hideVariables<T>(value: T, references: Filled['references']): T {
  const hidden = new Map(references.map(({ name, text = '' }) => [text, `$${name}`]));
  const texts = [...hidden.keys()].filter((text) => text.length >= shortestHidden).sort((a, b) => b.length - a.length);
  const hide = (shown: string): string =>
    texts.reduce((rest, text) => rest.replaceAll(text, () => hidden.get(text) ?? mask), shown);
  return rewrite(value as Json, [], (part) => (typeof part === 'string' ? hide(part) : undefined)) as T;
}

/** Puts a reference in the place of each secret. No two get the same name, and `names` gathers them. */
export function referToVariables(
  partition: string,
  { spec, secrets }: { spec: TenantSpec; secrets: SpecSecret[] },
  names: Set<string>,
): Json {
  const byPath = new Map(secrets.map((secret) => [JSON.stringify(secret.path), secret]));
  return rewrite(spec as Json, [], (_, path) => {
    const secret = byPath.get(JSON.stringify(path));
    if (!secret) return undefined;
    const steps = path[0] === 'agents' ? [path[1], ...path.slice(path.length > 3 ? 3 : 2)] : path.slice(1);
    const base = [partition, ...steps].join('_').replace(/\W+/g, '_').replace(/^\d/, '_$&').toUpperCase();
    let env = base;
    for (let count = 2; names.has(env); count += 1) env = `${base}_${count}`;
    names.add(env);
    return { env, ...(secret.isJson && { json: true }) };
  });
}
