import type { HistoryMessage, Json, Part, Progress, Reply, Usage } from '@a2a-gateway/handler';
import type { SentArtifacts } from './artifacts.ts';
import type {
  BackendRef,
  DueReply,
  PushConfig,
  Ruling,
  TaskMessage,
  TaskPause,
  TaskRequest,
  TaskStatus,
} from './task-event.ts';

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
  /** It lapsed because `by` ended the task, not because nobody answered. */
  withdrawn?: true;
  /** The index of the rule that decided, in place of a person. */
  rule?: number;
  /** All who approved, where several had to. */
  approvedBy?: readonly string[];
  by?: string;
  reason?: string;
  at: number;
}

/** Where a message falls in its task's conversation. */
export interface MessagePlace {
  /** How much of the answer comes before it, in UTF-16 code units. */
  answerOffset: number;
  /** The question or approval that it answered. */
  answers?: TaskPause;
}

/** One message's passage through the backend. */
export interface Run {
  turn: number;
  input: Part[];
  /** The caller's message that the turn serves, for what it carried beside its parts. */
  origin: TaskMessage;
  /** Of the pause whose reply started the turn. */
  pauseState?: Json;
  /** `started`: the backend may be running. `parked`: it waits at a pause, and no stream is open. */
  phase: 'queued' | 'started' | 'parked';
  text: string;
  /** Where this turn, and the one before it, were sent. The first release did not store it. */
  backend?: BackendRef;
  earlierBackend?: BackendRef;
  recoverable?: true;
  /** Its owner fell silent before it had stored a checkpoint, and was waited for. */
  hadReprieve?: true;
  /** `text` is the turn's text at that point, and `usage` the task's. */
  checkpoint?: { value: Json; text: string; usage: Usage };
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

/** A task at the other end of a delegation. */
export interface RelatedTask {
  taskId: string;
  /** It was found in this partition. Otherwise it is in another, or at a remote agent. */
  local: boolean;
}

/** A task, as folded from its log. */
export interface TaskState {
  request: TaskRequest;
  /** The last of `changes`. */
  current: StatusChange;
  changes: readonly StatusChange[];
  messages: readonly TaskMessage[];
  /** One for each message. */
  places: readonly MessagePlace[];
  decisions: readonly Decision[];
  /** Approvals that were not the last one needed. */
  votes: readonly { approvalId: string; by: string; people: readonly string[]; at: number }[];
  isRuled?: boolean;
  rulings?: readonly Ruling[];
  run: Run;
  /** The answer's text from turns before `run`, and those turns as history. */
  earlierText: string;
  earlierTurns: readonly HistoryMessage[];
  waitingMessages: readonly TaskMessage[];
  artifacts: SentArtifacts | undefined;
  progress: readonly (Progress & { at: number })[];
  progressOmitted?: number;
  usage: Usage;
  /** What the handler attached to its latest pause. */
  pauseState?: Json;
  /** While a gate is open over the answer to a question. */
  held?: { message: TaskMessage; question: TaskPause };
  lastReply?: Reply;
  dueReply?: DueReply;
  dueStop?: Retry;
  /** Why the last attempt to stop the run failed. */
  stopProblem?: string;
  dueHook?: Retry;
  pushes: readonly PushTarget[];
  children?: readonly RelatedTask[];
  owner?: string;
  crashes?: number;
}

export function addUsage(a: Usage, b: Usage, sign: 1 | -1 = 1): Usage {
  return { inputTokens: a.inputTokens + sign * b.inputTokens, outputTokens: a.outputTokens + sign * b.outputTokens };
}

export function isFinal(status: TaskStatus): boolean {
  return status !== 'submitted' && status !== 'working' && status !== 'input-required';
}

export function isFinished(state: TaskState): boolean {
  return isFinal(state.current.status);
}

/** Whether the task is at a pause, or has a reply to one that has yet to set out. */
export function awaitsReply({ current, dueReply }: TaskState): boolean {
  return current.pause !== undefined || dueReply !== undefined;
}

/** Whether a run may be going whose id has yet to reach the log. A handler gives it before any text. */
export function lacksRunId({ run }: TaskState): boolean {
  return run.phase === 'started' && run.checkpoint === undefined && run.text === '';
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
