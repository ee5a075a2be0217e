import type { AgentHandler } from '@a2a-gateway/handler';
import { LRUCache } from 'lru-cache';
import { type Access, checkAccess } from './access.ts';
import { type AgentDirectory, AgentRegistry } from './agents/agent-registry.ts';
import { Catalog } from './agents/catalog.ts';
import { SettingsGuard } from './agents/settings-guard.ts';
import { AuditTrail } from './audit/audit-trail.ts';
import { DaemonError } from './daemon-error.ts';
import { withDeadline } from './deadline.ts';
import type { EngineOptions, WebhookTransport } from './engine-options.ts';
import { Keyring } from './keyring.ts';
import { ApiKeys } from './keys/api-keys.ts';
import { Tenants } from './lifecycle/tenants.ts';
import { watchTenants } from './lifecycle/watch-tenants.ts';
import { defaultLimits, type TaskLimits } from './limits.ts';
import { LiveTasks } from './live/live-tasks.ts';
import { newReplicaId } from './live/peers.ts';
import { noObserver } from './live/task-observer.ts';
import type { Replica } from './log/plan-commit.ts';
import { silentLogger } from './logger.ts';
import { hasRoom, unboundedMemory, workerBytes } from './memory.ts';
import { MessageRows } from './records/message-rows.ts';
import { TaskRows } from './records/task-rows.ts';
import { repeat } from './repeat.ts';
import { sealedStore } from './secrets/sealed-store.ts';
import { Sealing } from './secrets/sealing.ts';
import { SecretPlaces } from './secrets/secret-places.ts';
import { TenantSpecs } from './specs/tenant-specs.ts';
import { guardClock } from './store/guard-clock.ts';
import { cancelChildren } from './tasks/delegation.ts';
import type { Desk } from './tasks/desk.ts';
import { endUnstarted } from './tasks/end-unstarted.ts';
import { Readers } from './tasks/readers.ts';
import { TaskClient } from './tasks/task-client.ts';
import type { Tasks } from './tasks/tasks.ts';
import { createGateCalls } from './tenants/gate-calls.ts';
import { TenantGate } from './tenants/tenant-gate.ts';
import { TenantRegister } from './tenants/tenant-register.ts';
import { defaultTiming } from './timing.ts';
import { Budgets } from './usage/budgets.ts';
import { Meters } from './usage/meters.ts';
import { UsageLedger } from './usage/usage-ledger.ts';
import { AnswerRoom } from './work/answer-room.ts';
import type { WorkServices } from './work/assignment.ts';
import { BackendHealth, type MemberHealth } from './work/backend-health.ts';
import { Leases } from './work/leases.ts';
import { Retention } from './work/retention.ts';
import { StartPace } from './work/start-pace.ts';
import { Takeovers } from './work/takeovers.ts';
import { WaitingLines } from './work/waiting-lines.ts';
import { Workers } from './work/workers.ts';

/** Tasks, agents and keys, with their rules. It knows no HTTP, SQL or A2A, and refuses with `DaemonError`s. */
export interface Engine {
  /** The principal is taken as verified. It throws `forbidden` unless the principal may use the partition. */
  tasks(access: Access): Tasks;
  /** The rows of SilvaEngine's task and message tables, for its compatibility layer. */
  records(access: Access): { tasks: TaskRows; messages: MessageRows };
  /** Finds agents as callers see them. */
  readonly agents: AgentDirectory;
  /** Reads and changes agents and settings. */
  readonly catalog: Catalog;
  readonly keys: ApiKeys;
  readonly tenants: Tenants;
  readonly specs: TenantSpecs;
  /** These three throw `not-supported` on a store that lacks them. */
  readonly audit: AuditTrail;
  readonly usage: UsageLedger;
  readonly budgets: Budgets;
  /** Seals the secrets that were stored in the clear, or under an older key. */
  readonly secrets: Sealing;
  /** The limits in force, defaults included. */
  readonly limits: Readonly<TaskLimits>;
  /** In all partitions. It may lag a little. */
  countPendingApprovals(): Promise<number>;
  /** The members of the pools that this replica has used in the last day. */
  poolMembers(): MemberHealth[];
  /** Rejects while the store cannot take work. */
  ready(): Promise<void>;
  /** With `onDemand`: carries on due tasks, sends due webhooks and deletes old tasks, until done or the deadline. */
  runDueWork(deadline: AbortSignal): Promise<void>;
  /**
   * With `onDemand`: leaves every task for another process, each once it can be picked up again or at the deadline,
   * and ends all subscriptions. The engine stays usable.
   */
  handBack(deadline: AbortSignal): Promise<void>;
  /** Takes no new tasks, lets runs finish for the grace period, hands over the rest and ends all subscriptions. */
  drain(): Promise<void>;
  /** Drains, then releases the handlers. The store stays open. */
  close(): Promise<void>;
}

