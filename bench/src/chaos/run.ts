import { A2aClient } from '../client/a2a-client.ts';
import { auditLogs, auditTask, auditTenant, readEndings, waitForQuiet } from './audit.ts';
import { Caller } from './caller.ts';
import { Cluster } from './cluster.ts';
import { Editor } from './editor.ts';
import { saveEvidence } from './evidence.ts';
import { Faults } from './faults.ts';
import { followFeed } from './feeds.ts';
import { describeEndings, describeError, tally } from './figures.ts';
import { Findings } from './findings.ts';
import { planTasks, tenants } from './plan.ts';
import type { Scene } from './scene.ts';
import { startWebhookReceiver } from './webhook-receiver.ts';

export interface ChaosOptions {
  seed: number;
  tasks: number;
  /** Default: the gateway's. */
  leaseSeconds?: number;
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
const auditMs = 120_000;

function pace({
  tasks,
  leaseSeconds = defaultLeaseSeconds,
}: ChaosOptions): Record<'leaseMs' | 'rounds' | 'roundMs', number> {
  const leaseMs = leaseSeconds * 1000;
  return { leaseMs, rounds: 1 + Math.max(3, Math.ceil(tasks / tasksPerRound)), roundMs: leaseMs * 1.25 + 3000 };
}

/** No run takes longer than this, whatever hangs. */
export function timeLimitMs(options: ChaosOptions): number {
  const { rounds, roundMs } = pace(options);
  return 2 * rounds * roundMs + settleMs + auditMs;
}

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);

export async function runChaos(options: ChaosOptions, tell: Scene['tell']): Promise<Outcome> {
  const { seed, tasks } = options;
  const { leaseMs, rounds, roundMs } = pace(options);
  await using closing = new AsyncDisposableStack();
  const webhooks = closing.adopt(await startWebhookReceiver(seed), (receiver) => receiver.close());
  const cluster = await Cluster.start(options.leaseSeconds, closing);
  const client = closing.adopt(new A2aClient({ timeoutMs: 5000, silenceMs: 6000 }), (open) => open.close());
  const ended = closing.adopt(new AbortController(), (controller) => controller.abort());
  const findings = new Findings();
  const durationMs = rounds * roundMs;
  const scene: Scene = { seed, cluster, client, webhooks, findings, tell, endsAt: Number.POSITIVE_INFINITY };

  const plans = planTasks({ seed, tasks, durationMs });
  for (const { name, steps } of plans) cluster.scripts.set(name, steps);
  const editors = tenants.map((tenant) => new Editor(tenant, scene));
  await Promise.all(editors.map((editor) => editor.createAgents()));
  const callers = plans.map((plan) => new Caller(plan, scene));
  const feeds = new Map(tenants.map((tenant) => [tenant, followFeed(scene, tenant, ended.signal)]));
  const faults = new Faults(scene, leaseMs);
  // On a busy machine the faults outlast their rounds, so the time to settle counts from the last one.
  const inflicted = faults.inflict(rounds, roundMs).then(() => {
    tell('settling');
    scene.endsAt = Date.now() + settleMs;
  });
  const played = new AbortController();
  await Promise.all([
    Promise.all([inflicted, ...callers.map((caller) => caller.play())]).then(() => played.abort()),
    ...editors.map((editor) => editor.play(played.signal)),
  ]);
  await waitForQuiet(scene);

  tell('audit');
  scene.endsAt = Date.now() + auditMs;
  const endings = await readEndings(scene, callers);
  for (const ending of endings) auditTask(scene, ending);
  await auditLogs(scene);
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
    'backend streams cut': plans.filter(({ steps }) => steps.some((step) => Object.hasOwn(Object(step), 'cut'))).length,
    ...describeEndings(endings, findings),
    webhooks: plans.filter(({ hasWebhook }) => hasWebhook).length,
    takeovers: logs.filter(({ msg }) => msg === 'Took over a task').length,
    'errors logged': tally(logs.filter(({ level }) => level === 'error').map(describeError)),
    'recovery after kill -9': faults.recoveriesMs.map((ms) => `${(ms / 1000).toFixed(1)} s`).join(', '),
  };
  return { figures, findings };
}
