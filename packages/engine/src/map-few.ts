const atOnce = 4;

/** `Promise.all` of a map, a few at a time, for steps that can each take much memory. */
export async function mapFew<T, Result>(items: readonly T[], step: (item: T) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += atOnce)
    results.push(...(await Promise.all(items.slice(start, start + atOnce).map(step))));
  return results;
}
