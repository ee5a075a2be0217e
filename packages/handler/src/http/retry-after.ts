/** The milliseconds that a `Retry-After` header asks for, as seconds or a date (RFC 9110, 10.2.3). Nothing if it is neither. */
export function parseRetryAfter(header: string | string[] | null | undefined): number | undefined {
  const value = String(header).trim();
  if (/^\d{1,9}(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const at = value.endsWith(' GMT') ? Date.parse(value) : Number.NaN;
  return Number.isNaN(at) ? undefined : Math.max(0, at - Date.now());
}
