import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { Store } from '../../../a2a-daemon/src/index.ts';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { EngineOptions, SendRequest } from '../../src/index.ts';
import { createBackend, newTenant, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

/** A conversation in which the prompt "go" asks for approval, and any other is answered at once. */
function converse(options: Partial<EngineOptions> = {}) {
  const backend = createBackend();
  backend.onStart = (run) =>
    run.turn.parts[0]?.text === 'go' ? run.checkpoint().askApproval('first', 'rm a') : run.push('Heard.', 'end');
  const as = newTenant();
  const engine = startEngine(store, backend, { agents: [{ id: 'other' }], ...options });
  const tasks = engine.tasks(as());
  const say = (text: string, more: SendRequest = {}, access = as()) =>
    engine.tasks(access).send({ text, contextId: 'c', ...more });
  return {
    ...{ backend, as, tasks, say },
    pause: async () => tasks.wait((await say('go')).id),
    async finish(id: string) {
      await expect.poll(() => backend.runs.at(-1)?.replies).toHaveLength(1);
      backend.runs.at(-1)?.push('end');
      await tasks.wait(id);
    },
    outcomes: async (id: string) => (await tasks.get(id)).decisions.map(({ outcome }) => outcome),
  };
}

describe('which parts answer', () => {
  const approval = { approval: { approved: true } };
  /** Each is a text or data, and its `is_user_input`. */
  const message = (...given: [string | object, boolean?][]) => ({
    parts: given.map(([value]) =>
      typeof value === 'string' ? { type: 'text', text: value } : { type: 'data', data: value },
    ),
    partExtras: given.map(([, mark]) => ({ metadata: mark === undefined ? undefined : { is_user_input: mark } })),
  });

  test.each([
    ['approved', message(['Approve.'])],
    ['denied', message(['DENY!'])],
    ['approved', message(['approve', true], ['For context:'], ['[root] called a tool'])],
    ['denied', message(['approve'], [approval], ['deny', true])],
    ['approved', message(['deny'], [approval, true])],
    ['approved', message(['Approve.', true], ['For context:', true], ['[root] called a tool', true])],
    ['approved', message(['And the weather?', true], ['For context:'], ['[sky] said: rain'], ['approve', true])],
    [undefined, message(['approve', true], ['For context:'], ['[shop] said: done'], ['What is this one?', true])],
    [undefined, message(['What is it?', true], ['For context:', true], [approval, true])],
    [undefined, message(['approve?'])],
    [undefined, message(['Approve. But keep the logs'])],
    [undefined, message(['approve'], ['some more'])],
    [undefined, message(['What does it do?', true], ['approve'], [approval])],
    [undefined, message(['approve', true], ['only the first', true])],
    [undefined, message(['approve', false])],
    [undefined, message(['For context:'], [approval])],
    [undefined, message(['For context: below is a transcript of what another agent did'], [approval])],
  ])('%s for message %#', async (outcome, content) => {
    const { tasks, pause, outcomes } = converse();
    const { id } = await pause();
    (await tasks.stream({ taskId: id, ...content })).close();
    expect(await outcomes(id)).toEqual(outcome ? [outcome] : []);
  });
});

describe('an answer with only the contextId', () => {
  test.each([
    ['Approve.', 'approved'],
    ['deny', 'denied'],
  ])('%s goes to the approval that waits, past later tasks, and starts no run', async (text, outcome) => {
    const { tasks, say, pause, backend } = converse();
    const { id } = await pause();
    await tasks.wait((await say('Meanwhile')).id);
    expect(await say(text)).toMatchObject({ id, decisions: [{ outcome }] });
    expect(backend.runs).toHaveLength(2);
  });

  test('yes, no, and an answer from another caller, context or agent start tasks', async () => {
    const { say, pause, outcomes, as } = converse();
    const { id } = await pause();
    const started = [
      ...[await say('yes'), await say('no'), await say('approve', {}, as('bob', 'operator'))],
      ...[await say('approve', { contextId: 'd' }), await say('approve', { agentId: 'other' })],
    ];
    expect(started.map(({ messages }) => messages.length)).toEqual([1, 1, 1, 1, 1]);
    expect(started.map((task) => task.id)).not.toContain(id);
    expect(await outcomes(id)).toEqual([]);
  });

  test('needs the id once the context has had another approval, and a retry decides nothing more', async () => {
    const { say, pause, finish, outcomes, backend } = converse();
    const first = await pause();
    await say('approve', { messageId: 'm' });
    await finish(first.id);
    expect(await say('approve', { messageId: 'm' })).toMatchObject({ id: first.id, status: 'completed' });

    const second = await pause();
    expect((await say('approve', { messageId: 'm' })).id).toBe(first.id);
    for (const text of ['approve', 'deny']) await expect(say(text)).rejects.toThrow(`"approve ${second.pause?.id}"`);
    await expect(say(`approve ${first.pause?.id}`)).rejects.toMatchObject({ code: 'task-finished' });
    await expect(say('approve z9z9z9')).rejects.toThrow('no approval with that id');
    expect(await outcomes(second.id)).toEqual([]);
    await say(`approve ${second.pause?.id}`);
    expect([await outcomes(second.id), backend.runs.length]).toEqual([['approved'], 2]);
  });

  test("needs no context with the id of the caller's own approval, and is a request with any other", async () => {
    const { say, pause, outcomes, as } = converse();
    const { id, pause: waiting } = await pause();
    const alone = { contextId: undefined };
    const approve = `approve ${waiting?.id}`;
    for (const other of [
      await say('approve', alone),
      await say('approve po123', alone),
      await say(approve, alone, as('bob', 'operator')),
    ])
      expect(other.id).not.toBe(id);
    expect(await outcomes(id)).toEqual([]);
    expect(await say(approve, alone)).toMatchObject({ id, decisions: [{ outcome: 'approved' }] });
  });

  test('picks between two that wait only by id', async () => {
    const { say, pause, outcomes } = converse();
    const [first, second] = [await pause(), await pause()];
    await expect(say('approve')).rejects.toThrow('needs the id');
    await say(`deny ${first.pause?.id}`);
    expect([await outcomes(first.id), await outcomes(second.id)]).toEqual([['denied'], []]);
  });

  test('needs the id in a context that is too long to read', async () => {
    const { say, tasks, pause, outcomes } = converse({ limits: { taskLength: 5_000 } });
    for (let turn = 0; turn < 3; turn++) await tasks.wait((await say('x'.repeat(4_000))).id);
    const { id, pause: waiting } = await pause();
    await expect(say('approve')).rejects.toThrow('needs the id');
    await say(`approve ${waiting?.id}`);
    expect(await outcomes(id)).toEqual(['approved']);
  });

  test('keeps the rule of a separate approver', async () => {
    const { say, pause } = converse({ settings: { separate_approver: true } });
    await pause();
    await expect(say('approve')).rejects.toMatchObject({ code: 'forbidden' });
  });

  test('is a request when nothing waits, and its retry does not answer its own gate', async () => {
    const { say } = converse({ settings: { require_approval: true } });
    const { id } = await say('deny', { messageId: 'm' });
    expect(await say('deny', { messageId: 'm' })).toMatchObject({ id, status: 'input-required', decisions: [] });
  });
});
