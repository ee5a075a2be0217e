import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { defaultLimits } from '../../src/limits.ts';
import { compact } from '../../src/log/compact.ts';
import { never, wakeAt } from '../../src/log/due.ts';
import { applyEvent, fold } from '../../src/log/fold.ts';
import type { TaskEvent } from '../../src/log/task-event.ts';
import { answerOf, exchangeOf, isFinal, isFinished, type TaskState } from '../../src/log/task-state.ts';
import { toView } from '../../src/log/task-view.ts';
import { updatesBetween, updatesOf } from '../../src/log/updates.ts';

const ref = { partition: 'a#b', taskId: 't' };
const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\0', '\ud83d', '\ude00'), maxLength: 4 });
const at = fc.nat(1_000);
const id = fc.constantFrom('x', 'y');
const message = fc.record({ id, sender: id, parts: text.map((words) => [{ type: 'text', text: words }]), at });
const of = (type: string, fields = {}, weight = 3) => ({
  arbitrary: fc.record({ type: fc.constant(type), ...fields }),
  weight,
});
const pause = fc.oneof(
  fc.record({
    kind: fc.constant('approval'),
    id: fc.uuid(),
    handlerId: fc.option(id, { nil: undefined }),
    description: text,
    action: text,
    expiresAt: at,
  }),
  fc.record({ kind: fc.constant('question'), id: fc.uuid(), handlerId: id, parts: fc.constant([]) }),
);
const anyEvent = fc.oneof(
  of('text', { text }, 8),
  of('replace-text', { text }),
  of('checkpoint', { checkpoint: at }),
  of('artifact', { artifact: fc.record({ id, name: text, parts: fc.constant([]) }) }),
  of('usage', { usage: fc.record({ inputTokens: at, outputTokens: at }) }),
  of('began', { at }),
  of('claimed', { owner: id }),
  of('paused', { pause, keepOpen: fc.boolean(), at }),
  of('answered', { message, approved: fc.option(fc.boolean(), { nil: undefined, freq: 3 }) }, 6),
  of('lapsed', { deny: fc.boolean(), at }, 1),
  of('follow-up', { message }, 1),
  of(
    'finished',
    { status: fc.constantFrom('completed', 'failed', 'canceled', 'rejected'), stopRun: fc.boolean(), at },
    1,
  ),
  of('stop-tried', { retryAt: fc.option(at, { nil: undefined }) }),
  ...['released', 'requeued', 'parked'].map((type) => of(type, {}, 1)),
  ...['started', 'delivering', 'next-turn'].map((type) => of(type, {}, 6)),
) as fc.Arbitrary<TaskEvent>;

const request = {
  agentId: 'a',
  handler: 'h',
  contextId: 'c',
  continues: false,
  caller: 'x',
  fingerprint: '',
  mode: 'task',
  gated: false,
  separateApprover: false,
} as const;
const accepted = applyEvent(undefined, {
  type: 'accepted',
  request,
  message: { id: 'm', sender: 'x', parts: [], at: 0 },
});

/** Random events, less those that the fold refuses, with the state after each. */
const history = fc.array(anyEvent, { maxLength: 120, size: 'max' }).map((candidates) => {
  const events: TaskEvent[] = [];
  const states: TaskState[] = [accepted];
  for (const event of candidates) {
    try {
      states.push(applyEvent(states.at(-1), event));
      events.push(event);
    } catch (error) {
      if (!String(error).includes('Illegal event')) throw error;
    }
  }
  return { events, states, last: states.at(-1)! };
});

type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never;
const forAll = (check: (history: History) => void) =>
  fc.assert(fc.property(history, check), { seed: 20_261_225, numRuns: 300 });

const ends = ['failed', 'canceled', 'rejected'];
const mayFollow: Record<string, string[]> = {
  submitted: ['working', 'input-required', ...ends],
  working: ['input-required', 'completed', ...ends],
  'input-required': ['working', 'input-required', ...ends],
};

test('statuses follow the state machine, in time order, and nothing visible changes after the one final state', () => {
  const reached = new Set();
  forAll(({ states, last }) => {
    for (const [index, change] of last.changes.entries()) {
      const before = last.changes[index - 1];
      reached.add(change.status);
      if (before)
        expect([mayFollow[before.status]?.includes(change.status), before.at <= change.at]).toEqual([true, true]);
    }
    expect(last.changes.filter(({ status }) => isFinal(status))).toHaveLength(isFinished(last) ? 1 : 0);
    expect(toView(ref, last)).toEqual(toView(ref, states.find(isFinished) ?? last));
  });
  expect(reached.size).toBe(7);
});

test('each approval gets one decision, and only the latest, if approved, is ever owed to the backend as approved', () => {
  forAll(({ states, last }) => {
    const asked = last.changes.flatMap(({ pause }) =>
      pause?.kind === 'approval' && pause !== last.current.pause ? [pause.id] : [],
    );
    expect(last.decisions.map(({ approvalId }) => approvalId)).toEqual(asked);
    for (const { dueReply, decisions, changes } of states) {
      if (dueReply?.reply.kind !== 'approval' || !dueReply.reply.approved) continue;
      expect(decisions.at(-1)).toMatchObject({
        outcome: 'approved',
        approvalId: changes.findLast(({ pause }) => pause)!.pause!.id,
      });
    }
  });
});

test('an open task always has work due, unless it waits for the answer to a question', () => {
  forAll(({ states }) => {
    for (const state of states.filter(
      (candidate) => !isFinished(candidate) && candidate.current.pause?.kind !== 'question',
    )) {
      expect(wakeAt(state, defaultLimits)).toBeLessThan(never);
    }
  });
});

test('the fold changes no earlier state, and gives the same result from stored JSON', () => {
  forAll(({ events, states, last }) => {
    const middle = events.length >> 1;
    expect(fold(accepted, JSON.parse(JSON.stringify(events)))).toEqual(last);
    expect(fold(accepted, events.slice(0, middle))).toEqual(states[middle]);
  });
});

test('any snapshot plus the later updates is the answer, with or without compaction', () => {
  const play = (answer: string, update) =>
    update.type === 'text' ? answer + update.text : update.type === 'replace' ? update.answer : answer;
  forAll(({ events, states, last }) => {
    const updates = events.map((event, index) => updatesOf(ref, event, states[index]!, states[index + 1]!));
    for (const [index, snapshot] of states.entries()) {
      expect(updates.slice(index).flat().reduce(play, answerOf(snapshot))).toBe(answerOf(last));
      expect(updatesBetween(ref, snapshot, last).reduce(play, answerOf(snapshot))).toBe(answerOf(last));
    }
  });
});

test('compaction keeps everything that can still be read or is still owed', () => {
  forAll(({ events, last }) => {
    if (!events.some(({ type }) => type === 'finished')) return;
    const restated = fold(accepted, compact(accepted, events));
    const kept = (state: TaskState) => [
      toView(ref, state),
      exchangeOf(state),
      state.dueStop,
      state.owner,
      state.run.checkpoint?.value,
    ];
    expect(kept(restated)).toEqual(kept(last));
  });
});