const tidyEveryMs = 600_000;

function refuseWebhook(): never {
  throw new DaemonError('invalid-request', 'This engine sends no webhooks. Give it the webhooks option.');
}

const noWebhooks: WebhookTransport = { send: async () => refuseWebhook(), checkUrl: refuseWebhook };

function servesOnlyDeclared({ tenants = 'any' }: EngineOptions): boolean {
  if (tenants === 'any' || tenants === 'declared') return tenants === 'declared';
  throw new TypeError(`tenants must be "any" or "declared", not ${JSON.stringify(tenants)}.`);
}

function withDefaults<T extends object>(defaults: T, given: Partial<NoInfer<T>> = {}): T {
  return { ...defaults, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}

/**
 * Starts an engine, which at once begins to recover tasks that other processes left.
 *
 * @example
 * const engine = createEngine({ store, handlers: [echo] });
 * const tasks = engine.tasks({ partition: 'shop#main', principal });
 * const { answer } = await tasks.wait((await tasks.send({ text: 'Hello' })).id);
 * await engine.close();
 */
export function createEngine(options: EngineOptions): Engine {
  const { handlers, hooks = {}, webhooks = noWebhooks, onDemand = false } = options;
  const { observer = noObserver, logger = silentLogger, memory = unboundedMemory } = options;
  const limits = withDefaults(defaultLimits, options.limits);
  const timing = withDefaults(defaultTiming, options.timing);
  const plainStore = guardClock(options.store, timing.clockToleranceMs, logger);
  const keyring = options.encryptionKeys && new Keyring(options.encryptionKeys);
  const places = new SecretPlaces(handlers);
  const store = keyring ? sealedStore(plainStore, keyring, places) : plainStore;
  const register = new TenantRegister(store);
  const gate = new TenantGate(register, timing.tenantCheckMs, servesOnlyDeclared(options));
  const gated = createGateCalls(gate, register);
  const replica: Replica = {
    ...{ id: newReplicaId(store, onDemand), leaseMs: timing.leaseMs, takesWork: true, limits },
    hasRoom: (partition) => hasRoom(memory, partition, workerBytes),
    holdsBack: (partition, state) => gate.holdsBack(partition, state),
    hasFinishHook: hooks.onTaskFinished !== undefined,
  };
  const common = {
    ...{ store, log: store.log, replica, register, gate, pace: new StartPace(), hooks },
    ...{ memory, limits, timing, observer, logger, onDemand },
  };

  const agents = new AgentRegistry({
    ...{ store, memory, handlers, logger },
    builtInAgents: options.agents ?? [],
    defaultAgentId: options.defaultAgentId ?? 'a2a-hermes-agent',
    settings: options.settings ?? {},
    sharedBackendPartitions: options.sharedBackendPartitions,
  });
  const tasks = new LiveTasks(common);
  const lines = new WaitingLines(common);
  const health = new BackendHealth({ ...common, agents });
  const retention = new Retention({ ...common, tasks, retentionMs: options.retentionMs });
  const services: WorkServices = {
    ...common,
    tasks,
    answers: new AnswerRoom(common.memory),
    agents,
    lines,
    health,
    replicaId: replica.id,
    sendPush: webhooks.send,
    cancelChildren: (ref, parent) => cancelChildren(desk, ref, parent),
  };
  const workers = new Workers(tasks, services);
  const leases = new Leases({ ...common, tasks, workers });
  const takeovers = new Takeovers({ ...common, tasks, workers, leases });
  /** The first replica to count in each period does the work for all. */
  async function tidy(): Promise<void> {
    if ((await store.countRate('tidying', 1, tidyEveryMs)).count > 1) return;
    await Promise.all([agents.retired.sweep(), health.sweep()]);
  }
  const tidying = { close: repeat(tidyEveryMs, async () => (onDemand ? undefined : tidy()), logger) };
  const readers = new Readers({ ...common, tasks });
  const meters = new Meters(store.usage);
  const keys = new ApiKeys(store);
  const desk: Desk = {
    ...common,
    ...{ agents, tasks, readers, workers, takeovers, lines, meters },
    accepting: new Set(),
    deadlines: new LRUCache({ max: 50_000 }),
    isDraining: false,
  };
  const tenantWatch = watchTenants(desk);

  async function stop(): Promise<void> {
    desk.isDraining = true;
    await Promise.allSettled(desk.accepting);
    replica.takesWork = false;
    await workers.drain();
    const parts = [leases, takeovers, tasks, retention, lines, health, tidying, tenantWatch];
    await Promise.all(parts.map((part) => part.close()));
    readers.close();
  }

  function release(handler: AgentHandler): Promise<void> {
    const late = (): Error => new Error(`The ${handler.name} handler did not close in time.`);
    return withDeadline({ ms: timing.callMs, late }, () => handler.close?.());
  }

  let stopping: Promise<void> | undefined;
  const drain = (): Promise<void> => (stopping ??= stop());
  const tasksOf = (access: Access): Tasks => new TaskClient(desk, checkAccess(access));
  const catalog = new Catalog(store, agents, webhooks.checkUrl, (access, id) => endUnstarted(desk, access, id));
  const guard = new SettingsGuard(agents.handlers, webhooks.checkUrl);
  const tenants = new Tenants(desk);
  const budgets = new Budgets(store, keys, meters);
  return {
    agents: gated(agents),
    catalog: gated(catalog, { immediate: ['agentRows', 'settingRows'], creating: ['saveAgent', 'saveSetting'] }),
    keys: gated(keys, { creating: ['create'] }),
    tenants,
    specs: new TenantSpecs({ store, registry: agents, guard, catalog, budgets }, tenants, register),
    audit: gated(new AuditTrail(store)),
    usage: gated(new UsageLedger(store)),
    budgets: gated(budgets, { creating: ['set'] }),
    secrets: new Sealing(plainStore, keyring, places),
    limits,
    tasks: tasksOf,
    records: (access) => {
      const parts = { store, limits, tasks: tasksOf(access) };
      return {
        tasks: gated(new TaskRows(parts, access), { access, immediate: ['sources', 'mayBeCut'], creating: ['save'] }),
        messages: gated(new MessageRows(parts, access), {
          access,
          immediate: ['sources'],
          creating: ['save', 'route'],
        }),
      };
    },
    countPendingApprovals: () => store.log.countPendingApprovals(),
    poolMembers: () => health.members(),
    ready: () => store.ping(),
    async runDueWork(deadline) {
      await takeovers.runDue(deadline);
      await retention.sweep(deadline);
      if (!deadline.aborted) await tidy();
    },
    async handBack(deadline) {
      await Promise.allSettled(desk.accepting);
      replica.takesWork = false;
      await takeovers.settle();
      await workers.handBack(deadline);
      replica.takesWork = true;
      readers.endAll();
    },
    drain,
    async close() {
      await drain();
      await Promise.all(handlers.map(release));
    },
  };
}
