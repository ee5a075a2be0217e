import { type Ending, wasLeftRunning } from './audit.ts';
import type { Findings } from './findings.ts';

export function tally(items: readonly string[]): string {
  const groups = [...Map.groupBy(items, (item) => item)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([item, { length }]) => `${length} ${item}`).join(', ') || 'none';
}

/** A few are listed in their order, and many are summed up. */
export function describeTimes(timesMs: readonly number[]): string {
  const inSeconds = (ms = 0): string => `${(ms / 1000).toFixed(1)} s`;
  if (timesMs.length <= 6) return timesMs.map((ms) => inSeconds(ms)).join(', ');
  const sorted = timesMs.toSorted((a, b) => a - b);
  return `median ${inSeconds(sorted[sorted.length >> 1])}, longest ${inSeconds(sorted.at(-1))}, of ${sorted.length}`;
}

export function describeError({ msg, err }: Record<string, unknown>): string {
  const { code, message } = Object(err);
  return message && !String(msg).includes('unavailable') ? `"${msg}" (${code ?? 'no code'}: ${message})` : `"${msg}"`;
}

/** Why a task that did not complete is left out of the share: no gateway could have completed it. */
function excuseOf({ caller, stored, runs, failover }: Ending): string | undefined {
  if (stored?.state === 'completed' || stored?.reason.includes("run's id was stored")) return undefined;
  if (failover === 'lost') return 'lost in the failover';
  if (runs.some(({ forgottenAt = 0 }) => forgottenAt > 0 && forgottenAt <= (caller.endedAt ?? 0)))
    return 'running when their backend restarted';
  if (runs.length === 0 && /was removed/.test(stored?.reason ?? '')) return 'queued when their agent was deleted';
  return undefined;
}

/** Also checks the share that completed. */
export function describeEndings(endings: Ending[], findings: Findings): Record<string, string | number> {
  const acknowledged = endings.filter(({ caller }) => caller.id !== undefined);
  const uncancelled = endings.filter(({ caller }) => caller.plan.cancelsAfterMs === undefined);
  const wanted = uncancelled.filter((ending) => !excuseOf(ending));
  const others = wanted.filter(({ stored }) => stored?.state !== 'completed');
  const completed = wanted.length - others.length;
  const share = `${completed} of ${wanted.length} (${((100 * completed) / wanted.length).toFixed(2)}%)`;
  findings.require(completed >= 0.95 * wanted.length, 'completed', share);
  const stopped = endings.filter(({ stored, runs }) => stored?.state === 'canceled' && runs.some(({ stops }) => stops));
  findings.require(stopped.length > 0, 'stopped', 'no run was canceled, so that was not checked');
  return {
    acknowledged: `${acknowledged.length} of ${endings.length}`,
    'final states': tally(acknowledged.map(({ stored }) => stored?.state ?? 'gone')),
    'in the failover': tally(endings.flatMap(({ failover }) => failover ?? [])),
    'not cancelled, but left out': tally(uncancelled.flatMap((ending) => excuseOf(ending) ?? [])),
    'completed, of the rest': share,
    'reasons for not completing': tally(others.map(({ stored }) => `"${stored?.reason || stored?.state}"`)),
    'canceled runs': `${stopped.length} told to stop, ${endings.filter(wasLeftRunning).length} not`,
    commands: tally(endings.flatMap(({ runs }) => runs.flatMap((run) => run.approvals.map(({ outcome }) => outcome)))),
  };
}
