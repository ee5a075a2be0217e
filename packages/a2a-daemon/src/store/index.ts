export type {
  Commit,
  Store,
  StoredEntry,
  StoredSummary,
  TaskLogStore,
  TaskPosition,
  TaskQuery,
  TaskRef,
  Work,
} from '@a2a-gateway/engine/store';
export {
  type AgentRecord,
  type Collection,
  DaemonError,
  type DaemonErrorCode,
  type EditedCollection,
  exchangeId,
  type Filter,
  type KeyRecord,
  type MessageRecord,
  type SettingRecord,
  type TaskRecord,
} from '@a2a-gateway/engine/store';
