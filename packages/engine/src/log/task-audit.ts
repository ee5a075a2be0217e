import { hash } from 'node:crypto';
import type { Json } from '@a2a-gateway/handler';
import type { Access } from '../access.ts';
import { type AuditEvent, auditRecord } from '../audit/audit-record.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { TaskRecord } from '../store/records.ts';
import type { TaskRef } from '../store/store.ts';
import type { Decision, TaskState } from './task-state.ts';

/** An action can be megabytes long. Its digest covers all of it. */
const keptLength = 2_000;

interface Deed extends Pick<AuditEvent, 'action' | 'details'> {
  by?: string;
  at: number;
}

function ofApproval(approvalId: string, action: string): Record<string, Json> {
  return { approvalId, action: action.slice(0, keptLength), actionSha256: hash('sha256', action) };
}

function ofDecision({ approvalId, action, outcome, withdrawn, by, rule, approvedBy, reason, at }: Decision): Deed {
  const details = {
    ...ofApproval(approvalId, action),
    ...(rule !== undefined && { rule }),
    ...(approvedBy && { approvedBy: [...approvedBy] }),
    ...(reason !== undefined && { reason: reason.slice(0, keptLength) }),
  };
  return { action: `approval.${withdrawn ? 'withdrawn' : outcome}`, details, by, at };
}

function ofVote({ changes }: TaskState, { approvalId, by, at }: TaskState['votes'][number]): Deed {
  const pause = changes.findLast((change) => change.pause?.id === approvalId)?.pause;
  const details = pause?.kind === 'approval' ? ofApproval(approvalId, pause.action) : { approvalId };
  return { action: 'approval.voted', details, by, at };
}

function deedsBetween(before: TaskState | undefined, after: TaskState): Deed[] {
  const deeds = [
    ...after.votes.slice(before?.votes.length).map((vote) => ofVote(after, vote)),
    ...after.decisions.slice(before?.decisions.length).map(ofDecision),
  ];
  const { status, by, reason = '', at } = after.current;
  if (status === 'canceled' && by !== undefined && before?.current.status !== 'canceled')
    deeds.push({ action: 'task.canceled', by, at });
  // Only a rule ends a task in its first entry.
  if (status === 'rejected' && !before) deeds.push({ action: 'request.denied', details: { reason }, at });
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

/** The votes, decisions and cancel that one entry of a task's log holds. */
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
