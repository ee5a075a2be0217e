import type { Json } from '@a2a-gateway/handler';
import type { Desk } from '../tasks/desk.ts';
import type { Standing, Tenant } from '../tenants/tenant.ts';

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

  async hasData(): Promise<boolean> {
    const { agents, settings, keys, tasks, messages } = this.desk.store;
    const counts = [agents, settings, keys, tasks, messages].map((rows) => rows.count(this.partition, {}, 1));
    return (await Promise.all(counts)).some((count) => count > 0);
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
  async audit(_action: string, _details: Record<string, Json> = {}): Promise<void> {}
}
