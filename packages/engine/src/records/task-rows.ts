import { type Json, textOf } from '@a2a-gateway/handler';
import { type Access, isManager, refuseApprover, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { previewLength } from '../log/projection.ts';
import { deletionRecord } from '../log/task-audit.ts';
import type { RowSource } from '../row-source.ts';
import { checkName, isStorableName, storableJson } from '../storable.ts';
import type { Filter, TaskRecord } from '../store/records.ts';
import { checkId } from '../tasks/send-request.ts';
import { isInScope, maxRecordLength, type RowParts, sourcesOf } from './rows.ts';

type Label = 'taskType' | 'agentId' | 'contextId' | 'priority' | 'status' | 'updatedBy';
type TaskData = Pick<TaskRecord, 'inputData' | 'outputData'>;

/** A field that is null or left out keeps its value, but for `taskType` and `updatedBy`. */
export type TaskRowChange = { id: string } & Partial<Pick<TaskRecord, Label> & TaskData>;

const finalStatuses = new Set(['COMPLETED', 'FAILED', 'CANCELED', 'CANCELLED', 'REJECTED']);

function toRecord(change: TaskRowChange, row: TaskRecord | undefined, subject: string): TaskRecord {
  const { id, taskType, agentId, contextId, priority, updatedBy } = change;
  const status = change.status?.toUpperCase() ?? row?.status ?? 'SUBMITTED';
  const labels = { taskType, assignedAgentId: agentId, contextId, priority, status, updatedBy };
  for (const [field, text] of Object.entries(labels)) checkName(text, field);
  const data = (field: keyof TaskData): Json =>
    storableJson(change[field] ?? row?.[field] ?? {}, field, maxRecordLength);
  const now = new Date();
  return {
    id,
    status,
    caller: null,
    awaitingApproval: false,
    taskType: taskType ?? null,
    agentId: agentId ?? row?.agentId ?? null,
    contextId: contextId ?? row?.contextId ?? null,
    priority: priority ?? row?.priority ?? 'medium',
    inputData: data('inputData'),
    outputData: data('outputData'),
    updatedBy: updatedBy ?? subject,
    createdAt: row?.createdAt ?? now,
    updatedAt: now,
    completedAt: finalStatuses.has(status) ? (row?.completedAt ?? now) : null,
  };
}

/** A row with a `caller` shows a task that ran. Any other is a plain record, which only operators and admins see. */
export class TaskRows {
  readonly #parts: RowParts;
  readonly #access: Access;

  /** @internal */
  constructor(parts: RowParts, access: Access) {
    this.#parts = parts;
    this.#access = access;
  }

  async get(id: string): Promise<TaskRecord | undefined> {
    const { partition, principal } = this.#access;
    refuseApprover(this.#access, 'read tasks');
    const row = isStorableName(id) ? await this.#parts.store.tasks.get(partition, id) : undefined;
    const isOwn = isManager(principal) || row?.caller === principal.subject;
    return row && isOwn && isInScope(this.#access, row.agentId) ? row : undefined;
  }

  /** One source, or one for each agent that the principal is limited to. */
  sources(filter: Filter<TaskRecord>): RowSource<TaskRecord>[] {
    const { principal } = this.#access;
    refuseApprover(this.#access, 'read tasks');
    const own = { ...filter, ...(!isManager(principal) && { caller: principal.subject }) };
    return sourcesOf(this.#access, this.#parts.store.tasks, own, 'agentId');
  }

  /** The row of a task that ran has only the start of each text, with unstorable characters replaced. */
  mayBeCut(row: TaskRecord, field: keyof TaskData): boolean {
    const isCut = (text: unknown): boolean =>
      typeof text === 'string' && (text.length >= previewLength || text.includes('\uFFFD'));
    return row.caller !== null && Object.values(row[field] ?? {}).some(isCut);
  }

  /** Those texts in full, from the task's log. */
  async whole(id: string): Promise<TaskData> {
    const { messages, answer, reason } = await this.#parts.tasks.get(id);
    return {
      inputData: { user_query: textOf(messages[0]?.parts ?? []) },
      outputData: { content: answer, ...(reason && { error: reason }) },
    };
  }

  async save(change: TaskRowChange): Promise<TaskRecord> {
    const { store, limits } = this.#parts;
    const { partition, principal } = this.#access;
    requireManager(this.#access, 'store task records');
    checkId(change.id, 'taskId', limits);
    const row = await store.tasks.get(partition, change.id);
    const record = toRecord(change, row, principal.subject);
    if (![record, row ?? record].every(({ agentId }) => isInScope(this.#access, agentId)))
      throw new DaemonError('forbidden', 'These credentials may only store tasks of their own agents.');
    if (await store.tasks.put(partition, record)) return record;
    const message = `Task ${change.id} was sent to an agent, so only the gateway changes it. To stop it, cancel it.`;
    throw new DaemonError('task-id-taken', message);
  }

  async delete(id: string): Promise<void> {
    requireManager(this.#access, 'delete a task');
    const row = await this.get(id);
    if (row?.caller === null)
      await this.#parts.store.tasks.delete(this.#access.partition, id, deletionRecord(this.#access, id, row));
    else if (row) await this.#parts.tasks.remove(id);
  }

  /** A plain record and its agent's message, if the principal may see it. It never refuses. */
  async plain(id: string): Promise<{ row: TaskRecord; reply: Json | undefined } | undefined> {
    const row = isManager(this.#access.principal) ? await this.get(id) : undefined;
    if (row?.caller !== null) return undefined;
    const filter = { taskId: id, messageType: 'agent' };
    const [reply] = await this.#parts.store.messages.list(this.#access.partition, filter, { offset: 0, limit: 1 });
    return { row, reply: reply?.payload };
  }
}
