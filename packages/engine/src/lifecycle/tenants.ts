import { type Access, checkAccess, type Principal } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { isFinished } from '../log/task-state.ts';
import { change, type Desk } from '../tasks/desk.ts';
import { conflict, requireStatus, type Standing, type Tenant } from '../tenants/tenant.ts';
import { type DeleteRequest, deleteTenant } from './delete-tenant.ts';
import { exportTenant } from './export-tenant.ts';
import { type ImportRequest, importTenant } from './import-tenant.ts';
import { Office } from './office.ts';

const wasCopied =
  'This task was open when its tenant was exported. An admin ended it here, since it may go on elsewhere.';

/** @internal */
export function requireAdmin({ role, mayApprove, agents }: Principal): void {
  if (role !== 'admin' || mayApprove === false || agents !== undefined)
    throw new DaemonError('forbidden', 'Only an admin who may use every agent may list or manage tenants.');
}

/** The life of tenants, for admins. Each action is on the partition of its `access`, and can be repeated. */
export class Tenants {
  readonly #desk: Desk;

  /** @internal */
  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** Whether a partition must be declared before it is served. */
  get onlyDeclared(): boolean {
    return this.#desk.gate.onlyDeclared;
  }

  /**
   * Why the tenant is closed to this principal, or to the public, if it is. For a binding that refuses early, or ends
   * streams. While the store is away, it answers from what it last knew.
   */
  refusal(asker: Pick<Access, 'partition'> & Partial<Access>): Promise<string | undefined> {
    return this.#desk.gate.refusal(asker);
  }

  /** Those that are declared, have stored anything or were deleted, by name. */
  async list(principal: Principal): Promise<Tenant[]> {
    requireAdmin(principal);
    return this.#desk.register.list();
  }

  /** Makes the name one that is served, also after a deletion. A suspended tenant stays so. */
  async declare(access: Access): Promise<Tenant> {
    const office = this.#office(access);
    const { partition } = access;
    const { register } = this.#desk;
    const decide = (current: Standing): Standing => {
      requireStatus(partition, current, 'active', 'suspended', 'deleted');
      return current.status === 'deleted' ? { status: 'active', declared: true } : { ...current, declared: true };
    };
    const before = await office.standing();
    decide(before);
    if (before.declared) return office.unchanged();
    const { updatedAt, updatedBy } = await register.get(partition);
    const deletion = { deletedAt: updatedAt?.toISOString() ?? null, deletedBy: updatedBy };
    await office.audit('tenant.declared', before.status === 'deleted' ? deletion : {});
    await register.used.put(partition);
    return office.change(decide);
  }

  /** Refuses everyone but admins, and starts no more turns. Those that are running go on to their end or a pause. */
  async suspend(access: Access): Promise<Tenant> {
    const office = await this.#existing(access);
    const decide = (current: Standing): Standing => {
      requireStatus(access.partition, current, 'active', 'suspended');
      return { ...current, status: 'suspended' };
    };
    const before = await office.standing();
    if (decide(before).status === before.status) return office.unchanged();
    await office.audit('tenant.suspended');
    return office.change(decide);
  }

  /** `copied` says what becomes of the tenant's `copiedTasks`, and is required if it has any. */
  async resume(access: Access, { copied }: { copied?: 'continue' | 'fail' } = {}): Promise<Tenant> {
    const office = await this.#existing(access);
    const { partition, principal } = access;
    const decide = (current: Standing): Standing => {
      requireStatus(partition, current, 'active', 'suspended');
      if (current.copiedTasks && copied !== 'continue' && copied !== 'fail') {
        throw conflict(
          `An export file has ${current.copiedTasks} of this tenant's open tasks, so they could run twice. ` +
            'Set copied to "continue" if no other copy has carried them on or ever will, and otherwise to "fail".',
        );
      }
      return { status: 'active', declared: current.declared };
    };
    const before = await office.standing();
    if (decide(before).status === before.status) return office.unchanged();
    const { copiedTasks } = before;
    await office.audit('tenant.resumed', copiedTasks && copied ? { copiedTasks, copied } : {});
    if (copiedTasks && copied === 'fail') {
      // Without `stopRun`: a run that waits at the backend belongs to the other copy.
      const failed = { type: 'finished', status: 'failed', reason: wasCopied, by: principal.subject } as const;
      for await (const taskId of office.ids('openTasks')) {
        await office.withTask(taskId, (task) =>
          change(this.#desk, task, (state) => (isFinished(state) ? [] : [{ ...failed, at: Date.now() }])),
        );
      }
    }
    return office.change(decide);
  }

  /**
   * The lines of a suspended tenant's export file, each with its line break. They are read from the store as they are
   * asked for, and the iteration throws if the file cannot be completed.
   *
   * @example
   * await pipeline(await engine.tenants.export(access, { passphrase }), createWriteStream('acme.ndjson'));
   */
  async export(access: Access, { passphrase }: { passphrase: string }): Promise<AsyncIterable<string>> {
    return exportTenant(await this.#existing(access), passphrase);
  }

  /**
   * Fills an empty partition from its export file, and leaves it suspended. Until the last line is in, it is closed.
   *
   * @example
   * await engine.tenants.import(access, { passphrase, file: createReadStream('acme.ndjson') });
   */
  async import(access: Access, request: ImportRequest): Promise<Tenant> {
    return importTenant(this.#office(access), request);
  }

  /** Stops the tenant's runs, and removes its rows. It works for some seconds: call it until the status is `deleted`. */
  async delete(access: Access, request: DeleteRequest): Promise<Tenant> {
    return deleteTenant(await this.#existing(access), request);
  }

  #office(access: Access): Office {
    const { partition, principal } = checkAccess(access);
    requireAdmin(principal);
    return new Office(this.#desk, partition, principal.subject);
  }

  /** A mistyped name must not pass for the tenant that was meant. */
  async #existing(access: Access): Promise<Office> {
    const office = this.#office(access);
    const { partition } = access;
    if ((await this.#desk.register.has(partition)) || (await office.hasData())) return office;
    throw new DaemonError('tenant-not-found', `There is no tenant ${partition}. Check the name, or declare it first.`);
  }
}
