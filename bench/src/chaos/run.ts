import { A2aClient } from '../client/a2a-client.ts';
import type { TaskPicture } from '../client/wire.ts';
import { auditLogs, auditTasks, auditTenant, waitForQuiet } from './audit.ts';
import { Caller } from './caller.ts';
import { Cluster } from './cluster.ts';
import { Faults } from './faults.ts';
import { followFeed } from './feeds.ts';
import { Findings } from './findings.ts';
import { planTasks, tenants } from './plan.ts';
import type { Scene } from './scene.ts';
import { startWebhookReceiver } from './webhook-receiver.ts';

export interface ChaosOptions {
  seed: number;
  tasks: number;
  /** Default: the gateway's. */
  leaseSeconds?: number;
}

export interface Outcome {
  figures: Record<string, string | number>;
  findings: Findings;
}

const defaultLeaseSeconds = 8;
const tasksPerRound = 250;
const settleMs = 90_000;
const auditMs = 120_000;

function pace({
  tasks,
  leaseSeconds = defaultLeaseSeconds,
}: ChaosOptions): Record<'leaseMs' | 'rounds' | 'roundMs', number> {
  const leaseMs = leaseSeconds * 1000;
  return { leaseMs, rounds: Math.max(3, Math.ceil(tasks / tasksPerRound)), roundMs: leaseMs * 1.25 + 3000 };
}

/** No run takes longer than this, whatever hangs. */
export function timeLimitMs(options: ChaosOptions): number {
  const { rounds, roundMs } = pace(options);
  return 2 * rounds * roundMs + settleMs + auditMs;
}

function tally(items: readonly string[]): string {
  const groups = [...Map.groupBy(items, (item) => item)].sort(([, a], [, b]) => b.length - a.length);
  return groups.map(([item, { length }]) => `${length} ${item}`).join(', ') || 'none';
}

function describeError({ msg, err }: Record<string, unknown>): string {
  const { code, message } = Object(err);
  return message && !String(msg).includes('unavailable') ? `"${msg}" (${code ?? 'no code'}: ${message})` : `"${msg}"`;
}

function judgeCompletion(findings: Findings, callers: Caller[], stored: Map<Caller, TaskPicture | undefined>): string {
  const wanted = callers.filter(({ plan }) => plan.cancelsAfterMs === undefined);
  const completed = wanted.filter((caller) => stored.get(caller)?.state === 'completed').length;
  const share = `${completed} of ${wanted.length} (${((100 * completed) / wanted.length).toFixed(2)}%)`;
  findings.require(completed >= 0.95 * wanted.length, 'completed', share);
  return share;
}

export async function runChaos(options: ChaosOptions): Promise<Outcome> {
  const { seed, tasks } = options;
  const { leaseMs, rounds, roundMs } = pace(options);
  await using closing = new AsyncDisposableStack();
  const webhooks = closing.adopt(await startWebhookReceiver(seed), (receiver) => receiver.close());
  const cluster = await Cluster.start(options.leaseSeconds, closing);
  const client = closing.adopt(new A2aClient({ timeoutMs: 5000, silenceMs: 6000 }), (open) => open.close());
  const ended = closing.adopt(new AbortController(), (controller) => controller.abort());
  const findings = new Findings();
  const durationMs = rounds * roundMs;
  const scene: Scene = { seed, cluster, client, webhooks, findings, endsAt: Number.POSITIVE_INFINITY };

  const plans = planTasks({ seed, tasks, durationMs });
  const scripts = new Map(plans.map(({ name, steps }) => [name, steps]));
  cluster.hermes.on('/', (prompt) => scripts.get(prompt) ?? []);
  const callers = plans.map((plan) => new Caller(plan, scene));
  const feeds = new Map(tenants.map((tenant) => [tenant, followFeed(scene, tenant, ended.signal)]));
  const faults = new Faults(scene, leaseMs);
  // On a busy machine the faults outlast their rounds, so the time to settle counts from the last one.
  const inflicted = faults.inflict(rounds, roundMs).then(() => {
    scene.endsAt = Date.now() + settleMs;
  });
  await Promise.all([inflicted, ...callers.map((caller) => caller.play())]);
  await waitForQuiet(scene);

  scene.endsAt = Date.now() + auditMs;
  const stored = await auditTasks(scene, callers);
  await auditLogs(scene);
  for (const [tenant, feed] of feeds) await auditTenant(scene, tenant, callers, feed);
  for (const { child, stderr } of cluster.processes) {
    const hasCrashed = Boolean(child.exitCode) || child.signalCode === 'SIGABRT';
    findings.require(!hasCrashed, 'faultless', stderr().slice(-1000));
  }

  const pictures = [...stored.values()];
  const logs = cluster.logs();
  const figures = {
    faults: tally(faults.done),
    'backend streams cut': plans.filter(({ steps }) => steps.some((step) => Object.hasOwn(Object(step), 'cut'))).length,
    acknowledged: `${stored.size} of ${tasks}`,
    'final states': tally(pictures.map((picture) => picture?.state ?? 'unreadable')),
    'completed, of those not cancelled': judgeCompletion(findings, callers, stored),
    'reasons for failing': tally(pictures.flatMap((task) => (task?.state === 'failed' ? `"${task.reason}"` : []))),
    commands: tally(cluster.hermes.runs.flatMap((run) => run.approvals.map(({ outcome }) => outcome))),
    webhooks: plans.filter(({ hasWebhook }) => hasWebhook).length,
    takeovers: logs.filter(({ msg }) => msg === 'Took over a task').length,
    'errors logged': tally(logs.filter(({ level }) => level === 'error').map(describeError)),
    'recovery after kill -9': faults.recoveriesMs.map((ms) => `${(ms / 1000).toFixed(1)} s`).join(', '),
  };
  return { figures, findings };
}
