import type { TaskLimits, TaskTiming } from '@a2a-gateway/a2a-daemon';
import type { RateLimitOptions, RequestLimits } from '@a2a-gateway/gateway-core';
import type { Variables } from './variables.ts';

/** Names every key, so that a limit added to a library does not compile until it has a variable. */
type Each<T> = Record<keyof T, number | undefined>;

export function readRequestLimits(variables: Variables): Each<RequestLimits> {
  return {
    bodyBytes: variables.integer('GATEWAY_MAX_BODY_BYTES'),
    jsonDepth: variables.integer('GATEWAY_MAX_JSON_DEPTH'),
    jsonItems: variables.integer('GATEWAY_MAX_JSON_ITEMS'),
    streamsPerPartition: variables.integer('GATEWAY_MAX_STREAMS_PER_PARTITION'),
    streamBufferBytes: variables.integer('GATEWAY_STREAM_BUFFER_BYTES'),
    streamStallMs: variables.duration('GATEWAY_STREAM_STALL_TIMEOUT'),
    keepAliveMs: variables.duration('GATEWAY_KEEP_ALIVE_INTERVAL'),
  };
}

export function readTaskLimits(variables: Variables): Each<TaskLimits> {
  return {
    partsPerMessage: variables.integer('A2A_MAX_PARTS_PER_MESSAGE'),
    idLength: variables.integer('A2A_MAX_ID_LENGTH', { min: 64 }),
    messagesPerTask: variables.integer('A2A_MAX_MESSAGES_PER_TASK'),
    taskLength: variables.integer('A2A_MAX_TASK_LENGTH'),
    reasonLength: variables.integer('A2A_MAX_REASON_LENGTH'),
    pushConfigsPerTask: variables.integer('A2A_MAX_PUSH_CONFIGS_PER_TASK'),
    answerLength: variables.integer('A2A_MAX_ANSWER_LENGTH'),
    historyMessages: variables.integer('A2A_MAX_HISTORY_MESSAGES', { min: 0 }),
    historyLength: variables.integer('A2A_MAX_HISTORY_LENGTH'),
    activeTasksPerPartition: variables.integer('A2A_MAX_ACTIVE_TASKS_PER_PARTITION'),
    activeLengthPerPartition: variables.integer('A2A_MAX_ACTIVE_LENGTH_PER_PARTITION'),
    taskDeadlineMs: variables.duration('A2A_TASK_DEADLINE'),
  };
}

export function readTiming(variables: Variables): Each<Omit<TaskTiming, 'tenantCheckMs'>> {
  return {
    leaseMs: variables.duration('A2A_LEASE_DURATION', { min: 0.5 }),
    flushMs: variables.duration('A2A_FLUSH_INTERVAL'),
    pollMs: variables.duration('A2A_POLL_INTERVAL', { min: 0.01 }),
    shutdownGraceMs: variables.duration('A2A_SHUTDOWN_GRACE', { min: 0 }),
    shutdownKeepMs: variables.duration('A2A_SHUTDOWN_KEEP', { min: 0 }),
    callMs: variables.duration('A2A_CALL_TIMEOUT', { min: 1 }),
    clockToleranceMs: variables.duration('A2A_CLOCK_TOLERANCE', { min: 1 }),
    retryMs: variables.duration('A2A_RETRY_DELAY'),
  };
}

export function readRetention(variables: Variables): number | undefined {
  return variables.parse('A2A_RETENTION_DAYS', 'a number of days above 0, or unset to keep every task', (text) =>
    /^\d{1,5}(\.\d+)?$/.test(text) && Number(text) > 0 ? Math.ceil(Number(text) * 86_400_000) : undefined,
  );
}

/**
 * The allowance is per subject, and one service often calls for all its users. So the default, 500 requests a second,
 * is meant to stop a runaway loop, not to ration.
 */
export function readRateLimit(variables: Variables): RateLimitOptions | undefined {
  const limit = variables.integer('GATEWAY_RATE_LIMIT', { min: 0 }) ?? 30_000;
  const windowMs = variables.duration('GATEWAY_RATE_WINDOW', { min: 1 });
  return limit === 0 ? undefined : { limit, windowMs };
}
