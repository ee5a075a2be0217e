import { isUtf8 } from 'node:buffer';
import type { Request } from 'express';
import type { RequestLimits } from '../limits.ts';
import { HttpError } from './http-error.ts';
import { jsonInForm } from './json-in-form.ts';
import { readBody, tooLarge } from './read-body.ts';

const [quote, backslash, comma, openBrace, closeBrace, openBracket, closeBracket] = Buffer.from('"\\,{}[]');

// The rest after a large body: long enough to parse, store, forward and echo it, with time left for other partitions.
const msPerByte = 60e-6;
const msPerItem = 4e-3;
/** A cheaper body, such as a cancel, never waits behind large ones. */
const leastPacedMs = 5;
const leastPacedBytes = 256 * 1024;

/** What a request may take of the process, in memory and in time. */
export interface Intake {
  /** Asked first for the bytes, and then for the items too. Throws to refuse. */
  reserve(bytes: number, items?: number): boolean;
  /** Waits for the partition's turn at a long step, after which it rests. */
  turn(restMs: number): Promise<void>;
}

/** Throws 400 for a body that is not JSON, and 413 for one that is too large, deep or wide. */
export async function readJson(request: Request, limits: RequestLimits, { reserve, turn }: Intake): Promise<unknown> {
  const { bodyBytes: maxBytes, streamStallMs: stallMs } = limits;
  const bytes = request.readableEnded
    ? bodyReadByHost(request, limits)
    : await readBody(request, { maxBytes, stallMs, reserve });
  if (bytes.length > maxBytes) throw tooLarge(maxBytes);
  if (!isUtf8(bytes)) throw new HttpError(400, 'The request body is not valid JSON: it must be UTF-8.');
  if (bytes.length > leastPacedBytes) await turn(bytes.length * msPerByte);
  const items = countItems(bytes, limits);
  reserve(bytes.length, items);
  if (items * msPerItem >= leastPacedMs) await turn(items * msPerItem);
  const text = bytes.toString();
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
function countItems(bytes: Buffer, limits: RequestLimits): number {
  let depth = 0;
  let commas = 0;
  let containers = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === quote) at = endOfString(bytes, at);
    else if (byte === closeBrace || byte === closeBracket) depth--;
    else if (byte === comma && ++commas >= limits.jsonItems) throw tooWide(limits);
    else if (byte === openBrace || byte === openBracket) {
      if (++depth > limits.jsonDepth) throw tooDeep(limits);
      // All but the outermost are items too, and `[[[]]]` has no comma.
      if (containers++ > limits.jsonItems) throw tooWide(limits);
    }
  }
  return 1 + commas + containers;
}

function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== quote) at += bytes[at] === backslash ? 2 : 1;
  return at;
}

function tooWide({ jsonItems }: RequestLimits): HttpError {
  const cause = `The request body has more than the limit of ${jsonItems} list items and fields.`;
  return new HttpError(413, `${cause} Send bulk data as text or as a file.`);
}

function tooDeep(limits: RequestLimits): HttpError {
  return new HttpError(413, `The request body nests deeper than the limit of ${limits.jsonDepth} levels.`);
}
