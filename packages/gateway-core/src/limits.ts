/** Bounds on what one request or reader may cost. */
export interface RequestLimits {
  /** Largest request body. Default: 10 MiB. */
  bodyBytes: number;
  /** Deepest nesting of a JSON body. Default: 64. */
  jsonDepth: number;
  /** Most list items and fields in a JSON body, each of which costs far more to check than its bytes. Default: 100,000. */
  jsonItems: number;
  /** Open event streams in one partition, on this process. Default: 10,000. */
  streamsPerPartition: number;
  /** How far a reader may fall behind, not counting its largest unread frame. Default: 16 MiB. */
  streamBufferBytes: number;
  /** How long an upload, a reply or a stream with unread frames may make no progress. Default: 60 s. */
  streamStallMs: number;
  /** Silence after which a stream gets a keep-alive. Default: 15 s. */
  keepAliveMs: number;
}

export function resolveLimits(given: Partial<RequestLimits> = {}): RequestLimits {
  const limit = (name: keyof RequestLimits, fallback: number): number =>
    positive(`limits.${name}`, given[name] ?? fallback);
  return {
    bodyBytes: limit('bodyBytes', 10 * 1024 * 1024),
    jsonDepth: limit('jsonDepth', 64),
    jsonItems: limit('jsonItems', 100_000),
    streamsPerPartition: limit('streamsPerPartition', 10_000),
    streamBufferBytes: limit('streamBufferBytes', 16 * 1024 * 1024),
    streamStallMs: limit('streamStallMs', 60_000),
    keepAliveMs: limit('keepAliveMs', 15_000),
  };
}

export function positive(name: string, value: number): number {
  if (Number.isSafeInteger(value) && value > 0) return value;
  throw new RangeError(`${name} must be a whole number above 0, not ${value}.`);
}
