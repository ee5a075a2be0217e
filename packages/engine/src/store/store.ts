import type { AuditRecord, AuditStore } from './audit.ts';
import type { PartitionStore } from './partitions.ts';
import type {
  AgentRecord,
  Collection,
  EditedCollection,
  KeyCollection,
  MessageRecord,
  SettingRecord,
  TaskRecord,
} from './records.ts';
import type { UsageChange, UsageStore } from './usage.ts';

/** Names a task. */
export interface TaskRef {
  partition: string;
  taskId: string;
}

/** One numbered entry of a task's log. The store does not look inside `body`. */
export interface StoredEntry {
  seq: number;
  body: string;
}

/** When a task next needs a replica. With an `owner` it is a lease, and `dueInMs` is its length. */
export interface Work {
  owner: string | null;
  dueInMs: number;
}

/** An entry and what follows from it. None of the rest may take effect if the entry loses its race. */
export interface Commit extends TaskRef, StoredEntry {
  /**
   * The entry loses unless the body of the one before it starts with this. After a failover, the same `seq` can be
   * another entry than the writer saw. A store that never loses a write may ignore it.
   */
  follows?: string;
  /** Always present with entry 1, and afterwards when it or the summary changes. */
  record?: TaskRecord;
  /** What listings show beyond `record`, in at most 30,000 bytes. It may be empty. A record without one ends the last. */
  summary?: string;
  message?: MessageRecord;
  /** Absent: unchanged. Null: nothing is due any more. */
  work?: Work | null;
  /** This entry restates all since entry 1, so those between may be deleted. */
  compacts?: boolean;
  /** For a store that has `audit`. */
  audit?: readonly AuditRecord[];
  /** For a store that has `usage`. */
  usage?: UsageChange;
  /** No other replica is reading the task, so `watch` need not report this entry. */
  isUnread?: boolean;
}

/** What replicas tell each other of their reading. It holds ids only. */
export type Signal =
  | (TaskRef & { kind: 'follow' | 'ask' | 'stored'; owner: string })
  | { kind: 'watch'; partition: string }
  /** From the store: it has heard of a replica that sends no signals, such as one of the first release. */
  | { kind: 'deaf-peer' };

/** One engine's way to all the others on a store. Signals may be lost. */
export interface SignalLink {
  /** False while others' signals cannot arrive. */
  canHear(): boolean;
  send(signal: Signal): void;
  leave(): void;
}

/** A task's latest record, and the summary that came with it. */
export interface StoredSummary {
  record: TaskRecord;
  summary: string;
}

/** Selects tasks that have a log. */
export interface TaskQuery {
  caller?: string;
  agentIds?: readonly string[];
  contextId?: string;
  status?: string;
  awaitingApproval?: true;
  /** Inclusive. */
  updatedSince?: Date;
}

/** A place in a task listing, which runs by `updatedAt` and then `id`, both descending. */
export interface TaskPosition {
  id: string;
  updatedAt: Date;
}

/** The task log and its leases. */
export interface TaskLogStore {
  /**
   * Appends the entry only if `seq` is one past the task's last, and says whether it did. Entry 1 also loses
   * to a plain record with the same id. After an `unavailable` error the entry may or may not be stored.
   */
  append(commit: Commit): Promise<boolean>;
  /** The entries after `afterSeq`, in order. */
  read(ref: TaskRef, afterSeq: number): Promise<StoredEntry[]>;
  /** The bytes of the task's entries, without reading them: 0 for no task. Compacted entries may still count. */
  size?(ref: TaskRef): Promise<number>;
  /** Replaces each stored body of the task's log with what `change` makes of it. A reader sees the one or the other. */
  rewrite?(ref: TaskRef, change: (body: string) => string): Promise<void>;
  /** Of those tasks whose summary is certain to be current, in any order. The engine reads the logs of the others. */
  summaries?(partition: string, taskIds: readonly string[]): Promise<StoredSummary[]>;
  /** Leaves the task out of `summaries` until a commit brings a new one. */
  forgetSummary?(ref: TaskRef): Promise<void>;
  /** The last `seq` of each of these tasks that exists. */
  heads(partition: string, taskIds: readonly string[]): Promise<Map<string, number>>;
  list(partition: string, query: TaskQuery, page: { after?: TaskPosition; limit: number }): Promise<TaskPosition[]>;
  /** Stops counting at `atMost`. */
  count(partition: string, query: TaskQuery, atMost: number): Promise<number>;
  /** How many tasks, in all partitions, have a record that is `awaitingApproval`. It may lag a little. */
  countPendingApprovals(): Promise<number>;
  /** The `exchange` of a conversation's latest messages, newest first. It may stop at the one that would pass `maxBytes`. */
  exchanges(partition: string, conversationKey: string, limit: number, maxBytes?: number): Promise<string[]>;
  /** Leases due work, in any partition, to `owner`. No two callers get the same task for one lease. */
  claimDue(lease: { owner: string; leaseMs: number; limit: number; only?: TaskRef }): Promise<TaskRef[]>;
  /** Extends the lease of each of these tasks that has one. Its holder is not checked: the log decides who owns a task. */
  renew(lease: { owner: string; leaseMs: number; tasks: readonly TaskRef[] }): Promise<void>;
  /** Forgets work that `owner` claimed for a task that does not exist. */
  dropWork(ref: TaskRef, owner: string): Promise<void>;
}

/** Where the daemon keeps everything. A call that cannot reach it throws a `DaemonError` coded `unavailable`. */
export interface Store {
  readonly log: TaskLogStore;
  readonly agents: EditedCollection<AgentRecord>;
  readonly settings: EditedCollection<SettingRecord>;
  readonly tasks: Collection<TaskRecord>;
  readonly messages: Collection<MessageRecord>;
  readonly keys: KeyCollection;
  readonly audit?: AuditStore;
  readonly usage?: UsageStore;
  /** No other process can write to this store, so there is nothing to poll for. */
  readonly exclusive: boolean;
  readonly partitions?: PartitionStore;
  /** Reports tasks that other processes appended to, until `close`. It is a hint: reports may be lost. */
  watch?(listener: (changed: TaskRef[]) => void): void;
  /** With `watch`, this lets an engine store text slowly while no other replica is reading it. */
  joinSignals?(listener: (signal: Signal) => void): SignalLink;
  /** Adds to a counter, shared by all replicas, that restarts `windowMs` after its first use. */
  countRate(key: string, amount: number, windowMs: number): Promise<{ count: number; resetsInMs: number }>;
  /** The store's time, to within a second. A replica whose own clock is far from it refuses to serve. */
  now?(): Promise<Date>;
  /** Rejects unless the store can be reached and, as far as it can tell, takes writes. */
  ping(): Promise<void>;
  close(): Promise<void>;
}
