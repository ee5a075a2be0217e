import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { atMost, type Finding, figure, median } from '../report.ts';
import { operatorToken } from '../rig/graphql.ts';
import { tenants } from '../rig/rig.ts';
import { clock } from '../script.ts';
import type { Row } from './row.ts';

const [days, agents, callers] = [30, 10, 100];
/** The ledger keeps another row for a caller's day whenever two transactions count for it at once. */
const slots = 2;
const callsPerRound = 4;

/** Writes the ledger that so many tasks of one tenant leave. A report reads nothing else. */
async function fill(database: string, tasks: number): Promise<void> {
  await runSql(
    database,
    `insert into a2a_usage
    select 'a2a#${tenants[0]}', date '2026-06-01' + n % ${days}, 'caller-' || n / ${days} % ${callers},
      'agent-' || n / ${days * callers} % ${agents}, 1 + n / ${days * callers * agents} % ${slots},
      count(*), 0, 0, 1000 * count(*), 100 * count(*), 1e6 * count(*)
    from generate_series(1, ${tasks}) as n group by 2, 3, 4, 5 order by 2, random()`,
  );
  await runSql(database, 'analyze a2a_usage');
}

export const monthOfUsage: Row = {
  title: `a month's usage of 1,000,000 tasks, by ${callers} callers on ${agents} agents`,
  async run({ rig, rounds, scale }) {
    const tasks = Math.round(1e6 * scale);
    const database = await rig.createDatabase();
    const gateway = await rig.startGateway(database);
    await fill(database, tasks);

    async function time(query: string): Promise<number> {
      const start = clock();
      const response = await fetch(`${gateway.url}/a2a/${tenants[0]}/api/usage?from=2026-06-01${query}`, {
        headers: { authorization: `Bearer ${operatorToken}` },
      });
      const text = await response.text();
      const tookMs = clock() - start;
      const csvRows = (): number[] =>
        text
          .trim()
          .split('\n')
          .slice(1)
          .map((line) => Number(line.split(',').at(-6)));
      const counted = query.includes('csv') ? csvRows().reduce((a, b) => a + b, 0) : JSON.parse(text).total?.tasks;
      if (counted !== tasks) throw new Error(`The report counts ${counted} tasks, not ${tasks}.`);
      return tookMs;
    }

    const findings: Finding[] = [];
    for (const [what, query] of [
      ['the total', ''],
      ['by day', '&groupBy=day'],
      ['by agent and caller', '&groupBy=agent,caller'],
      ['by agent and caller, as CSV', '&groupBy=agent,caller&format=csv'],
    ] as const) {
      const times: number[] = [];
      for (let call = 0; call < rounds * callsPerRound; call++) times.push(await time(query));
      findings.push(atMost(what, median(times), 200, 'ms', `slowest ${figure(Math.max(...times))} ms`));
    }
    return findings;
  },
};
