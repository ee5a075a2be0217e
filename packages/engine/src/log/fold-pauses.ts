import type { Json, Part, Reply } from '@a2a-gateway/handler';
import { changeStatus } from './change-status.ts';
import { requireLegal } from './illegal-event.ts';
import type { DueReply, TaskEvent, TaskMessage, TaskPause } from './task-event.ts';
import { type Decision, exchangeOf, type Run, type TaskState } from './task-state.ts';

type EventOf<Type> = Extract<TaskEvent, { type: Type }>;

function record(state: TaskState, decision: Omit<Decision, 'approvalId' | 'action'>): TaskState {
  const { pause } = state.current;
  if (pause?.kind !== 'approval') return state;
  return { ...state, decisions: [...state.decisions, { approvalId: pause.id, action: pause.action, ...decision }] };
}

/** An approval that is still open when the task moves on can no longer be answered. */
export function lapseOpenApproval(state: TaskState, at: number, end?: EventOf<'finished'>): TaskState {
  if (end?.by === undefined) return record(state, { outcome: 'lapsed', at });
  const reason = end.reason ?? `The task was ${end.status}.`;
  return record(state, { outcome: 'lapsed', withdrawn: true, by: end.by, reason, at });
}

function oweReply(state: TaskState, due: DueReply): TaskState {
  return { ...state, lastReply: due.reply, dueReply: due };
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
  return atPause(paused, event.state, isGate || keepOpen);
}

function atPause(state: TaskState, pauseState: Json | undefined, keepsRun: boolean): TaskState {
  const checkpoint = state.run.checkpoint && { ...state.run.checkpoint, text: state.run.text, usage: state.usage };
  const run: Run = keepsRun ? state.run : { ...state.run, phase: 'parked', checkpoint };
  // The backend has moved on, so a reply to its last pause would now land on another action.
  return { ...state, dueReply: undefined, held: undefined, pauseState, run };
}

/** The task never shows as paused, so no caller's stream ends. */
export function applySettled(state: TaskState, event: EventOf<'settled'>): TaskState {
  const { pause, keepOpen, approved, rule, reason, at } = event;
  requireLegal(
    pause.kind === 'approval' && pause.handlerId !== undefined && state.run.phase === 'started',
    state,
    event,
  );
  const working =
    state.current.status === 'working' ? state : changeStatus(lapseOpenApproval(state, at), { status: 'working', at });
  const decision: Decision = {
    approvalId: pause.id,
    action: pause.action,
    outcome: approved ? 'approved' : 'denied',
    rule,
    reason,
    at,
  };
  const decided = { ...atPause(working, event.state, keepOpen), decisions: [...working.decisions, decision] };
  const reply: Reply = { kind: 'approval', pauseId: pause.handlerId, approved, reason };
  return oweReply(decided, { reply, pause, expiresAt: pause.expiresAt });
}

/** A vote is a status change, so that everyone who follows the task sees the count move. */
export function applyVoted(state: TaskState, event: EventOf<'voted'>): TaskState {
  const { message, people } = event;
  const { sender: by, at } = message;
  const { pause } = state.current;
  requireLegal(pause?.kind === 'approval', state, event);
  const approvedBy = [...(pause.approvedBy ?? []), by];
  return {
    ...changeStatus(state, { status: 'input-required', pause: { ...pause, approvedBy }, at }),
    messages: [...state.messages, message],
    votes: [...state.votes, { approvalId: pause.id, by, people, at }],
  };
}

export function applyAnswerHeld(state: TaskState, event: EventOf<'answer-held'>): TaskState {
  const { message, gate } = event;
  const question = state.current.pause;
  requireLegal(question?.kind === 'question', state, event);
  const gated = changeStatus(state, { status: 'input-required', pause: gate, at: message.at });
  return { ...gated, messages: [...state.messages, message], held: { message, question } };
}

function answerQuestion(state: TaskState, question: TaskPause, message: TaskMessage, at: number): TaskState {
  const reply: Reply = {
    kind: 'question',
    pauseId: String(question.handlerId),
    parts: message.parts,
    by: message.sender,
  };
  return oweReply(changeStatus({ ...state, held: undefined }, { status: 'working', at }), { reply, message });
}

/** A held answer that is not approved leaves the agent's question open. */
function askAgain(state: TaskState, question: TaskPause, at: number): TaskState {
  return changeStatus({ ...state, held: undefined }, { status: 'input-required', pause: question, at });
}

export function applyAnswered(state: TaskState, event: EventOf<'answered'>): TaskState {
  const { current, held } = state;
  const { pause } = current;
  const { message, approved, reason } = event;
  requireLegal(pause && (pause.kind === 'approval') === (approved !== undefined), state, event);
  const { sender: by, at } = message;
  const voters = approved && pause.kind === 'approval' && pause.approvedBy && { approvedBy: [...pause.approvedBy, by] };
  const decided = record(state, { outcome: approved ? 'approved' : 'denied', by, reason, at, ...voters });
  const answered = { ...decided, messages: [...state.messages, message] };
  if (pause.kind === 'question') return answerQuestion(answered, pause, message, at);
  if (held)
    return approved ? answerQuestion(answered, held.question, held.message, at) : askAgain(answered, held.question, at);
  const pauseId = pause.handlerId;
  if (pauseId === undefined) {
    return changeStatus(
      answered,
      approved ? { status: 'working', at } : { status: 'rejected', at, by, reason: denial(reason) },
    );
  }
  const reply: Reply = { kind: 'approval', pauseId, approved: approved === true, reason, by };
  return oweReply(changeStatus(answered, { status: 'working', at }), { reply, expiresAt: pause.expiresAt });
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
  if (state.held) {
    if (event.deny) return askAgain(lapsed, state.held.question, at);
    return changeStatus({ ...lapsed, held: undefined }, { status: 'working', at });
  }
  if (pause.handlerId === undefined) {
    return changeStatus(lapsed, { status: 'rejected', at, reason: 'Nobody approved the request in time.' });
  }
  const working = changeStatus(lapsed, { status: 'working', at });
  const reply: Reply = { kind: 'approval', pauseId: pause.handlerId, approved: false, lapsed: true };
  return event.deny ? oweReply(working, { reply }) : working;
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
  const origin = state.dueReply ? (state.dueReply.message ?? state.run.origin) : state.waitingMessages[0];
  requireLegal(origin && !state.current.pause && state.run.phase !== 'queued', state, event);
  const asked =
    reply &&
    (state.dueReply?.pause ?? state.changes.findLast((change) => change.pause?.handlerId !== undefined)?.pause);
  const [input, pauseState] = reply ? [partsOf(reply), state.pauseState] : [origin.parts];
  return {
    ...state,
    run: {
      turn: state.run.turn + 1,
      input,
      origin,
      pauseState,
      phase: 'queued',
      text: '',
      earlierBackend: state.run.backend,
    },
    earlierText: state.earlierText + state.run.text,
    earlierTurns: exchangeOf(state, promptOf(asked)),
    waitingMessages: reply ? state.waitingMessages : state.waitingMessages.slice(1),
    lastReply: reply,
    dueReply: undefined,
  };
}
