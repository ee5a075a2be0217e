/** A request body is in memory as bytes, as text and as parsed values. */
export const perBodyByte = 3;
/** V8 keeps a string at two bytes a character once one of them needs it. */
export const perCharacter = 2;
/** A field or list item beyond its text: about what an empty object and its slot take. */
export const perItem = 80;
/** A stream's connection, request and response. The benchmark's `streams` row measures 28 KB. */
export const perStream = 28 * 1024;

/** Roughly how long a value's JSON text is. It takes a step for each item, and none for a character. */
export function lengthAsJson(value: unknown): number {
  let characters = 0;
  const left = [value];
  while (left.length > 0) {
    const item = left.pop();
    characters += typeof item === 'string' ? item.length + 3 : 4;
    if (Array.isArray(item)) for (const child of item) left.push(child);
    else if (typeof item === 'object' && item !== null) {
      for (const key of Object.keys(item)) left.push(key, Reflect.get(item, key));
    }
  }
  return characters;
}
