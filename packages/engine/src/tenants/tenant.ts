import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';

export type TenantStatus = 'active' | 'suspended' | 'importing' | 'deleting' | 'deleted';

/** What is recorded of a tenant. This shape is stored. */
export type Standing = {
  status: TenantStatus;
  declared: boolean;
  /** How many open tasks are also in an export file, and so could go on in two places. */
  copiedTasks?: number;
  /** Set by the first export since the suspension. An export that finds it changed has read a tenant in service. */
  exportMark?: string;
  /** From an import until the resume: the file, and the number of the first line that may not be stored yet. */
  reading?: { file: string; next: number };
  /** While deleting: the runs have been dealt with, and the rows are going. */
  purging?: { cursor?: string };
  /** Of a deletion: how many runs are not known to have stopped. */
  unstoppedRuns?: number;
};

/** A partition, as an admin sees it. */
export interface Tenant {
  partition: string;
  status: TenantStatus;
  declared: boolean;
  /** Open tasks that are also in an export file. `resume` and `delete` must be told what to do about them. */
  copiedTasks: number;
  /** Runs that a deletion is waiting for, or that it was told to leave. */
  unstoppedRuns: number;
  /** Null until an admin first acts on the tenant. */
  updatedAt: Date | null;
  updatedBy: string | null;
}

/** Of a partition on which no admin has acted. */
export const unrecorded: Standing = { status: 'active', declared: false };

/** An admin may `manage` a suspended tenant. Nobody may `send` it a message or a decision. */
export type Use = 'manage' | 'send';

const reasons: Record<Exclude<TenantStatus, 'active'>, string> = {
  suspended: 'is suspended. An admin can resume it',
  importing: 'is being imported, or its import failed. An admin can import it again, or delete it',
  deleting: 'is being deleted. An admin can finish that by deleting it again',
  deleted: 'was deleted. An admin can declare it again',
};

export function describeStatus(partition: string, status: TenantStatus): string {
  if (status === 'active') return `The tenant ${partition} is in service. Suspend it first.`;
  return `The tenant ${partition} ${reasons[status] ?? 'is out of service'}.`;
}

export function refusalOf(
  { status, declared }: Standing,
  { partition, principal }: Pick<Access, 'partition'> & Partial<Access>,
  { use, onlyDeclared }: { use: Use; onlyDeclared: boolean },
): string | undefined {
  if (status === 'suspended' && use === 'manage' && principal?.role === 'admin') return undefined;
  if (status !== 'active') return describeStatus(partition, status);
  if (declared || !onlyDeclared) return undefined;
  return `This gateway serves only declared tenants, and ${partition} is not one. Check the name, or have an admin declare it.`;
}

/** Whether an open task is between turns or at a pause, where it can wait without a replica. */
export function isAtRest(state: TaskState): boolean {
  return !isFinished(state) && !state.dueReply && (state.current.pause !== undefined || state.run.phase === 'queued');
}

/** Whether the tenant's rows are coming or going, so that no replica may touch its tasks. */
export function isFrozen({ status, purging }: Standing): boolean {
  return status !== 'active' && status !== 'suspended' && (status !== 'deleting' || purging !== undefined);
}

/** A turn that is running goes on to its end, and an ended task still stops its run and sends its webhooks. */
export function holdsBack(standing: Standing, state: TaskState): boolean {
  return standing.status !== 'active' && (isFrozen(standing) || isAtRest(state));
}

export function requireStatus(partition: string, { status }: Standing, ...allowed: TenantStatus[]): void {
  if (!allowed.includes(status)) throw conflict(describeStatus(partition, status));
}

export function conflict(message: string): DaemonError {
  return new DaemonError('tenant-conflict', message);
}
