import type { BudgetLimits, UsageFigures } from '@a2a-gateway/cli/api';

export type Measure = keyof BudgetLimits;

export const measureLabels: Record<Measure, string> = { tasks: 'Tasks', tokens: 'Tokens', cost: 'Cost' };
export const measures = Object.keys(measureLabels) as Measure[];

export function amountOf(figures: UsageFigures, measure: Measure): number {
  return measure === 'tokens' ? figures.inputTokens + figures.outputTokens : figures[measure];
}

/** A small cost must not read as none. Prices have no currency. */
export function formatAmount(amount: number): string {
  return amount.toLocaleString([], amount < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 });
}
