import type { Json } from '@a2a-gateway/handler';
import { auditRecord } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { IdList, PartitionStore } from '../store/partitions.ts';
import type { Desk } from '../tasks/desk.ts';
import type { Standing, Tenant } from '../tenants/tenant.ts';

export const allDays = { from: '1970-01-01', to: '9999-12-31' };

/** One admin's action on one tenant. */
export class Office {
  readonly desk: Desk;
  readonly partition: string;
  readonly admin: string;

  constructor(desk: Desk, partition: string, admin: string) {
    this.desk = desk;
    this.partition = partition;
    this.admin = admin;
  }

  standing(): Promise<Standing> {
    return this.desk.register.standing(this.partition);
  }

  /** Throws for a store that cannot reach a whole partition. */
  requirePartitions(): PartitionStore {
    const { partitions } = this.desk.store;
    if (partitions) return partitions;
    throw new DaemonError('not-supported', "This gateway's store cannot export, import or delete a tenant.");
  }

  /** The audit trail does not count, since declaring a tenant writes to it. */
  async hasData(): Promise<boolean> {
    const { partition } = this;
    const { agents, settings, keys, tasks, messages, usage } = this.desk.store;
    const counts = await Promise.all([
      ...[agents, settings, keys, tasks, messages].map((rows) => rows.count(partition, {}, 1)),
      usage?.budgets.all(partition).then(({ length }) => length),
      usage?.sum(partition, { ...allDays, groupBy: [] }, 1).then(({ length }) => length),
    ]);
    return counts.some(Boolean);
  }

  async *ids(list: IdList, partition = this.partition): AsyncGenerator<string> {
    let cursor: string | undefined;
    do {
      const page = await this.requirePartitions().ids(partition, list, cursor);
      yield* page.ids;
      cursor = page.next;
    } while (cursor !== undefined);
  }

  /** Gives nothing for a task without a log. */
  async withTask<T>(taskId: string, use: (task: LiveTask) => T | Promise<T>): Promise<T | undefined> {
    using hold = await this.desk.tasks.open({ partition: this.partition, taskId }, { urgent: true });
    return hold.task.stored && (await use(hold.task));
  }

  /** Changes the tenant's standing, and tells the replicas. */
  async change(decide: (current: Standing) => Standing | Promise<Standing>): Promise<Tenant> {
    const tenant = await this.desk.register.save(this.partition, this.admin, decide);
    await this.desk.gate.announce();
    return tenant;
  }

  /** For a change that is already stored. Its first writer may have died before it told the replicas. */
  async unchanged(): Promise<Tenant> {
    await this.desk.gate.announce();
    return this.desk.register.get(this.partition);
  }

  /** Comes before the action, which so never goes unrecorded. */
  async audit(action: string, details: Record<string, Json> = {}): Promise<void> {
    const { desk, partition, admin } = this;
    await desk.store.audit?.append(partition, auditRecord(admin, { action, target: partition, details }));
  }
}
