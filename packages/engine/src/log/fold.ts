import { changeStatus } from './change-status.ts';
import { applyAnswered, applyLapsed, applyNextTurn, applyPaused, lapseOpenApproval } from './fold-pauses.ts';
import { requireLegal } from './illegal-event.ts';
import type { TaskEvent } from './task-event.ts';
import { isFinished, type Run, type StatusChange, type TaskState } from './task-state.ts';

const maxProgressKept = 200;

function accept(event: TaskEvent): TaskState {
  if (event.type !== 'accepted') throw new Error(`A log must begin with "accepted", not "${event.type}"`);
  const current: StatusChange = { status: 'submitted', at: event.message.at };
  return {
    request: event.request,
    current,
    changes: [current],
    messages: [event.message],
    decisions: [],
    run: { turn: 0, input: event.message.parts, phase: 'queued', text: '' },
    earlierText: '',
    earlierTurns: [],
    waitingInputs: [],
    artifacts: [],
    progress: [],
    usage: { inputTokens: 0, outputTokens: 0 },
    pushes: [],
  };
}

function withRun(state: TaskState, run: Partial<Run>): TaskState {
  return { ...state, run: { ...state.run, ...run } };
}

/** Events that stay legal after the task has ended. Returns nothing for any other. */
function applyBookkeeping(state: TaskState, event: TaskEvent): TaskState | undefined {
  switch (event.type) {
    case 'claimed':
      return { ...state, owner: event.owner };
    case 'released':
      return { ...state, owner: undefined };
    case 'checkpoint':
      return withRun(state, { checkpoint: { value: event.checkpoint, text: state.run.text } });
    case 'stop-tried': {
      requireLegal(state.dueStop, state, event);
      const { retryAt } = event;
      return {
        ...state,
        dueStop: retryAt === undefined ? undefined : { failures: state.dueStop.failures + 1, retryAt },
      };
    }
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
    case 'artifact': {
      const index = state.artifacts.findIndex(({ id }) => id === event.artifact.id);
      return {
        ...state,
        artifacts: index < 0 ? [...state.artifacts, event.artifact] : state.artifacts.with(index, event.artifact),
      };
    }
    case 'progress':
      return {
        ...state,
        progress: [...state.progress.slice(1 - maxProgressKept), { ...event.progress, at: event.at }],
      };
    case 'usage': {
      const inputTokens = state.usage.inputTokens + event.usage.inputTokens;
      return { ...state, usage: { inputTokens, outputTokens: state.usage.outputTokens + event.usage.outputTokens } };
    }
    case 'started':
      requireLegal(run.phase === 'queued' && !current.pause, state, event);
      return withRun(state, { phase: 'started' });
    case 'requeued':
      requireLegal(run.phase === 'started' && !current.pause, state, event);
      return withRun(state, { phase: 'queued' });
    case 'began':
      requireLegal(current.status === 'submitted' && run.phase === 'started', state, event);
      return changeStatus(state, { status: 'working', at: event.at });
    case 'paused':
      return applyPaused(state, event);
    case 'parked':
      requireLegal(run.phase === 'started' && (current.pause || state.dueReply), state, event);
      return withRun(state, { phase: 'parked' });
    case 'answered':
      return applyAnswered(state, event);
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
        waitingInputs: [...state.waitingInputs, event.message.parts],
      };
    case 'next-turn':
      return applyNextTurn(state, event);
    case 'finished': {
      const { status, reason, by, at } = event;
      requireLegal(status !== 'completed' || current.status === 'working', state, event);
      const finished = changeStatus(lapseOpenApproval(state, at), { status, reason, by, at });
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
  return next;
}

export function fold<State extends TaskState | undefined>(
  state: State,
  events: readonly TaskEvent[],
): State | TaskState {
  return events.reduce<State | TaskState>(applyEvent, state);
}
