import type { Json, Part } from '@a2a-gateway/handler';

function* jsonPieces(value: Json | undefined, length: number): Generator<string> {
  if (typeof value !== 'object' || value === null) {
    yield JSON.stringify(typeof value === 'string' ? value.slice(0, length + 1) : (value ?? null));
  } else if (Array.isArray(value)) {
    yield '[';
    for (const [index, item] of value.entries()) {
      if (index > 0) yield ',';
      yield* jsonPieces(item, length);
    }
    yield ']';
  } else {
    yield '{';
    let comma = '';
    for (const key of Object.keys(value)) {
      if (value[key] === undefined) continue;
      yield `${comma}${JSON.stringify(key.slice(0, length + 1))}:`;
      yield* jsonPieces(value[key], length);
      comma = ',';
    }
    yield '}';
  }
}

function* pieces(parts: readonly Part[], length: number): Generator<string> {
  for (const [index, part] of parts.filter((each) => each.type !== 'file').entries()) {
    if (index > 0) yield '\n';
    if (part.type === 'text') yield part.text.slice(0, length);
    else yield* jsonPieces(part.data, length);
  }
}

/** The same as `textOf(parts).slice(0, length)`, without writing out the rest: every change of status needs it. */
export function startOfText(parts: readonly Part[], length: number): string {
  let text = '';
  for (const piece of pieces(parts, length)) {
    text += piece;
    if (text.length >= length) break;
  }
  return text.slice(0, length);
}
