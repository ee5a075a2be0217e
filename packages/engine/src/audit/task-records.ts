import { hash } from 'node:crypto';
import type { Decision, TaskState } from '../log/task-state.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { Access } from '../access.ts';
import type { TaskRecord } from '../store/records.ts';
import type { TaskRef } from '../store/store.ts';
import { type AuditEvent, auditRecord } from './audit-record.ts';

/** An action can be megabytes long. Its digest covers all of it. */
const keptLength = 2_000;

interface Deed extends Pick<AuditEvent, 'action' | 'details'> {
  by?: string;
  at: number;
}

function ofDecision({ approvalId, action, outcome, withdrawn, by, reason, at }: Decision): Deed {
  const details = {
    approvalId,
    action: action.slice(0, keptLength),
    actionSha256: hash('sha256', action),
    ...(reason !== undefined && { reason: reason.slice(0, keptLength) }),
  };
  return { action: `approval.${withdrawn ? 'withdrawn' : outcome}`, details, by, at };
}

function deedsBetween(before: TaskState | undefined, after: TaskState): Deed[] {
  const deeds = after.decisions.slice(before?.decisions.length).map(ofDecision);
  const { status, by, at } = after.current;
  if (status === 'canceled' && by !== undefined && before?.current.status !== 'canceled')
    deeds.push({ action: 'task.canceled', by, at });
  return deeds;
}

/** A plain record has no caller, and may have no agent. */
export function deletionRecord(
  { principal }: Access,
  target: string,
  { agentId, caller }: Pick<TaskRecord, 'agentId' | 'caller'>,
): AuditRecord {
  const details = caller === null ? undefined : { caller };
  return auditRecord(principal.subject, { action: 'task.deleted', target, agentId: agentId ?? undefined, details });
}

/** The decisions and the cancel that one entry of a task's log holds. */
export function taskRecords(
  { taskId: target }: TaskRef,
  before: TaskState | undefined,
  after: TaskState,
): AuditRecord[] | undefined {
  const { agentId, caller } = after.request;
  const records = deedsBetween(before, after).map(({ action, details, by, at }, place) =>
    auditRecord(by ?? null, { action, target, agentId, details: { caller, ...details } }, at, place),
  );
  return records.length > 0 ? records : undefined;
}
