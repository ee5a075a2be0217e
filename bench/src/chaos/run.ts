import { A2aClient } from '../client/a2a-client.ts';
import { auditLogs, auditTask, auditTenant, readEndings, waitForQuiet } from './audit.ts';
import { Caller } from './caller.ts';
import { Cluster, type ClusterOptions } from './cluster.ts';
import { Editor } from './editor.ts';
import { saveEvidence } from './evidence.ts';
import { Faults, upgradePlan } from './faults.ts';
import { followFeed } from './feeds.ts';
import { describeEndings, describeError, describeTimes, tally } from './figures.ts';
import { Findings } from './findings.ts';
import { auditLedgers } from './ledger.ts';
import { planTasks, tenants } from './plan.ts';
import type { Scene } from './scene.ts';
import { Traffic } from './traffic.ts';
import { OldApprovals } from './upgrade.ts';
import { startWebhookReceiver } from './webhook-receiver.ts';

export interface ChaosOptions extends ClusterOptions {
  seed: number;
  tasks: number;
  /** Tasks a second. Default: 250 to each fault. */
  rate?: number;
  /** Ends the traffic and the faults after this long, with fewer tasks if need be. */
  minutes?: number;
  /** A directory for the replicas' output, the tasks' logs and what the backends saw. */
  evidence?: string;
}

export interface Outcome {
  figures: Record<string, string | number>;
  findings: Findings;
}

const defaultLeaseSeconds = 8;
const tasksPerRound = 250;
const settleMs = 90_000;

function pace(options: ChaosOptions): Record<'leaseMs' | 'rounds' | 'roundMs' | 'auditMs', number> {
  const { tasks, rate, upgradeFrom, leaseSeconds = defaultLeaseSeconds } = options;
  const leaseMs = leaseSeconds * 1000;
  const roundMs = leaseMs * 1.25 + 3000;
  const needed = 2 + Math.max(3, Math.ceil(tasks / (rate ? (rate * roundMs) / 1000 : tasksPerRound)));
  const rounds = Math.max(needed, upgradeFrom ? upgradePlan.length : 0);
  return { leaseMs, roundMs, rounds, auditMs: 120_000 + 20 * tasks };
}

/** No run takes longer than this, whatever hangs. */
export function timeLimitMs(options: ChaosOptions): number {
  const { rounds, roundMs, auditMs } = pace(options);
  return 3 * rounds * roundMs + settleMs + auditMs;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

export async function runChaos(options: ChaosOptions, tell: Scene['tell']): Promise<Outcome> {
  const { seed, tasks } = options;
  const { leaseMs, rounds, roundMs, auditMs } = pace(options);
  await using closing = new AsyncDisposableStack();
  const webhooks = closing.adopt(await startWebhookReceiver(seed), (receiver) => receiver.close());
  const cluster = await Cluster.start(options, closing);
  const client = closing.adopt(new A2aClient({ timeoutMs: 5000, silenceMs: 6000 }), (open) => open.close());
  const ended = closing.adopt(new AbortController(), (controller) => controller.abort());
  const findings = new Findings();
  // Each replica that is upgraded may use its whole grace period, which is longer than a round.
  const durationMs = rounds * roundMs + (options.upgradeFrom ? 60_000 : 0);
  const scene: Scene = { seed, cluster, client, webhooks, findings, tell, endsAt: Number.POSITIVE_INFINITY };

  // The first release sends a run's cancel and answers to the agent's latest address, so an upgrade edits no agent.
  const isSteady = options.upgradeFrom !== undefined;
  const plans = planTasks({ seed, tasks, durationMs, isSteady });
  for (const { name, steps } of plans) cluster.scripts.set(name, steps);
  const editors = tenants.map((tenant) => new Editor(tenant, scene));
  await Promise.all(editors.map((editor) => editor.createAgents()));
  const feeds = new Map(tenants.map((tenant) => [tenant, followFeed(scene, tenant, ended.signal)]));
  const traffic = new Traffic(
    plans.map((plan) => new Caller(plan, scene)),
    options.minutes,
  );
  const callers = traffic.started;
  const oldApprovals = isSteady ? new OldApprovals(scene) : undefined;
  const faults = new Faults(scene, leaseMs);
  // On a busy machine the faults outlast their rounds, so the time to settle counts from the last one.
  const inflicted = faults.inflict(rounds, roundMs, traffic).then(() => {
    tell('settling');
    scene.endsAt = Date.now() + settleMs;
  });
  const played = new AbortController();
  await Promise.all([
    Promise.all([inflicted, traffic.play(), oldApprovals?.play()]).then(() => played.abort()),
    ...(isSteady ? [] : editors).map((editor) => editor.play(played.signal)),
  ]);
  const { setBack } = cluster.database;
  await Promise.all(callers.filter(({ id = '' }) => setBack.has(id)).map((caller) => caller.followAgain()));
  await waitForQuiet(scene);

  tell('audit');
  scene.endsAt = Date.now() + auditMs;
  const endings = await readEndings(scene, callers);
  for (const ending of endings) auditTask(scene, ending);
  await auditLogs(scene);
  // The first release counts and records nothing.
  const ledgers = options.upgradeFrom ? {} : await auditLedgers(scene, tenants);
  if (options.evidence) await saveEvidence(options.evidence, cluster, endings);
  for (const [tenant, feed] of feeds) await auditTenant(scene, tenant, callers, feed);
  for (const { child, stderr } of cluster.processes) {
    const hasCrashed = Boolean(child.exitCode) || child.signalCode === 'SIGABRT';
    findings.require(!hasCrashed, 'faultless', stderr().slice(-1000));
  }

  const logs = cluster.logs();
  const figures = {
    faults: tally(faults.done),
    'backend restarts': sum(cluster.restarting.map(({ restarts }) => restarts)),
    'agents moved': sum(editors.map(({ moves }) => moves)),
    'agents deleted': sum(editors.map(({ deletions }) => deletions)),
    'backend streams cut': callers.filter(({ plan: { steps } }) =>
      steps.some((step) => Object.hasOwn(Object(step), 'cut')),
    ).length,
    ...describeEndings(endings, findings),
    ...ledgers,
    webhooks: callers.filter(({ plan }) => plan.hasWebhook).length,
    takeovers: cluster.countTakeovers(),
    ...(oldApprovals && { 'old approvals completed': `${oldApprovals.completed} of ${oldApprovals.total}` }),
    'errors logged': tally(logs.filter(({ level }) => level === 'error').map(describeError)),
    'recovery after kill -9': describeTimes(faults.recoveriesMs),
  };
  return { figures, findings };
}
