import { styleText } from 'node:util';

/** Controls that move the cursor or recolour, and marks that reorder the text around them. */
const unsafeInText = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;
const invisible = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const shortEscapes: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(character: string): string {
  const units = character.split('').map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return shortEscapes[character] ?? units.join('');
}

/** Prose from an agent or a caller, with whatever a terminal would obey written out instead. */
export function safeText(text: string): string {
  return text.replace(/\r(?=\n|$)/g, '').replace(unsafeInText, escaped);
}

/** One line in which nothing is hidden, for names and for actions that are to be approved. */
export function safeLine(text: string): string {
  return text.replace(invisible, escaped);
}

export function print(line = ''): void {
  process.stdout.write(`${line}\n`);
}

/** Remarks go to standard error, so that standard output holds only the result. */
export function remark(line: string, style: 'dim' | 'bold' | 'red' = 'dim'): void {
  process.stderr.write(`${styleText(style, line, { stream: process.stderr })}\n`);
}

/** One line of JSON. It parses to exactly the value, and is as safe to display as `safeText`. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value).replace(unsafeInText, escaped));
}

export function printTable(headings: readonly string[], rows: readonly (readonly (string | null)[])[]): void {
  const lines = [headings, ...rows].map((row) => row.map((cell) => safeLine(cell ?? '-')));
  const widths = headings.map((_, column) => Math.max(...lines.map((line) => line[column]?.length ?? 0)));
  for (const line of lines)
    print(
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}

/** Quotes a word of a command that we suggest. Callers may choose task ids, and the command may well be pasted. */
export function shellWord(word: string): string {
  return /^\w[\w.:#/@-]*$/.test(word) ? word : `'${safeLine(word).replaceAll("'", "'\\''")}'`;
}
