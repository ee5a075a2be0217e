import type { UsageReport } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { gatewayNow } from '../../api/http.ts';
import { path } from '../../api/partition-api.ts';
import { count } from '../../ui/count.ts';
import { ChoiceFilter } from '../../ui/filters.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { useAction } from '../../ui/use-action.ts';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { Budgets } from './budgets.tsx';
import { amountOf, formatAmount, type Measure, measureLabels, measures } from './measures.ts';
import { UsageChart } from './usage-chart.tsx';

const maxRows = 50;
const groups = { agent: 'Agent', caller: 'Caller', day: 'Day' };

/** This month and the twelve before it, each with its first day. */
function recentMonths(): string[][] {
  const now = new Date(gatewayNow());
  return Array.from({ length: 13 }, (_, back) => {
    const first = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - back));
    const name = first.toLocaleDateString([], { month: 'long', year: 'numeric', timeZone: 'UTC' });
    return [back === 0 ? '' : first.toISOString().slice(0, 10), name];
  });
}

function Breakdown({
  rows,
  group,
  measure,
}: {
  rows: UsageReport['rows'];
  group: keyof typeof groups;
  measure: Measure;
}): VNode {
  const ranked = group === 'day' ? rows : rows.toSorted((a, b) => amountOf(b, measure) - amountOf(a, measure));
  return (
    <>
      <table class="card figures">
        <thead>
          <tr>
            <th>{groups[group]}</th>
            {measures.map((name) => (
              <th key={name}>{measureLabels[name]}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ranked.slice(0, maxRows).map((row) => (
            <tr key={row[group]}>
              <td>{row[group]}</td>
              {measures.map((name) => (
                <td key={name} data-label={measureLabels[name]}>
                  {formatAmount(amountOf(row, name))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > maxRows && (
        <p class="muted">
          These are the {maxRows} largest of {rows.length.toLocaleString()}. The CSV file has them all.
        </p>
      )}
    </>
  );
}

export function UsagePage({ params }: { params: Params }): VNode {
  const { api, me } = useWorkspace();
  const from = params.month;
  const measure = measures.find((name) => name === params.measure) ?? 'tasks';
  const group = (['caller', 'day'] as const).find((name) => name === params.by) ?? 'agent';
  const load = useLoad(
    () =>
      Promise.all([
        api.call('GET usage', { query: { from, groupBy: 'day' } }),
        api.call('GET usage', { query: { from, groupBy: group } }),
        api.call('GET budgets'),
        api.call('GET keys'),
      ]),
    `${from} ${group}`,
  );
  const { run, busy, error } = useAction();

  async function download(first: string): Promise<void> {
    const file = await api.download(path`usage?format=csv&groupBy=day,agent,caller&from=${first}`);
    const href = URL.createObjectURL(file);
    Object.assign(document.createElement('a'), { href, download: `usage-${first.slice(0, 7)}.csv` }).click();
    URL.revokeObjectURL(href);
  }

  const list = { page: 'usage', params };
  const first = load.data?.[0].from;
  return (
    <div class="page narrow">
      <PageHeader
        title="Usage"
        about={`What ${me.agents ? 'your agents’' : 'this partition’s'} tasks have used, by days in UTC.`}
      >
        <button type="button" onClick={load.reload}>
          Refresh
        </button>
        <button type="button" aria-busy={busy} onClick={() => first && run(() => download(first))}>
          Download CSV
        </button>
      </PageHeader>
      <Problem message={error} />
      <div class="filters">
        <ChoiceFilter {...list} name="month" label="Month" options={recentMonths()} />
        <ChoiceFilter
          {...list}
          name="measure"
          label="Measure"
          options={[
            ['', 'Tasks'],
            ['tokens', 'Tokens'],
            ['cost', 'Cost'],
          ]}
        />
        <ChoiceFilter
          {...list}
          name="by"
          label="Group"
          options={[
            ['', 'By agent'],
            ['caller', 'By caller'],
            ['day', 'By day'],
          ]}
        />
      </div>
      <Loaded load={load}>
        {([byDay, { rows, total }, { budgets }, { keys }]) => (
          <>
            <section class="card stack">
              <UsageChart
                {...{ byDay, measure }}
                limit={from ? undefined : budgets.find(({ subject }) => subject === null)?.limits[measure]}
              />
              {total.unknownTasks > 0 && (
                <small>{count(total.unknownTasks, 'task')} reported no tokens, so the real figures are higher.</small>
              )}
              {total.unpricedTasks > 0 && (
                <small>The cost leaves out {count(total.unpricedTasks, 'task')} with no price.</small>
              )}
            </section>
            <Budgets {...{ budgets, keys }} onChange={load.reload} />
            {rows.length > 0 && <Breakdown {...{ rows, group, measure }} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
