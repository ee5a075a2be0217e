import { isUtf8 } from 'node:buffer';
import type { Request } from 'express';
import type { RequestLimits } from '../limits.ts';
import { HttpError } from './http-error.ts';
import { jsonInForm } from './json-in-form.ts';
import { readBody, tooLarge } from './read-body.ts';

/**
 * Throws 400 for a body that is not JSON, and 413 for one that is too large, deep or wide. `reserve` asks for memory,
 * first for the bytes and then for the items too.
 */
export async function readJson(
  request: Request,
  limits: RequestLimits,
  reserve: (bytes: number, items?: number) => boolean,
): Promise<unknown> {
  const { bodyBytes: maxBytes, streamStallMs: stallMs } = limits;
  const bytes = request.readableEnded
    ? bodyReadByHost(request, limits)
    : await readBody(request, { maxBytes, stallMs, reserve });
  if (bytes.length > maxBytes) throw tooLarge(maxBytes);
  if (!isUtf8(bytes)) throw new HttpError(400, 'The request body is not valid JSON: it must be UTF-8.');
  const text = bytes.toString();
  reserve(bytes.length, countItems(text, limits));
  try {
    return JSON.parse(text.startsWith('\uFEFF') ? text.slice(1) : text);
  } catch {
    // The parser's own message quotes the body.
    throw new HttpError(400, 'The request body is not valid JSON.');
  }
}

/** The app that mounts the router may have parsed the body already. The same limits apply. */
function bodyReadByHost(request: Request, limits: RequestLimits): Buffer {
  const body: unknown = request.body ?? '';
  if (Buffer.isBuffer(body)) return body;
  try {
    return Buffer.from(typeof body === 'string' ? body : (jsonInForm(request) ?? JSON.stringify(body)));
  } catch (error) {
    throw error instanceof RangeError ? tooDeep(limits) : error;
  }
}

/** Runs before parsing, because megabytes of `[` or `{},` would take hundreds of megabytes to build. */
function countItems(text: string, limits: RequestLimits): number {
  let depth = 0;
  let items = 1;
  let containers = 0;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[') {
      containers++;
      if (++depth > limits.jsonDepth) throw tooDeep(limits);
    } else if (character === ',' && ++items > limits.jsonItems) throw tooWide(limits);
  }
  return items + containers;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

function tooWide({ jsonItems }: RequestLimits): HttpError {
  const cause = `The request body has more than the limit of ${jsonItems} list items and fields.`;
  return new HttpError(413, `${cause} Send bulk data as text or as a file.`);
}

function tooDeep(limits: RequestLimits): HttpError {
  return new HttpError(413, `The request body nests deeper than the limit of ${limits.jsonDepth} levels.`);
}
