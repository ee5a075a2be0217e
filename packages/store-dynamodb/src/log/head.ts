import { hash } from 'node:crypto';
import type { TaskPosition, TaskRecord, TaskRef, Work } from '@a2a-gateway/engine/store';
import { unavailable } from '../dynamo/errors.ts';
import type { Item } from '../dynamo/expression.ts';
import { type Items, isKey } from '../dynamo/items.ts';
import { listings } from '../dynamo/schema.ts';
import { everyTenant, hashKey, type Table } from '../dynamo/table.ts';

/** What a commit has yet to do beyond its head. */
const knownChores = ['record', 'message', 'compact', 'delete', 'audit', 'usage'] as const;
export type Chore = (typeof knownChores)[number];

/**
 * The one item whose conditional update commits an entry. The task's lease and its place in listings are in the
 * same item, so they cannot disagree with the log. A head with no `seq` reserves the id for a plain record.
 */
export interface Head {
  seq: number;
  /** The write id of entry 1. It tells this log from an earlier or later one with the same task id. */
  log_id: string;
  /** The write id of the last entry. A deleted task has none. */
  last_id?: string;
  chores?: Chore[];
  /** The bytes of the entries up to `bytes_seq`, which falls behind `seq` if the first release appends. */
  bytes?: number;
  bytes_seq?: number;
  /** The entry up to which the summary in the task's row holds. It falls behind in the same way. */
  summary_seq?: number;
}

/** A chore of a later release cannot be done here, and must not be marked as done. */
export function requireKnownChores({ chores = [] }: Head): void {
  if (chores.some((chore) => !knownChores.includes(chore)))
    throw unavailable('A later release has yet to finish its write to this task');
}

export const headId = 'head';

export function taskScope(taskId: string): string[] {
  return ['task', taskId];
}

/** A task's head and entries. */
export function taskItems(gateway: Table, { partition, taskId }: TaskRef): Items {
  return gateway.within(partition, ...taskScope(taskId));
}

export async function readHead(gateway: Table, ref: TaskRef): Promise<Head | undefined> {
  const item = isKey(ref.taskId) ? await taskItems(gateway, ref).get(headId) : undefined;
  return item?.seq === undefined ? undefined : (item as unknown as Head);
}

export function refOf(item: Item): TaskRef {
  return { partition: String(item.tenant), taskId: String(item.task_id) };
}

export function workAttributes(work: Work | null): Item {
  return { due_key: work && everyTenant, due_at: work && Date.now() + work.dueInMs, owner: work?.owner ?? null };
}

export function choreAttributes(chores: Chore[]): Item {
  return chores.length > 0
    ? { chores, unsettled_key: everyTenant, unsettled_at: Date.now() }
    : { chores: null, unsettled_key: null, unsettled_at: null };
}

/** The scope of a listing's hash key. A digest keeps it within 2,048 bytes. */
export function listingScope(value: string): string[] {
  return [hash('sha256', value, 'base64url')];
}

const lastTime = Date.parse('9999-12-31T23:59:59.999Z');

/** Sorts as listings do. Outside these years an ISO date would not. */
export function encodePosition({ updatedAt, id }: TaskPosition): string {
  return `${new Date(Math.min(Math.max(updatedAt.getTime(), 0), lastTime)).toISOString()} ${id}`;
}

export function decodePosition(position: string): TaskPosition {
  const space = position.indexOf(' ');
  return { id: position.slice(space + 1), updatedAt: new Date(position.slice(0, space)) };
}

export function listingAttributes(partition: string, record: TaskRecord): Item {
  const { caller, contextId, awaitingApproval } = record;
  return {
    [listings.all.hash]: hashKey(partition),
    [listings.caller.hash]: caller === null ? null : hashKey(partition, ...listingScope(caller)),
    [listings.context.hash]: contextId === null ? null : hashKey(partition, ...listingScope(contextId)),
    [listings.approval.hash]: awaitingApproval ? hashKey(partition) : null,
    position: encodePosition(record),
    caller,
    agent_id: record.agentId,
    context_id: contextId,
    status: record.status,
    awaiting_approval: awaitingApproval,
  };
}
