import { hash } from 'node:crypto';
import type { Access } from '../access.ts';
import { type AuditEvent, auditRecord } from '../audit/audit-record.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { TaskRecord } from '../store/records.ts';
import type { TaskRef } from '../store/store.ts';
import type { Ruling } from './task-event.ts';
import type { Decision, TaskState } from './task-state.ts';

/** An action can be megabytes long. Its digest covers all of it. */
const keptLength = 2_000;

interface Deed extends Pick<AuditEvent, 'action' | 'details'> {
  by?: string;
  at: number;
}

/** The clone keeps a task's state from holding on to the whole text through its slice. */
export function auditedAction(action: string): Pick<Ruling, 'action' | 'actionSha256'> {
  return { action: structuredClone(action.slice(0, keptLength)), actionSha256: hash('sha256', action) };
}

function ofRuling({ allowed, at, ...details }: Ruling): Deed {
  return { action: allowed ? 'request.allowed' : 'request.denied', details, at };
}

function ofDecision({ approvalId, action, outcome, withdrawn, by, rule, approvedBy, reason, at }: Decision): Deed {
  const details = {
    approvalId,
    ...auditedAction(action),
    ...(rule !== undefined && { rule }),
    ...(approvedBy && { approvedBy: [...approvedBy] }),
    ...(reason !== undefined && { reason: reason.slice(0, keptLength) }),
  };
  return { action: `approval.${withdrawn ? 'withdrawn' : outcome}`, details, by, at };
}

function ofVote({ changes }: TaskState, { approvalId, by, at }: TaskState['votes'][number]): Deed {
  const pause = changes.findLast((change) => change.pause?.id === approvalId)?.pause;
  const details = { approvalId, ...(pause?.kind === 'approval' && auditedAction(pause.action)) };
  return { action: 'approval.voted', details, by, at };
}

function deedsBetween(before: TaskState | undefined, after: TaskState): Deed[] {
  const deeds = [
    ...(after.rulings ?? []).slice(before?.rulings?.length).map(ofRuling),
    ...after.votes.slice(before?.votes.length).map((vote) => ofVote(after, vote)),
    ...after.decisions.slice(before?.decisions.length).map(ofDecision),
  ];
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

function recordOf({ taskId: target }: TaskRef, { request }: TaskState, deed: Deed, place?: number): AuditRecord {
  const { action, details, by = null, at } = deed;
  const { agentId, caller } = request;
  return auditRecord(by, { action, target, agentId, details: { caller, ...details } }, at, place);
}

/** For a later message that a rule refused, which leaves nothing in the task's log. */
export function rulingRecord(ref: TaskRef, state: TaskState, ruling: Ruling): AuditRecord {
  return recordOf(ref, state, ofRuling(ruling));
}

/** The rulings, votes, decisions and cancel that one entry of a task's log holds. */
export function taskRecords(ref: TaskRef, before: TaskState | undefined, after: TaskState): AuditRecord[] | undefined {
  const records = deedsBetween(before, after).map((deed, place) => recordOf(ref, after, deed, place));
  return records.length > 0 ? records : undefined;
}
