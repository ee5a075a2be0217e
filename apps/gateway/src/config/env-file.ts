import { readFileSync, statSync } from 'node:fs';
import { ConfigError } from './config-error.ts';

export type Env = Readonly<Record<string, string | undefined>>;

/** A name alone is how Compose passes a variable through. */
const setsNothing = /[^\S\n]*(?:#.*|[A-Z][A-Z\d_]*[ \t]*)?(?:\n|$)/y;
const assignment =
  /[^\S\n]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(?:[ \t]*"((?:[^"\\]|\\[\s\S])*)"[ \t]*(?:#.*)?|[ \t]*'([^']*)'[ \t]*(?:#.*)?|(?![ \t]*["'])(.*))(?:\n|$)/y;
const anyLine = /[^\n]*\n?/y;

/** Windows editors and PowerShell save with a byte order mark, often as UTF-16. */
function decode(bytes: Buffer): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** Reads a `.env` file as Compose does. Node's `parseEnv` would cut `a2a#acme`, or a password, short at its `#`. */
export function parseEnvFile(file: string): Env {
  const text = decode(readFileSync(file)).replace(/\r\n?/g, '\n');
  const values = new Map<string, string>();
  const problems: string[] = [];
  let position = 0;
  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = position;
    const match = pattern.exec(text);
    position += match?.[0].length ?? 0;
    return match;
  }

  while (position < text.length) {
    if (take(setsNothing)) continue;
    const [, name, doubleQuoted, singleQuoted, bare = ''] = take(assignment) ?? [];
    if (name) {
      values.set(name, doubleQuoted?.replace(/\\(["\\])/g, '$1') ?? singleQuoted ?? bare.replace(/\s#.*/, '').trim());
    } else {
      problems.push(`${file}:${text.slice(0, position).split('\n').length}: write NAME=value, and close any quotes.`);
      take(anyLine);
    }
  }
  if (problems.length > 0) throw new ConfigError(problems);
  return Object.fromEntries(values);
}

/** The process's variables, over those of `.env` in the working directory. */
export function readEnvironment(): Env {
  // `.env` is also a common name for a Python virtual environment.
  const hasFile = statSync('.env', { throwIfNoEntry: false })?.isDirectory() === false;
  return { ...(hasFile ? parseEnvFile('.env') : {}), ...process.env };
}
