const format = /^00-(?!0{32})[\da-f]{32}-(?!0{16})[\da-f]{16}-[\da-f]{2}$/;

/** The header's value if it is valid W3C trace context. A broken one is dropped, as that standard asks. */
export function validTraceparent(header: unknown): string | undefined {
  return typeof header === 'string' && format.test(header) ? header : undefined;
}
