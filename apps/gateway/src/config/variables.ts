import { ConfigError, messageOf } from './config-error.ts';
import type { Env } from './env-file.ts';

/** A variable's name, or its name and then its aliases. */
type Names = string | readonly string[];

const flags: Readonly<Record<string, boolean>> = {
  ...{ 1: true, true: true, yes: true, on: true },
  ...{ 0: false, false: false, no: false, off: false },
};
/** Timers fire at once past 2³¹ ms. */
const longestSeconds = 2_000_000;

/**
 * Reads typed values from an environment. An empty variable is unset. A bad one also reads as unset and is noted,
 * so that `check` can report them all together. Values stay out of the notes, because any may be a misplaced secret.
 */
export class Variables {
  readonly env: Env;
  readonly warnings: string[] = [];
  readonly #problems = new Set<string>();

  constructor(env: Env) {
    this.env = env;
  }

  problem(message: string): undefined {
    this.#problems.add(message);
  }

  check(): void {
    if (this.#problems.size > 0) throw new ConfigError([...this.#problems]);
  }

  /** Runs `read` on the same environment, with each problem as a warning that ends in `outcome`. */
  tolerate<T>(outcome: string, read: (variables: Variables) => T): T {
    const lenient = new Variables(this.env);
    const value = read(lenient);
    for (const problem of lenient.#problems) this.warnings.push(`${problem} ${outcome}`);
    return value;
  }

  /** The first of these names that is set. */
  nameOf(names: Names): string | undefined {
    return [names].flat().find((name) => this.env[name]?.trim());
  }

  /** `convert` returns undefined for a value that is not what is `expected`. */
  parse<T>(names: Names, expected: string, convert: (text: string) => T | undefined): T | undefined {
    const name = this.nameOf(names);
    if (name === undefined) return undefined;
    const text = this.env[name]?.trim() ?? '';
    if (/\s#|^#\s/.test(text)) {
      return this.problem(
        `${name} has a "# comment" on its end, which Docker passes on as part of the value. Move the comment to a line of its own.`,
      );
    }
    return convert(text) ?? this.problem(`${name} must be ${expected}.`);
  }

  text(names: Names): string | undefined {
    return this.parse(names, 'text', (text) => text);
  }

  required(names: Names, reason: string): string {
    if (!this.nameOf(names)) this.problem(`${[names].flat()[0]} must be set ${reason}.`);
    return this.text(names) ?? '';
  }

  integer(names: Names, { min = 1, max }: { min?: number; max?: number } = {}): number | undefined {
    const range = max === undefined ? `of at least ${min}` : `from ${min} to ${max}`;
    return this.parse(names, `a whole number ${range}`, (text) =>
      /^\d{1,15}$/.test(text) && Number(text) >= min && Number(text) <= (max ?? Number(text))
        ? Number(text)
        : undefined,
    );
  }

  /** Reads seconds, and returns milliseconds. */
  duration(names: Names, { min = 0.001 }: { min?: number } = {}): number | undefined {
    return this.parse(names, `a number of seconds from ${min} to ${longestSeconds}`, (text) =>
      Number(text) >= min && Number(text) <= longestSeconds ? Math.round(Number(text) * 1000) : undefined,
    );
  }

  flag(names: Names): boolean | undefined {
    const choice = (text: string): string => text.toLowerCase();
    return this.parse(names, 'true or false', (text) =>
      Object.hasOwn(flags, choice(text)) ? flags[choice(text)] : undefined,
    );
  }

  choice<const T extends string>(names: Names, choices: readonly T[]): T | undefined {
    return this.parse(names, `one of ${choices.join(', ')}`, (text) =>
      choices.find((choice) => choice.toLowerCase() === text.toLowerCase()),
    );
  }

  /** A comma-separated list, each of whose items passes `isValid`. */
  list(names: Names, expected = 'a list', isValid: (item: string) => boolean = () => true): string[] | undefined {
    return this.parse(names, expected, (text) => {
      const items = text
        .split(',')
        .map((item) => item.trim())
        .filter(Boolean);
      return items.every(isValid) ? items : undefined;
    });
  }

  httpUrl(names: Names): string | undefined {
    return this.parse(names, 'an http:// or https:// address', (text) => (isHttpUrl(text) ? text : undefined));
  }

  /** Runs a step that depends on a variable, such as reading the file that it names. */
  async attempt<T>(name: string, step: () => Promise<T>): Promise<T | undefined> {
    try {
      return await step();
    } catch (error) {
      for (const line of messageOf(error).split('\n')) this.problem(`${name}: ${line}`);
      return undefined;
    }
  }
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}
