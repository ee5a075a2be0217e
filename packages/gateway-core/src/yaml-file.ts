import { readFile } from 'node:fs/promises';
import type { ScalarTag } from 'yaml';
import type { ZodType } from 'zod';
import { ConfigFileError } from './config-error.ts';

export type KeyPath = readonly PropertyKey[];

/** A value from a file, which still knows where each of its parts was written. */
export interface Located<T = unknown> {
  value: T;
  file: string;
  /** `file:line` of the part at this path, or of the nearest one that exists. */
  where(...path: KeyPath): string;
}

/** Reads YAML, and so JSON too. Messages never quote the text, which may hold secrets. */
export async function readYamlFile(file: string, customTags: ScalarTag[] = [], namedAt?: string): Promise<Located> {
  const { isMap, isNode, isScalar, LineCounter, parseDocument } = await import('yaml');
  const bytes = await readFile(file).catch((error: NodeJS.ErrnoException) => {
    const reason = { ENOENT: 'it does not exist', EISDIR: 'it is a directory' }[error.code ?? ''] ?? error.code;
    throw new ConfigFileError([`${namedAt ? `${namedAt}: ` : ''}Cannot read ${file}: ${reason}.`]);
  });
  if (bytes.includes(0)) throw new ConfigFileError([`${file}:1: The file is not UTF-8 text. Save it as UTF-8.`]);
  const lineCounter = new LineCounter();
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  const document = parseDocument(text, { lineCounter, customTags, merge: true, prettyErrors: false });
  const at = (offset: number): string => `${file}:${lineCounter.linePos(offset).line}`;
  // One slip upsets everything after it, so only the first is worth reporting.
  const [slip] = [...document.errors, ...document.warnings];
  if (slip) {
    const hidden = text.indexOf('\u00a0');
    const hint = hidden < 0 ? '' : ` ${at(hidden)} has a non-breaking space; retype it as a plain one.`;
    throw new ConfigFileError([`${at(slip.pos[0])}: Syntax error. ${slip.message.replace(/: ".*/s, '')}.${hint}`]);
  }

  function where(...path: KeyPath): string {
    const parent = document.getIn(path.slice(0, -1), true);
    const pair = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1));
    const node = pair ? pair.key : document.getIn(path, true);
    if (isNode(node) && node.range) return at(node.range[0]);
    return path.length > 0 ? where(...path.slice(0, -1)) : at(0);
  }

  try {
    return { value: document.toJS(), file, where };
  } catch (error) {
    throw new ConfigFileError([`${at(0)}: ${(error as Error).message}.`]);
  }
}

export function partOf<T>(whole: Located, value: T, ...prefix: KeyPath): Located<T> {
  return { value, file: whole.file, where: (...path) => whole.where(...prefix, ...path) };
}

/** The value if it fits the schema. If not, adds each mistake, with its line, to `problems`. */
export function check<T>(source: Located, schema: ZodType<T>, problems: string[]): Located<T> | undefined {
  const result = schema.safeParse(source.value);
  if (result.success) return { ...source, value: result.data };
  for (const issue of result.error.issues) {
    if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys) {
        problems.push(`${source.where(...issue.path, key)}: Unknown key ${JSON.stringify(key)}. Check its spelling.`);
      }
    } else {
      const key = issue.path.findLast((step) => typeof step === 'string');
      problems.push(`${source.where(...issue.path)}: ${key === undefined ? '' : `${key}: `}${issue.message}`);
    }
  }
  return undefined;
}
