/** At most `length` characters, with a mark if any were left out. */
export function shorten(text: string, length: number): string {
  return (text.length <= length ? text : `${text.slice(0, length - 1)}…`).toWellFormed();
}
