/** One line of the result. `met` is absent for a figure that has no target. */
export interface Finding {
  what: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export function percentile(values: readonly number[], share: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.');
  return values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1) + 0.5)] as number;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** Three significant digits, which is more than the noise leaves. */
export const figure = (value: number): string => value.toLocaleString('en', { maximumSignificantDigits: 3 });
export const range = (values: number[]): string => `${figure(Math.min(...values))} to ${figure(Math.max(...values))}`;
export const kilobytes = (bytes: number): string => `${figure(bytes / 1e3)} KB`;
export const megabytes = (bytes: number): string => `${figure(bytes / 1e6)} MB`;

export function atMost(what: string, value: number, limit: number, unit: string, detail?: string): Finding {
  const measured = `${figure(value)} ${unit}${detail ? ` (${detail})` : ''}`;
  return { what, measured, target: `≤ ${figure(limit)} ${unit}`, met: value <= limit };
}

export function print({ what, measured, target, met }: Finding): void {
  const verdict = met === undefined ? '' : met ? 'ok' : 'MISSED';
  console.log(`  ${verdict.padEnd(8)}${what.padEnd(36)}${measured}${target ? `; target ${target}` : ''}`);
}
