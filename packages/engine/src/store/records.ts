import type { Json } from '@a2a-gateway/handler';
import type { AuditRecord } from './audit.ts';

/** A row of `a2a_agents`. */
export interface AgentRecord {
  id: string;
  name: string | null;
  /** A JSON array, as text. */
  capabilities: string | null;
  /** Only describes the agent; nothing connects to it. */
  endpointUrl: string | null;
  status: string | null;
  metadata: Json;
  updatedBy: string | null;
  createdAt: Date;
  updatedAt: Date;
}

/** A row of `a2a_settings`. */
export interface SettingRecord {
  id: string;
  setting: Json;
  updatedBy: string | null;
  createdAt: Date;
  updatedAt: Date;
}

/** A row of `a2a_tasks`: the projection of a task's log or, without a `caller`, a plain record that never runs. */
export interface TaskRecord {
  id: string;
  caller: string | null;
  taskType: string | null;
  agentId: string | null;
  contextId: string | null;
  /** SilvaEngine's spelling, such as `IN_PROGRESS`. */
  status: string | null;
  awaitingApproval: boolean;
  priority: string | null;
  inputData: Json;
  outputData: Json;
  updatedBy: string | null;
  createdAt: Date;
  /** For a task with a log, the time of its last status change. */
  updatedAt: Date;
  completedAt: Date | null;
}

/** A row of `a2a_messages`. The engine writes one for each completed task. */
export interface MessageRecord {
  id: string;
  fromAgentId: string | null;
  toAgentId: string | null;
  messageType: string | null;
  taskId: string | null;
  payload: Json;
  status: string | null;
  conversationKey: string | null;
  /** The task's `HistoryMessage[]` as JSON text, which keeps NUL and lone surrogates where jsonb cannot. */
  exchange: string | null;
  createdAt: Date;
  deliveredAt: Date | null;
}

/** An API key. The key itself is never stored. */
export interface KeyRecord {
  id: string;
  name: string;
  /** Any text. The engine also keeps here whether the key may approve, and its last rotation. */
  hash: string;
  role: string;
  agents: string[] | null;
  createdBy: string;
  createdAt: Date;
  expiresAt: Date | null;
  revokedAt: Date | null;
}

/** Text fields that must equal these values. */
export type Filter<T> = { [Key in keyof T as T[Key] extends string | null ? Key : never]?: string };

/** One kind of record. Every call is confined to its partition. A write's `audit` is for a store that has `audit`. */
export interface Collection<T extends { id: string }> {
  get(partition: string, id: string): Promise<T | undefined>;
  /** Newest `createdAt` first. With `withoutExchange`, a message's `exchange` will not be used, and may be null. */
  list(
    partition: string,
    filter: Filter<T>,
    page: { offset: number; limit: number; withoutExchange?: boolean },
  ): Promise<T[]>;
  /** Stops counting at `atMost`. */
  count(partition: string, filter: Filter<T>, atMost: number): Promise<number>;
  /** Inserts or replaces. Returns false, and writes nothing, over a task that has a log. */
  put(partition: string, record: T, audit?: AuditRecord): Promise<boolean>;
  /** Deleting a task also deletes its log, its due work and the message that the engine wrote for it. */
  delete(partition: string, id: string, audit?: AuditRecord): Promise<void>;
}

/** Records that several people may edit at once. */
export interface EditedCollection<T extends { id: string; updatedAt: Date }> extends Collection<T> {
  /**
   * Writes only if the stored record's `updatedAt` is, to the millisecond, that of `seen`; without `seen`, only if
   * there is no such record. It says whether it wrote.
   */
  replace(partition: string, record: T, seen: T | undefined, audit?: AuditRecord): Promise<boolean>;
  /** Deletes the record only if its `updatedAt` is still that of `seen`. It says whether it did. */
  remove?(partition: string, seen: T, audit?: AuditRecord): Promise<boolean>;
}

/** API keys. */
export interface KeyCollection extends Collection<KeyRecord> {
  /** Writes only if the stored key has the `hash` of `seen` and is not revoked. It says whether it wrote. */
  swap?(partition: string, record: KeyRecord, seen: KeyRecord, audit?: AuditRecord): Promise<boolean>;
}

/** The id of the message that the engine writes for a task. */
export function exchangeId(taskId: string): string {
  return `answer-${taskId}`;
}
