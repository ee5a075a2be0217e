import { Refusal } from '../client/a2a-client.ts';
import type { SeenRun } from './backend.ts';
import { Random } from './random.ts';
import { onAnyReplica, type Scene } from './scene.ts';

/** The fields of a log's events that say what the ledger and the trail should hold. */
interface LoggedEvent {
  type: string;
  request?: { agentId: string };
  message?: { parts: { text?: string }[] };
  pause?: { id: string; action: string };
  approved?: boolean;
  status?: string;
  by?: string;
}

interface LoggedTask {
  id: string;
  agent: string | undefined;
  events: LoggedEvent[];
  /** What its backend saw of it. */
  runs: SeenRun[];
}

interface UsageRow {
  agent: string;
  tasks: number;
  inputTokens: number;
  outputTokens: number;
}

interface AuditPage {
  records: { actor: string | null; action: string; target: string; details: { approvalId?: string } }[];
  nextCursor: string | null;
}

async function ask<T>(scene: Scene, tenant: string, path: string): Promise<T> {
  const errand = { tenant, role: 'operator', random: new Random(scene.seed, `ledger ${tenant}`) };
  const result = await onAnyReplica(scene, errand, ({ url, token }) =>
    scene.client.read<T>({ url: new URL(`../../api/${path}`, url).href, token }),
  );
  if (result === undefined || result instanceof Refusal) throw result ?? new Error(`No replica answered ${path}.`);
  return result;
}

/** From the database, which also has any task that no caller heard of. */
async function readTasks({ cluster }: Scene, tenant: string): Promise<LoggedTask[]> {
  const runsByPrompt = Map.groupBy(cluster.runs(), ({ prompt }) => prompt);
  const rows = await cluster.database.query(
    `select task_id, body from a2a_task_log where partition_key = 'a2a#${tenant}' order by seq`,
  );
  return [...Map.groupBy(rows, (row) => String(row.task_id))].map(([id, entries]) => {
    const events = entries.flatMap(({ body }): LoggedEvent[] => JSON.parse(String(body)).events);
    const runs = runsByPrompt.get(events[0]?.message?.parts[0]?.text ?? '') ?? [];
    return { id, agent: events[0]?.request?.agentId, events, runs };
  });
}

/** The backend reports as a run completes. A cancel or a restart can keep that from a task that did not. */
function hasReported({ events }: LoggedTask): boolean {
  return events.some(({ type, status }) => type === 'usage' || status === 'completed');
}

async function checkUsage(scene: Scene, tenant: string, tasks: LoggedTask[]): Promise<void> {
  const day = (ago: number): string => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
  const { rows } = await ask<{ rows: UsageRow[] }>(scene, tenant, `usage?groupBy=agent&from=${day(1)}&to=${day(0)}`);
  const counted = rows.map(({ agent, tasks, inputTokens, outputTokens }) => [agent, tasks, inputTokens, outputTokens]);
  const expected = [...Map.groupBy(tasks, ({ agent }) => agent)].map(([agent, own]) => {
    // A task that the failover lost runs twice, and only one of its runs is still a task's.
    const reports = own.filter(hasReported).map(({ runs }) => runs.find(({ usage }) => usage)?.usage);
    const sum = (name: 'input_tokens' | 'output_tokens'): number =>
      reports.reduce((total, usage) => total + (usage?.[name] ?? Number.NaN), 0);
    return [agent, own.length, sum('input_tokens'), sum('output_tokens')];
  });
  const [ours, theirs] = [counted, expected].map((lines) => lines.sort().join('; '));
  scene.findings.require(ours === theirs, 'ledger', `${tenant} has ${ours}, not ${theirs}`);
}

/** Every task has ended, so each approval that opened has come to something. */
function deedsOf({ id, events }: LoggedTask): string[] {
  const turns = events.filter(({ type }) => ['paused', 'answered', 'lapsed', 'finished'].includes(type));
  return turns.flatMap(({ pause, status, by }, index) => {
    if (status === 'canceled' && by !== undefined) return `${id} task.canceled`;
    if (!pause) return [];
    const next = turns[index + 1];
    const unanswered = next?.by === undefined ? 'lapsed' : 'withdrawn';
    const outcome = next?.type === 'answered' ? (next.approved ? 'approved' : 'denied') : unanswered;
    return `${id} approval.${outcome} ${pause.id}`;
  });
}

async function checkTrail(scene: Scene, tenant: string, tasks: LoggedTask[]): Promise<number> {
  const records: AuditPage['records'] = [];
  for (let after: string | null = ''; after !== null; ) {
    const page: AuditPage = await ask(scene, tenant, `audit?limit=100${after && `&cursor=${after}`}`);
    records.push(...page.records.filter(({ action }) => !action.startsWith('agent.')));
    after = page.nextCursor;
  }
  const found = Map.groupBy(records, ({ target, action, details }) =>
    [target, action, details.approvalId].join(' ').trim(),
  );
  const deeds = new Set(tasks.flatMap(deedsOf));
  for (const deed of new Set([...deeds, ...found.keys()])) {
    const [count, wanted] = [found.get(deed)?.length ?? 0, deeds.has(deed) ? 1 : 0];
    scene.findings.require(count === wanted, 'trail', `${deed} has ${count} records, not ${wanted}`);
  }
  return deeds.size;
}

/** Holds each tenant's usage against what the backends counted, and its audit trail against its tasks' logs. */
export async function auditLedgers(scene: Scene, tenants: readonly string[]): Promise<Record<string, string>> {
  const total = { tasks: 0, reported: 0, deeds: 0 };
  for (const tenant of tenants) {
    const tasks = await readTasks(scene, tenant);
    await checkUsage(scene, tenant, tasks);
    total.deeds += await checkTrail(scene, tenant, tasks);
    total.tasks += tasks.length;
    total.reported += tasks.filter(hasReported).length;
  }
  scene.findings.require(total.reported > 0, 'ledger', 'no task reported usage, so that was not checked');
  scene.findings.require(total.deeds > 0, 'trail', 'nothing was decided, so that was not checked');
  return { ledger: `${total.tasks} tasks, ${total.reported} with usage, ${total.deeds} decisions and cancels` };
}
