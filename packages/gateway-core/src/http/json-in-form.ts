import type { Request } from 'express';
import { HttpError } from './http-error.ts';

/** Fewer bytes than the shortest field, `,"a":1`, can only have been white space. */
const mostSpaceLost = 5;

/**
 * `curl -d` labels JSON as a form, so a host's `express.urlencoded()` takes it apart. This puts it together again, and
 * checks by its length that nothing is missing. Gives nothing for any other body.
 */
export function jsonInForm(request: Request): string | undefined {
  if (!request.is('urlencoded')) return undefined;
  const fields = Object.entries(request.body ?? {});
  const [name = '', value] = fields[0] ?? [];
  if (!/^\s*\{/.test(name)) return undefined;
  const lostFrom = (text: string): number => Number(request.headers['content-length']) - Buffer.byteLength(text);

  if (fields.every(([, part]) => typeof part === 'string')) {
    const text = fields.map(([key, part]) => (part === '' ? key : `${key}=${part}`)).join('&');
    if (lostFrom(text) === 0) return text;
  } else if (fields.length === 1) {
    // With `extended`, the first list becomes a nested name, and what follows it is dropped.
    const [[list, rest] = []] = Object.entries(Object(value));
    const text = `${name}[${list}]${closingBraces(name)}`;
    if (rest === '' && lostFrom(text) >= 0 && lostFrom(text) <= mostSpaceLost) return text;
  }
  throw new HttpError(
    400,
    'The server read this JSON as a form, which changed it. Add "Content-Type: application/json".',
  );
}

function closingBraces(start: string): string {
  const structure = start.replace(/"(?:[^"\\]|\\.)*"?/gs, '');
  return '}'.repeat(Math.max(0, structure.split('{').length - structure.split('}').length));
}
