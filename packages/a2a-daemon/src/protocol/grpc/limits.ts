import type { RequestLimits } from '@a2a-gateway/gateway-core';
import { BinaryReader } from '@bufbuild/protobuf/wire';
import { A2aError } from '../a2a-error.ts';

/** The HTTP limits that also apply to gRPC. */
export type GrpcLimits = Pick<
  RequestLimits,
  'bodyBytes' | 'jsonDepth' | 'jsonItems' | 'streamsPerPartition' | 'streamBufferBytes' | 'streamStallMs'
>;

export function resolveLimits(given: Partial<GrpcLimits> = {}): GrpcLimits {
  return {
    bodyBytes: given.bodyBytes ?? 10 * 2 ** 20,
    jsonDepth: given.jsonDepth ?? 64,
    jsonItems: given.jsonItems ?? 100_000,
    streamsPerPartition: given.streamsPerPartition ?? 10_000,
    streamBufferBytes: given.streamBufferBytes ?? 16 * 2 ** 20,
    streamStallMs: given.streamStallMs ?? 60_000,
  };
}

/** A list item that is an object with one field takes 12 tags and lengths. */
const numbersPerItem = 16;

function tooDeep({ jsonDepth }: GrpcLimits): A2aError {
  return new A2aError('REQUEST_TOO_LARGE', `The request nests deeper than the limit of ${jsonDepth} levels.`);
}

function tooWide({ jsonItems }: GrpcLimits): A2aError {
  return new A2aError(
    'REQUEST_TOO_LARGE',
    `The request has more than the limit of ${jsonItems} list items and fields.`,
  );
}

/** Gives up part-way, because 10 MB can hold five million empty parts. */
export function decodeWithin<Request>(bytes: Buffer, decode: (bytes: Buffer) => Request, limits: GrpcLimits): Request {
  const reader = new BinaryReader(bytes);
  const readNumber = reader.uint32.bind(reader);
  let left = limits.jsonItems * numbersPerItem;
  reader.uint32 = () => {
    if (--left < 0) throw tooWide(limits);
    return readNumber();
  };
  try {
    // The SDK's decoders take a reader as well as bytes, but its service definition does not say so.
    return decode(reader as unknown as Buffer);
  } catch (error) {
    if (error instanceof A2aError) throw error;
    const overflowed = error instanceof RangeError && error.message.includes('call stack');
    throw overflowed
      ? tooDeep(limits)
      : new A2aError('PARSE_ERROR', 'The request is not this method’s protobuf message.');
  }
}

export function checkMessageSize(params: unknown, limits: GrpcLimits): void {
  let items = 1;
  function visit(value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    const inner = Object.values(value);
    items += Math.max(0, inner.length - 1);
    if (depth > limits.jsonDepth) throw tooDeep(limits);
    if (items > limits.jsonItems) throw tooWide(limits);
    for (const item of inner) visit(item, depth + 1);
  }
  visit(params, 1);
}
