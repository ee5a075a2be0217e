import type { UsageReport } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { gatewayNow } from '../../api/http.ts';
import { amountOf, formatAmount, type Measure, measureLabels } from './measures.ts';

const dayMs = 86_400_000;

/** The month's total at the end of each of its days. Days to come have none. */
function runningTotals({ from, to, rows }: UsageReport, measure: Measure): { day: string; total?: number }[] {
  const amounts = new Map(rows.map((row) => [row.day, amountOf(row, measure)]));
  let total = 0;
  return Array.from({ length: (Date.parse(to) - Date.parse(from)) / dayMs + 1 }, (_, index) => {
    const time = Date.parse(from) + index * dayMs;
    const day = new Date(time).toISOString().slice(0, 10);
    total += amounts.get(day) ?? 0;
    return { day, total: time <= gatewayNow() || amounts.has(day) ? total : undefined };
  });
}

/** A budget is for a month, so the bars are running totals, which can be read against it. */
export function UsageChart({ byDay, measure, limit }: { byDay: UsageReport; measure: Measure; limit?: number }): VNode {
  const days = runningTotals(byDay, measure);
  const used = amountOf(byDay.total, measure);
  const top = Math.max(used, limit ?? 0) || 1;
  const yOf = (amount: number): number => 100 - (amount / top) * 100;
  const summary = `${measureLabels[measure]}: ${formatAmount(used)}${limit === undefined ? '' : ` of ${formatAmount(limit)}`}`;
  return (
    <figure class="chart">
      <figcaption>
        <strong>{summary}</strong>{' '}
        <small>
          The bars are the running total by day{limit !== undefined && ', and the dashed line is the budget'}.
        </small>
      </figcaption>
      <div class="scale" aria-hidden="true">
        <small>{formatAmount(top)}</small>
        <small>0</small>
      </div>
      <svg viewBox={`0 0 ${days.length} 100`} preserveAspectRatio="none" role="img" aria-label={summary}>
        {days.map(
          ({ day, total }, index) =>
            total !== undefined && (
              <rect key={day} x={index + 0.12} width={0.76} y={yOf(total)} height={100 - yOf(total)}>
                <title>{`${day}: ${formatAmount(total)}`}</title>
              </rect>
            ),
        )}
        {limit !== undefined && <line x1={0} x2={days.length} y1={yOf(limit)} y2={yOf(limit)} />}
      </svg>
      <div class="days" aria-hidden="true">
        <small>{byDay.from}</small>
        <small>{byDay.to}</small>
      </div>
    </figure>
  );
}
