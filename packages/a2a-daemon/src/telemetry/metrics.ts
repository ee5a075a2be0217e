import type { MemberHealth, TaskObserver } from '@a2a-gateway/engine';
import { approvalWebhookFormat, isFinal, type TaskState } from '@a2a-gateway/engine';
import { AggregatorRegistry, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** One daemon's metrics, as plain JSON that can pass between processes. */
export type MetricsSnapshot = { name: string; values: { labels: object; value: number }[] }[];

/** What is read at each scrape, not counted along the way. */
export interface Readings {
  openStreams: number;
  budgetBytes: number;
  heldBytes: number;
  poolMembers: readonly MemberHealth[];
  /** Absent while the store does not answer. */
  pendingApprovals: number | undefined;
}

export interface Metrics extends Pick<TaskObserver, 'committed' | 'tookOver' | 'pushed'> {
  firstText(state: TaskState, at: number): void;
  runsChanged(handler: string, by: 1 | -1): void;
  read(readings: Readings): Promise<MetricsSnapshot>;
  render(snapshots: readonly MetricsSnapshot[]): Promise<{ contentType: string; text: string }>;
}

const states = ['submitted', 'working', 'input-required', 'completed', 'failed', 'canceled', 'rejected'];

/** Replicas' clocks may differ a little. */
function secondsBetween(start: number | undefined, end: number): number {
  return Math.max(0, end - (start ?? end)) / 1000;
}

/** No label takes a value that a caller or tenant chooses, so only an admin can add series. */
export function createMetrics(handlers: readonly string[]): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const counter = (name: string, help: string, labelNames: string[] = []): Counter =>
    new Counter({ name, help, labelNames, registers });
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name, help, labelNames, registers });

  const tasks = counter('a2a_tasks_total', 'Times that a task entered a state.', ['handler', 'state']);
  const tokens = counter('a2a_tokens_total', 'Model tokens that backends reported.', ['handler', 'direction']);
  const takeovers = counter('a2a_takeovers_total', 'Tasks taken from a replica whose lease had expired.');
  const webhooks = counter('a2a_webhook_attempts_total', 'Attempts to call a webhook.', ['kind', 'outcome']);
  const runs = gauge('a2a_active_runs', 'Runs that this replica follows or has queued.', ['handler']);
  const streams = gauge('a2a_open_streams', 'Server-sent event streams open on this replica.');
  const approvals = gauge('a2a_pending_approvals', 'Approvals waiting in the whole deployment.');
  const budget = gauge('a2a_memory_budget_bytes', 'Size of the memory budget of this replica.');
  const held = gauge('a2a_memory_held_bytes', 'What requests, replies and tasks hold of that budget.');
  const memory = gauge('process_resident_memory_bytes', 'Resident memory of the process.');
  const cpu = counter('process_cpu_seconds_total', 'User and system CPU time of the process.');
  const members = new Gauge({
    name: 'a2a_backend_up',
    help: 'Whether a member of a pool is healthy. Members of several pools that share an id give the worst.',
    labelNames: ['handler', 'member'],
    aggregator: 'min',
    registers,
  });
  const firstToken = new Histogram({
    name: 'a2a_time_to_first_token_seconds',
    help: "From a task's latest message to the first text of its answer.",
    labelNames: ['handler'],
    buckets: [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300],
    registers,
  });
  const duration = new Histogram({
    name: 'a2a_task_duration_seconds',
    help: "From a task's acceptance to its final state, pauses included.",
    labelNames: ['handler', 'state'],
    buckets: [0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 900, 3_600, 21_600, 86_400],
    registers,
  });

  // `rate` misses the first event of a series that did not exist before it.
  for (const handler of handlers) {
    for (const state of states) tasks.inc({ handler, state }, 0);
    for (const direction of ['input', 'output']) tokens.inc({ handler, direction }, 0);
    runs.set({ handler }, 0);
    firstToken.zero({ handler });
  }
  for (const kind of ['task', 'approval']) {
    for (const outcome of ['delivered', 'failed', 'abandoned']) webhooks.inc({ kind, outcome }, 0);
  }

  return {
    committed(before, after) {
      const { handler } = after.request;
      for (const { status: state, at } of after.changes.slice(before?.changes.length)) {
        tasks.inc({ handler, state });
        if (isFinal(state)) duration.observe({ handler, state }, secondsBetween(after.changes[0]?.at, at));
      }
      for (const direction of ['input', 'output'] as const) {
        const used = after.usage[`${direction}Tokens`] - (before?.usage[`${direction}Tokens`] ?? 0);
        if (used > 0) tokens.inc({ handler, direction }, used);
      }
    },
    firstText: ({ request: { handler }, messages }, at) =>
      firstToken.observe({ handler }, secondsBetween(messages.at(-1)?.at, at)),
    runsChanged: (handler, by) => runs.inc({ handler }, by),
    tookOver: () => takeovers.inc(),
    pushed: ({ format }, outcome) =>
      webhooks.inc({ kind: format === approvalWebhookFormat ? 'approval' : 'task', outcome }),
    async read({ openStreams, pendingApprovals, budgetBytes, heldBytes, poolMembers }) {
      const { user, system } = process.cpuUsage();
      cpu.reset();
      cpu.inc((user + system) / 1e6);
      memory.set(process.memoryUsage.rss());
      streams.set(openStreams);
      budget.set(budgetBytes);
      held.set(heldBytes);
      members.reset();
      for (const { handler, member, up } of poolMembers.toSorted((a, b) => Number(b.up) - Number(a.up)))
        members.set({ handler, member }, Number(up));
      if (pendingApprovals === undefined) approvals.remove();
      else approvals.set(pendingApprovals);
      return registry.getMetricsAsJSON();
    },
    async render(snapshots) {
      return { contentType: registry.contentType, text: await AggregatorRegistry.aggregate([...snapshots]).metrics() };
    },
  };
}
