import type { Limits } from '@a2a-gateway/gateway-core';
import { A2aError } from '../a2a-error.ts';

/** The HTTP limits that also apply to gRPC. */
export type GrpcLimits = Pick<Limits, 'bodyBytes' | 'jsonDepth' | 'streamsPerPartition' | 'streamBufferBytes'>;

export function resolveLimits(given: Partial<GrpcLimits> = {}): GrpcLimits {
  return {
    bodyBytes: given.bodyBytes ?? 10 * 2 ** 20,
    jsonDepth: given.jsonDepth ?? 64,
    streamsPerPartition: given.streamsPerPartition ?? 10_000,
    streamBufferBytes: given.streamBufferBytes ?? 16 * 2 ** 20,
  };
}

function nestsDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(inner, depth - 1));
}

export function checkDepth(params: unknown, { jsonDepth }: GrpcLimits): void {
  if (!nestsDeeperThan(params, jsonDepth)) return;
  throw new A2aError('REQUEST_TOO_LARGE', `The request nests deeper than the limit of ${jsonDepth} levels.`);
}
