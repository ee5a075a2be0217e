import { settingName } from './levels.ts';
import { policySchema } from './resolve-policy.ts';

/** Whether so many letters added, dropped, changed or swapped turn one text into the other. */
function isWithin(edits: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (edits === 0 || Math.abs(a.length - b.length) > edits) return false;
  let at = 0;
  while (a[at] === b[at]) at += 1;
  const after = (inA: number, inB: number): boolean => isWithin(edits - 1, a.slice(at + inA), b.slice(at + inB));
  return after(1, 0) || after(0, 1) || after(1, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && after(2, 2));
}

/** A key's letters, with its words as given and in alphabetical order. */
function spellings(key: string): [given: string, sorted: string] {
  const words = settingName(key).split(/[^\p{L}\p{N}]+/u);
  return [words.join(''), words.sort().join('')];
}

const policyKeys = Object.keys(policySchema.shape).map((key) => {
  const [given, sorted] = spellings(key);
  // Two letters away from a short key are other words: "instructors" and "constructions".
  return { key, given, sorted, edits: given.length > 12 ? 2 : 1 };
});

/** The policy key that a key differs from only by a slip, its punctuation or the order of its words. */
export function policyKeyNear(key: string): string | undefined {
  if (key.length > 100) return undefined;
  const [given, sorted] = spellings(key);
  return policyKeys.find((own) => isWithin(own.edits, given, own.given) || isWithin(own.edits, sorted, own.sorted))
    ?.key;
}
