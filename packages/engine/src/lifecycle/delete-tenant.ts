import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { Shelf, tenantShelves } from '../store/shelves.ts';
import { change } from '../tasks/desk.ts';
import { conflict, type Standing, type Tenant } from '../tenants/tenant.ts';
import { interrupt } from '../work/fail-task.ts';
import type { Office } from './office.ts';

export interface DeleteRequest {
  /** The partition again. */
  confirm: string;
  /**
   * `keep` tells no backend to stop: for one that cannot be reached, or whose runs another copy of the tenant carries
   * on. Default: `stop`, but a tenant with `copiedTasks` must say.
   */
  runs?: 'stop' | 'keep';
}

/** How long one call works: 10 s by default, which is well within a proxy's patience. */
const checksPerCall = 20;
const reason = 'The tenant was deleted.';

function mayBeRunning(state: TaskState): boolean {
  return isFinished(state) ? state.dueStop !== undefined : state.run.phase !== 'queued';
}

function begin(current: Standing, runs: DeleteRequest['runs']): Standing {
  const { status, copiedTasks } = current;
  if (status === 'deleting' || status === 'deleted') return current;
  // What a cut import has stored is a copy of runs that belong elsewhere.
  if (status === 'importing') return { status: 'deleting', declared: false, purging: {} };
  requireChoice(current, runs);
  // The count stays while it says "keep", so that a later call that does not say so stops nothing.
  return { status: 'deleting', declared: false, copiedTasks: runs === 'keep' ? copiedTasks : undefined };
}

function requireChoice({ copiedTasks }: Standing, runs: DeleteRequest['runs']): void {
  if (!copiedTasks || runs !== undefined) return;
  throw conflict(
    `An export file has ${copiedTasks} of this tenant's open tasks. ` +
      'Set runs to "keep" if another copy carries them on, and otherwise to "stop".',
  );
}

/** With `cancels`, it ends the open tasks until the deadline. It counts the runs that are not known to have stopped. */
async function reviewRuns(
  office: Office,
  cancels: boolean,
  until: number,
): Promise<{ left: number; hasCanceled: boolean }> {
  const { desk, admin } = office;
  const left = new Set<string>();
  let hasCanceled = false;
  const review = async (task: LiveTask): Promise<boolean> => {
    if (cancels && !isFinished(task.state)) {
      hasCanceled = true;
      await change(desk, task, (state) =>
        isFinished(state) ? [] : [interrupt(state, 'canceled', { reason, by: admin })],
      );
    }
    if (cancels && desk.onDemand) await desk.takeovers.carryOn(task);
    return mayBeRunning(task.state);
  };
  for (const list of ['openTasks', 'dueTasks'] as const) {
    for await (const taskId of office.ids(list)) {
      if (hasCanceled && Date.now() > until) return { left: left.size, hasCanceled };
      const isLeft = await office.withTask(taskId, review).catch((error: unknown) => {
        if (DaemonError.is(error, 'unavailable')) throw error;
        desk.logger.warn({ partition: office.partition, taskId, err: error }, "Could not read a deleted tenant's task");
        return true;
      });
      if (isLeft) left.add(taskId);
      else left.delete(taskId);
    }
  }
  return { left: left.size, hasCanceled };
}

/** Moves on to purging once no run is left to wait for. It throws if a whole call brings that no nearer. */
async function dealWithRuns(office: Office, runs: DeleteRequest['runs'], until: number): Promise<void> {
  const isWaiting = ({ status, purging }: Standing): boolean => status === 'deleting' && !purging;
  let hasMoved = false;
  let clearLooks = 0;
  for (let earlier: number | undefined; ; ) {
    await office.desk.gate.settle();
    const standing = await office.standing();
    if (!isWaiting(standing)) return;
    requireChoice(standing, runs);
    const { left, hasCanceled } = await reviewRuns(office, runs !== 'keep', until);
    hasMoved ||= hasCanceled || left < (earlier ?? left);
    earlier = left;
    // The list of due tasks can miss one that was just canceled or retried, so it must be clear twice running.
    clearLooks = left === 0 && !hasCanceled ? clearLooks + 1 : 0;
    const isDone = runs === 'keep' || clearLooks === 2;
    if (!isDone && (clearLooks === 1 || Date.now() < until)) continue;
    await office.change((current) =>
      isWaiting(current) ? { ...current, unstoppedRuns: left, purging: isDone ? {} : undefined } : current,
    );
    if (isDone || hasMoved) return;
    throw conflict(
      `${left} of the tenant's runs could not be stopped yet, so nothing has been removed. The gateway keeps trying. ` +
        'Delete again when their backends answer, or set runs to "keep" to leave them.',
    );
  }
}

async function purge(office: Office, until: number): Promise<void> {
  const { desk, partition, admin } = office;
  const { store, register, gate } = desk;
  const partitions = [partition, ...tenantShelves.map((name) => new Shelf(store, name, partition).partition)];
  let { purging } = await office.standing();
  if (purging && purging.cursor === undefined) await gate.settle();
  // It is read again at each step: another call may have finished, and an admin have declared the name anew.
  for (; purging; { purging } = await office.standing()) {
    const cursor = await office.requirePartitions().purge(partitions, purging.cursor);
    if (cursor === undefined) {
      await Promise.all([register.used.delete(partition), desk.agents.retired.index.delete(partition)]);
      await office.change((current) =>
        current.purging ? { status: 'deleted', declared: false, unstoppedRuns: current.unstoppedRuns } : current,
      );
      return;
    }
    await register.save(partition, admin, (current) =>
      current.purging ? { ...current, purging: { cursor } } : current,
    );
    if (Date.now() > until) return;
  }
}

/** Each step is stored in the tenant's standing, so any replica carries on after a crash. That row is what remains. */
export async function deleteTenant(office: Office, { confirm, runs }: DeleteRequest): Promise<Tenant> {
  const { desk, partition, admin } = office;
  office.requirePartitions();
  if (confirm !== partition) {
    const message = `This removes all that ${partition} has, for good. Give its name again as confirm.`;
    throw new DaemonError('invalid-request', message, { field: 'confirm' });
  }
  if (runs !== undefined && runs !== 'stop' && runs !== 'keep')
    throw new DaemonError('invalid-request', 'runs must be "stop" or "keep".', { field: 'runs' });
  const before = await office.standing();
  if (before.status === 'deleted') return office.unchanged();
  await office.change((current) => begin(current, runs));
  if (before.status !== 'deleting') desk.logger.info({ partition, admin, runs }, 'Deleting a tenant');
  const until = Date.now() + checksPerCall * desk.timing.tenantCheckMs;
  if (!before.purging) await dealWithRuns(office, runs, until);
  await purge(office, until);
  return desk.register.get(partition);
}
