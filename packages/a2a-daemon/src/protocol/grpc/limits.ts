import type { RequestLimits } from '@a2a-gateway/gateway-core';
import { A2aError } from '../a2a-error.ts';

/** The HTTP limits that also apply to gRPC. */
export type GrpcLimits = Pick<
  RequestLimits,
  'bodyBytes' | 'jsonDepth' | 'jsonItems' | 'streamsPerPartition' | 'streamBufferBytes'
>;

export function resolveLimits(given: Partial<GrpcLimits> = {}): GrpcLimits {
  return {
    bodyBytes: given.bodyBytes ?? 10 * 2 ** 20,
    jsonDepth: given.jsonDepth ?? 64,
    jsonItems: given.jsonItems ?? 100_000,
    streamsPerPartition: given.streamsPerPartition ?? 10_000,
    streamBufferBytes: given.streamBufferBytes ?? 16 * 2 ** 20,
  };
}

export function checkMessageSize(params: unknown, { jsonDepth, jsonItems }: GrpcLimits): void {
  let items = 1;
  function visit(value: unknown, depth: number): void {
    if (typeof value !== 'object' || value === null) return;
    const inner = Object.values(value);
    items += Math.max(0, inner.length - 1);
    if (depth > jsonDepth)
      throw new A2aError('REQUEST_TOO_LARGE', `The request nests deeper than the limit of ${jsonDepth} levels.`);
    if (items > jsonItems)
      throw new A2aError(
        'REQUEST_TOO_LARGE',
        `The request has more than the limit of ${jsonItems} list items and fields.`,
      );
    for (const item of inner) visit(item, depth + 1);
  }
  visit(params, 1);
}
