export { DaemonError, type DaemonErrorCode } from '../daemon-error.ts';
export type { AuditFilter, AuditRecord, AuditStore } from './audit.ts';
export type { IdList, PartitionStore } from './partitions.ts';
export {
  type AgentRecord,
  type Collection,
  type EditedCollection,
  exchangeId,
  type Filter,
  type KeyCollection,
  type KeyRecord,
  type MessageRecord,
  type SettingRecord,
  type TaskRecord,
} from './records.ts';
export type {
  Commit,
  Signal,
  SignalLink,
  Store,
  StoredEntry,
  StoredSummary,
  TaskLogStore,
  TaskPosition,
  TaskQuery,
  TaskRef,
  Work,
} from './store.ts';
export {
  addCounts,
  type BudgetLimits,
  type BudgetRecord,
  dayOf,
  noUsage,
  type UsageChange,
  type UsageCounts,
  type UsageGroup,
  type UsageQuery,
  type UsageStore,
  type UsageSum,
  usageCounters,
} from './usage.ts';
