import type { Artifact, HistoryMessage, Json, Part, Progress, Reply, Usage } from '@a2a-gateway/handler';
import type { DueReply, PushConfig, TaskMessage, TaskPause, TaskRequest, TaskStatus } from './task-event.ts';

/** One step of a task's timeline. */
export interface StatusChange {
  status: TaskStatus;
  at: number;
  /** Set with `input-required`. */
  pause?: TaskPause;
  /** Why the task ended as it did. */
  reason?: string;
  /** Who canceled or rejected it. */
  by?: string;
}

/** What became of an approval. */
export interface Decision {
  approvalId: string;
  action: string;
  outcome: 'approved' | 'denied' | 'lapsed';
  by?: string;
  reason?: string;
  at: number;
}

/** One message's passage through the backend. */
export interface Run {
  turn: number;
  input: Part[];
  /** `started`: the backend may be running. `parked`: it waits at a pause, and no stream is open. */
  phase: 'queued' | 'started' | 'parked';
  text: string;
  /** `text` is the turn's text at that point. */
  checkpoint?: { value: Json; text: string };
}

export interface Retry {
  failures: number;
  retryAt: number;
}

export interface PushTarget extends Retry {
  config: PushConfig;
  /** The index of the next status change to send. */
  next: number;
}

/** A task, as folded from its log. */
export interface TaskState {
  request: TaskRequest;
  /** The last of `changes`. */
  current: StatusChange;
  changes: readonly StatusChange[];
  messages: readonly TaskMessage[];
  decisions: readonly Decision[];
  run: Run;
  /** The answer's text from turns before `run`, and those turns as history. */
  earlierText: string;
  earlierTurns: readonly HistoryMessage[];
  waitingInputs: readonly Part[][];
  artifacts: readonly Artifact[];
  progress: readonly (Progress & { at: number })[];
  usage: Usage;
  lastReply?: Reply;
  dueReply?: DueReply;
  dueStop?: Retry;
  pushes: readonly PushTarget[];
  owner?: string;
}

export function isFinal(status: TaskStatus): boolean {
  return status !== 'submitted' && status !== 'working' && status !== 'input-required';
}

export function isFinished(state: TaskState): boolean {
  return isFinal(state.current.status);
}

export function answerOf(state: TaskState): string {
  return state.earlierText + state.run.text;
}

/** The task's turns so far, the running one included, as conversation history. */
export function exchangeOf({ earlierTurns, earlierText, run }: TaskState, closing: Part[] = []): HistoryMessage[] {
  const text = earlierText ? run.text.trimStart() : run.text;
  const parts: Part[] = text ? [{ type: 'text', text }, ...closing] : closing;
  return [
    ...earlierTurns,
    { role: 'user', parts: run.input },
    ...(parts.length ? [{ role: 'agent' as const, parts }] : []),
  ];
}
