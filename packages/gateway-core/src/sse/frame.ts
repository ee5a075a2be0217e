/** SSE ends a line at CR and LF only, but readers that use Python's `splitlines` end one at all of these. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const lineBreaks = /\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029]/g;
const startOfJson = /^\s*[{["]/;

function dataLines(data: string): string {
  if (data.search(lineBreaks) < 0) return data;
  // JSON allows these three raw, and only inside a string, where an escape means the same.
  const escaped = startOfJson.test(data)
    ? data.replaceAll('\x85', '\\u0085').replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')
    : data;
  return escaped.replace(lineBreaks, '\ndata: ');
}

function field(name: string, value: string | undefined): string {
  return value === undefined ? '' : `${name}: ${value.replace(lineBreaks, '').replaceAll('\0', '')}\n`;
}

/** One event. JSON keeps its value; in other text, every kind of line break arrives as a line feed. */
export function toFrame(data: string, fields?: { event?: string; id?: string; retryMs?: number }): string {
  const retry = field('retry', fields?.retryMs?.toFixed());
  return `${field('event', fields?.event)}${field('id', fields?.id)}${retry}data: ${dataLines(data)}\n\n`;
}
