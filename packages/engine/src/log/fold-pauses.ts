import type { Part, Reply } from '@a2a-gateway/handler';
import { changeStatus } from './change-status.ts';
import { requireLegal } from './illegal-event.ts';
import type { TaskEvent, TaskPause } from './task-event.ts';
import { type Decision, exchangeOf, type TaskState } from './task-state.ts';

type EventOf<Type> = Extract<TaskEvent, { type: Type }>;

function record(state: TaskState, decision: Omit<Decision, 'approvalId' | 'action'>): TaskState {
  const { pause } = state.current;
  if (pause?.kind !== 'approval') return state;
  return { ...state, decisions: [...state.decisions, { approvalId: pause.id, action: pause.action, ...decision }] };
}

/** An approval that is still open when the task moves on can no longer be answered. */
export function lapseOpenApproval(state: TaskState, at: number): TaskState {
  return record(state, { outcome: 'lapsed', at });
}

function oweReply(state: TaskState, pause: TaskPause, reply: Reply): TaskState {
  const expiresAt = pause.kind === 'approval' ? pause.expiresAt : undefined;
  return { ...state, lastReply: reply, dueReply: { reply, expiresAt } };
}

export function applyPaused(state: TaskState, event: EventOf<'paused'>): TaskState {
  const { pause, keepOpen, at } = event;
  const isGate = pause.handlerId === undefined;
  requireLegal(
    isGate ? state.changes.length === 1 && state.run.phase === 'queued' : state.run.phase === 'started',
    state,
    event,
  );
  const paused = changeStatus(lapseOpenApproval(state, at), { status: 'input-required', pause, at });
  const { run } = state;
  const checkpoint = run.checkpoint && { ...run.checkpoint, text: run.text };
  // The backend has moved on, so a reply to its last pause would now land on another action.
  return { ...paused, dueReply: undefined, run: isGate || keepOpen ? run : { ...run, phase: 'parked', checkpoint } };
}

export function applyAnswered(state: TaskState, event: EventOf<'answered'>): TaskState {
  const { pause } = state.current;
  const { message, approved, reason } = event;
  requireLegal(pause && (pause.kind === 'approval') === (approved !== undefined), state, event);
  const { sender: by, at } = message;
  const decided = record(state, { outcome: approved ? 'approved' : 'denied', by, reason, at });
  const answered = { ...decided, messages: [...state.messages, message] };
  const pauseId = pause.handlerId;
  if (pauseId === undefined) {
    return changeStatus(
      answered,
      approved ? { status: 'working', at } : { status: 'rejected', at, by, reason: denial(reason) },
    );
  }
  const reply: Reply =
    approved === undefined
      ? { kind: 'question', pauseId, parts: message.parts }
      : { kind: 'approval', pauseId, approved, reason };
  return oweReply(changeStatus(answered, { status: 'working', at }), pause, reply);
}

function denial(reason: string | undefined): string {
  return reason ? `The request was denied: ${reason}` : 'The request was denied.';
}

export function applyLapsed(state: TaskState, event: EventOf<'lapsed'>): TaskState {
  const { pause } = state.current;
  const { at } = event;
  if (!pause) {
    requireLegal(state.dueReply, state, event);
    return { ...state, dueReply: undefined };
  }
  const lapsed = lapseOpenApproval(state, at);
  if (pause.handlerId === undefined) {
    return changeStatus(lapsed, { status: 'rejected', at, reason: 'Nobody approved the request in time.' });
  }
  const working = changeStatus(lapsed, { status: 'working', at });
  const reply: Reply = { kind: 'approval', pauseId: pause.handlerId, approved: false, lapsed: true };
  return event.deny ? oweReply(working, pause, reply) : working;
}

function partsOf(reply: Reply): Part[] {
  return reply.kind === 'question' ? reply.parts : [{ type: 'text', text: reply.approved ? 'approve' : 'deny' }];
}

function promptOf(pause: TaskPause | undefined): Part[] {
  if (!pause) return [];
  return pause.kind === 'question' ? pause.parts : [{ type: 'text', text: `${pause.description}\n${pause.action}` }];
}

export function applyNextTurn(state: TaskState, event: EventOf<'next-turn'>): TaskState {
  const reply = state.dueReply?.reply;
  const input = reply ? partsOf(reply) : state.waitingInputs[0];
  requireLegal(input && !state.current.pause && state.run.phase !== 'queued', state, event);
  const asked = reply && state.changes.findLast((change) => change.pause)?.pause;
  return {
    ...state,
    run: { turn: state.run.turn + 1, input, phase: 'queued', text: '' },
    earlierText: state.earlierText + state.run.text,
    earlierTurns: exchangeOf(state, promptOf(asked)),
    waitingInputs: reply ? state.waitingInputs : state.waitingInputs.slice(1),
    lastReply: reply,
    dueReply: undefined,
  };
}
