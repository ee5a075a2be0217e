import { changeStatus } from './change-status.ts';
import {
  applyAnswered,
  applyAnswerHeld,
  applyLapsed,
  applyNextTurn,
  applyPaused,
  applySettled,
  applyVoted,
  lapseOpenApproval,
} from './fold-pauses.ts';
import { requireLegal } from './illegal-event.ts';
import { placeMessages } from './places.ts';
import { addProgress } from './progress.ts';
import { childNoteId, finishHookId, type TaskEvent } from './task-event.ts';
import {
  addUsage,
  awaitsReply,
  isFinished,
  type Retry,
  type Run,
  type StatusChange,
  type TaskState,
} from './task-state.ts';

function accept(event: TaskEvent): TaskState {
  if (event.type !== 'accepted') throw new Error(`A log must begin with "accepted", not "${event.type}"`);
  const current: StatusChange = { status: 'submitted', at: event.message.at };
  return {
    request: event.request,
    current,
    changes: [current],
    messages: [event.message],
    places: [{ answerOffset: 0 }],
    decisions: [],
    votes: [],
    run: { turn: 0, input: event.message.parts, origin: event.message, phase: 'queued', text: '' },
    earlierText: '',
    earlierTurns: [],
    waitingMessages: [],
    artifacts: undefined,
    progress: [],
    usage: { inputTokens: 0, outputTokens: 0 },
    pushes: [],
  };
}

function withRun(state: TaskState, run: Partial<Run>): TaskState {
  return { ...state, run: { ...state.run, ...run } };
}

/** A child behind an `a2a` agent of this partition is reported twice, in either order: by itself and by the handler. */
function withChild(state: TaskState, taskId: string | undefined, local: boolean): TaskState {
  if (taskId === undefined) return state;
  const { children = [] } = state;
  const index = children.findIndex((child) => child.taskId === taskId);
  if (index < 0) return { ...state, children: [...children, { taskId, local }] };
  return local ? { ...state, children: children.with(index, { taskId, local }) } : state;
}

function afterTry(due: Retry | undefined, retryAt: number | undefined): Retry | undefined {
  return retryAt === undefined ? undefined : { failures: due ? due.failures + 1 : 0, retryAt };
}

/** Events that stay legal after the task has ended. Returns nothing for any other. */
function applyBookkeeping(state: TaskState, event: TaskEvent): TaskState | undefined {
  switch (event.type) {
    case 'claimed':
      if (event.reprieve) return withRun(state, { hadReprieve: true });
      return { ...state, owner: event.owner, crashes: event.crashes };
    case 'released':
      return { ...state, owner: undefined, crashes: undefined };
    case 'checkpoint': {
      const usage = event.credit ? addUsage(state.usage, event.credit, -1) : state.usage;
      const checkpoint = { value: event.checkpoint, text: state.run.text, usage };
      return withRun(withChild(state, event.child, false), { checkpoint });
    }
    case 'stop-tried':
      requireLegal(state.dueStop, state, event);
      return { ...state, dueStop: afterTry(state.dueStop, event.retryAt), stopProblem: event.problem };
    case 'push-set': {
      const replaced = state.pushes.find(({ config }) => config.id === event.config.id);
      const target = {
        config: event.config,
        next: replaced?.next ?? state.changes.length - 1,
        failures: 0,
        retryAt: 0,
      };
      return {
        ...state,
        pushes: replaced ? state.pushes.with(state.pushes.indexOf(replaced), target) : [...state.pushes, target],
      };
    }
    case 'push-deleted':
      return { ...state, pushes: state.pushes.filter(({ config }) => config.id !== event.id) };
    case 'push-tried': {
      const { id, change, retryAt } = event;
      if (id === childNoteId) return withChild(state, event.child, true);
      if (id === finishHookId) return { ...state, dueHook: afterTry(state.dueHook, retryAt) };
      const pushes = state.pushes.map((target) => {
        if (target.config.id !== id) return target;
        return retryAt === undefined
          ? { ...target, next: change + 1, failures: 0, retryAt: 0 }
          : { ...target, failures: target.failures + 1, retryAt };
      });
      return { ...state, pushes };
    }
    default:
      return undefined;
  }
}

function applyToOpenTask(state: TaskState, event: TaskEvent): TaskState | undefined {
  const { run, current } = state;
  switch (event.type) {
    case 'text':
      return withRun(state, { text: run.text + event.text });
    case 'replace-text':
      return withRun(state, { text: event.text });
    case 'artifact':
      return { ...state, artifacts: { latest: event.artifact, earlier: state.artifacts } };
    case 'progress':
      return addProgress(state, { ...event.progress, at: event.at });
    case 'usage':
      return { ...state, usage: addUsage(state.usage, event.usage) };
    case 'started':
      requireLegal(run.phase === 'queued' && !current.pause, state, event);
      return withRun(state, { phase: 'started', backend: event.backend, recoverable: event.recoverable });
    case 'requeued':
      requireLegal(run.phase === 'started' && !current.pause, state, event);
      return withRun(state, { phase: 'queued', backend: undefined, hadReprieve: undefined });
    case 'began':
      requireLegal(current.status === 'submitted' && run.phase === 'started', state, event);
      return changeStatus(state, { status: 'working', at: event.at });
    case 'paused':
      return applyPaused(state, event);
    case 'parked':
      requireLegal(run.phase === 'started' && awaitsReply(state), state, event);
      return withRun(state, { phase: 'parked' });
    case 'answered':
      return applyAnswered(state, event);
    case 'ruled':
      return {
        ...state,
        isRuled: true,
        rulings: event.ruling ? [...(state.rulings ?? []), event.ruling] : state.rulings,
      };
    case 'voted':
      return applyVoted(state, event);
    case 'settled':
      return applySettled(state, event);
    case 'answer-held':
      return applyAnswerHeld(state, event);
    case 'lapsed':
      return applyLapsed(state, event);
    case 'delivering':
      requireLegal(state.dueReply, state, event);
      return { ...withRun(state, { phase: 'started' }), dueReply: undefined };
    case 'follow-up':
      requireLegal(!current.pause && !state.request.gated, state, event);
      return {
        ...state,
        messages: [...state.messages, event.message],
        waitingMessages: [...state.waitingMessages, event.message],
      };
    case 'next-turn':
      return applyNextTurn(state, event);
    case 'finished': {
      const { status, reason, by, at } = event;
      requireLegal(status !== 'completed' || current.status === 'working', state, event);
      const finished = changeStatus(lapseOpenApproval(state, at, event), { status, reason, by, at });
      return { ...finished, dueReply: undefined, dueStop: event.stopRun ? { failures: 0, retryAt: 0 } : undefined };
    }
    default:
      return undefined;
  }
}

/** The only way that a task changes. It is pure, and throws on an illegal transition. */
export function applyEvent(state: TaskState | undefined, event: TaskEvent): TaskState {
  if (!state) return accept(event);
  const next = applyBookkeeping(state, event) ?? (isFinished(state) ? undefined : applyToOpenTask(state, event));
  requireLegal(next, state, event);
  return placeMessages(state, next);
}

export function fold<State extends TaskState | undefined>(
  state: State,
  events: readonly TaskEvent[],
): State | TaskState {
  return events.reduce<State | TaskState>(applyEvent, state);
}
