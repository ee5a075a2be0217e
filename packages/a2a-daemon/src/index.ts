export type {
  Access,
  Admission,
  BuiltInAgent,
  Hooks,
  PendingApproval,
  SendRequest,
  TaskLimits,
  Tasks,
  TaskTiming,
  TaskUpdate,
  TaskView,
} from '@a2a-gateway/engine';
export { DaemonError, settingsFromEnv } from '@a2a-gateway/engine';
export type { Store } from '@a2a-gateway/engine/store';
export type { DispatchOptions, RpcResponse } from './compat/silvaengine/dispatch.ts';
export { createDaemon, type Daemon } from './daemon.ts';
export type { DaemonOptions } from './daemon-options.ts';
export type { CardSecurityScheme } from './protocol/cards/card-security.ts';
export type { WebhookOptions } from './protocol/push/webhook-options.ts';
export { type EmbeddedStoreOptions, openEmbeddedStore } from './store/embedded-store.ts';
export { openPostgresStore, type PostgresStoreOptions } from './store/postgres-store.ts';
export type { MetricsSnapshot } from './telemetry/metrics.ts';
