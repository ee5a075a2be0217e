import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments, visit } from 'yaml';
import type { Json, SpecPath } from '../api.ts';
import { CliError, messageOf } from '../exit.ts';

export interface Mistake {
  file: string;
  line: number;
  text: string;
}

/** A tenant as a file declares it, with its references not yet looked up. */
export interface Declared {
  partition: string;
  spec: Json;
  /** `path` is within the spec. */
  mistake(path: SpecPath, message: string): Mistake;
}

export interface TenantFile {
  tenants: Declared[];
  mistakes: Mistake[];
}

export function isObject(value: Json | undefined): value is Record<string, Json> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

async function readText(file: string): Promise<string> {
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: unknown) => {
    throw new CliError('usage', `${file} cannot be read: ${messageOf(error)}`);
  });
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replace(/\r\n?/g, '\n');
  } catch {}
  throw new CliError('usage', `${file} is not UTF-8 text. Save it as UTF-8.`);
}

/** Where the last step of the path that the document has begins. An alias leads on to its anchor. */
function offsetOf(document: Document, path: SpecPath): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const item: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
    if (!isNode(item)) break;
    offset = item.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

const oddSpace = 'This line has a space that is not the plain one, such as a no-break space. Type it again.';
/** What pasting leaves in a line, of which the parser reports only the consequences. */
const causes: [RegExp, string][] = [
  [/[^\S \t\n]/, oddSpace],
  [/^```/, 'This line is a Markdown fence. Remove it.'],
  [/^\s*\/\//, 'A comment starts with #, not //.'],
];

/** The parser's excerpts are left out, since they could show a secret, and so is what follows from its first error. */
function syntaxMistakes(document: Document, text: string): [offset: number, message: string][] {
  const found = [...document.errors.slice(0, 1), ...document.warnings].map(({ pos: [offset], message }) => {
    const [line = ''] = text.slice(text.slice(0, offset).lastIndexOf('\n') + 1).split('\n', 1);
    return [offset, causes.find(([pattern]) => pattern.test(line))?.[1] ?? message] as [number, string];
  });
  visit(document, {
    Scalar(place, { value, range, type }) {
      if (place === 'key' && type === 'PLAIN' && /^\s|\s$/.test(String(value))) found.push([range?.[0] ?? 0, oddSpace]);
      if (typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER))
        found.push([range?.[0] ?? 0, 'This number cannot be stored exactly. Put it in quotes.']);
    },
    Alias(_, alias, ancestors) {
      const anchor = alias.resolve(document);
      if (!anchor || ancestors.includes(anchor))
        found.push([alias.range?.[0] ?? 0, 'This alias needs an anchor that ends before it.']);
    },
  });
  return found;
}

function readDocument(document: Document, text: string, at: (offset: number, text: string) => Mistake): TenantFile {
  const mistake = (path: SpecPath, message: string, shown = path): Mistake =>
    at(offsetOf(document, path), shown.length > 0 ? `${shown.join('.')}: ${message}` : message);
  const mistakes = syntaxMistakes(document, text).map(([offset, message]) => at(offset, message));
  if (mistakes.length > 0) return { tenants: [], mistakes };
  let value: Json;
  try {
    // A tenant may be written once and used a thousand times, and aliases of aliases must still be bounded.
    value = document.toJS({ maxAliasCount: 10_000 });
  } catch (error) {
    return { tenants: [], mistakes: [mistake([], messageOf(error))] };
  }
  if (value === null) return { tenants: [], mistakes };

  const { tenants, $schema: _, ...others } = isObject(value) ? value : {};
  for (const key of Object.keys(others).filter((key) => !key.startsWith('x-')))
    mistakes.push(mistake([key], 'is not known. A file has tenants, and keys that start with x- for anchors'));
  if (!isObject(tenants)) {
    const expected = 'expected "tenants:", and under it a map from partitions such as a2a#acme to their specs';
    return { tenants: [], mistakes: [...mistakes, mistake(['tenants'], expected, [])] };
  }
  const declare = ([partition, spec]: [string, Json]): Declared => ({
    ...{ partition, spec },
    mistake: (path, message) => mistake(['tenants', partition, ...path], message, [partition, ...path]),
  });
  return { tenants: Object.entries(tenants).map(declare), mistakes };
}

/** Reads YAML or JSON, from standard input if the name is `-`. */
export async function readTenantFile(file: string): Promise<TenantFile> {
  const lineCounter = new LineCounter();
  const at = (offset: number, text: string): Mistake => ({ file, line: lineCounter.linePos(offset).line || 1, text });
  // With `stringKeys`, the agent 007 is not the agent 7.
  const options = { lineCounter, prettyErrors: false, merge: true, stringKeys: true };
  const text = await readText(file);
  const documents = parseAllDocuments(text, options).map((document) => readDocument(document, text, at));
  const [tenants, mistakes] = [documents.flatMap((read) => read.tenants), documents.flatMap((read) => read.mistakes)];
  return { tenants, mistakes: tenants.length + mistakes.length > 0 ? mistakes : [at(0, 'The file names no tenant.')] };
}
