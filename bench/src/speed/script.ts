/** What the first line of a prompt asks the scripted Hermes to say. */
export interface Script {
  /** Different for every task, and so is the answer. */
  id: number;
  tokens: number;
  /** 0 sends every token at once. */
  everyMs: number;
  /** The run says its first token, then waits until it is released or stopped. */
  held?: boolean;
  /** Tool events that come before the first token, all at once. */
  tools?: number;
}

/** Every token is four letters and a space, so a reader can tell from a length how many it has. */
export const tokenLength = 5;
const poolTokens = 100_000;
const vocabulary = 2_000;

/** Words drawn from a small vocabulary, so that PostgreSQL compresses them about as well as prose. */
function writePool(): string {
  let state = 1;
  const below = (bound: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % bound;
  };
  const letter = (): string => String.fromCharCode(97 + below(26));
  const words = Array.from({ length: vocabulary }, () => `${letter()}${letter()}${letter()}${letter()} `);
  return Array.from({ length: poolTokens }, () => words[below(1 + below(vocabulary))]).join('');
}

const pool = writePool();

export function answerOf({ id, tokens }: Script): string {
  const start = ((id * 7919) % (poolTokens - tokens)) * tokenLength;
  return pool.slice(start, start + tokens * tokenLength);
}

/** Text with one curly quote, for which V8 keeps all of it at two bytes a character. */
export function prose(length: number): string {
  return `’${pool.repeat(Math.ceil(length / pool.length))}`.slice(0, length);
}

/** Milliseconds on a clock that every process of the machine shares. */
export function clock(): number {
  return Number(process.hrtime.bigint()) / 1e6;
}
