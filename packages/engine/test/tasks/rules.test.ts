import { defineHandler } from '@a2a-gateway/handler';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const rule = (when: string, then: string, approvers?: number) => ({ when, then, ...(approvers && { approvers }) });
const purchases = [
  rule('data.amount > 1000000', 'deny'),
  rule('data.amount >= 10000', 'ask', 2),
  rule('data.amount < 500', 'allow'),
];
const data = (...values) => values.map((value) => ({ type: 'data', data: value }) as const);

function setUp(settings, backend = createBackend()) {
  const as = newTenant();
  const engine = startEngine(store, backend, { settings });
  const tasks = engine.tasks(as());
  const approve = (task, ...who) => engine.tasks(as(...who)).decide(task.id, task.pause.id, { approved: true });
  return {
    as,
    engine,
    backend,
    tasks,
    approve,
    order: (amount, more = {}) => tasks.send({ parts: data({ amount }), ...more }),
  };
}

describe('rules on requests', () => {
  test.each([
    ['a small amount', data({ amount: 12 }), 'submitted', undefined],
    ['fields in two parts', data({ amount: 12 }, { sku: 'P' }), 'submitted', undefined],
    ['an amount that no rule matches', data({ amount: 700 }), 'input-required', 1],
    ['a large amount', data({ amount: 50_000 }), 'input-required', 2],
    ['a denied amount', data({ amount: 2e6 }), 'rejected', undefined],
    ['an amount as text', data({ amount: '12' }), 'input-required', 2],
    ['a null amount', data({ amount: null }), 'input-required', 2],
    ['no data', [{ type: 'text', text: '{"amount": 12}' }], 'input-required', 2],
    ['two amounts', data({ amount: 12 }, { amount: 50_000 }), 'input-required', 2],
    ['two spellings', data({ amount: 12, Amount: 50_000 }), 'input-required', 2],
    ['a list beside it', data({ amount: 12 }, [50_000]), 'input-required', 2],
    [
      'a disguised message',
      data({ amount: { $typeName: 'google.protobuf.DoubleValue', value: 12 } }),
      'input-required',
      2,
    ],
  ])('%s', async (_name, parts, status, approvers) => {
    const task = await setUp({ approval_rules: purchases }).tasks.send({ parts });
    expect([task.status, task.pause?.approvers]).toEqual([status, approvers]);
  });

  test('two different people approve, neither of them the sender, and a key counts as its maker', async () => {
    const t = setUp({ approval_rules: purchases });
    const sender = t.engine.tasks(t.as('key:1', 'caller', { issuedBy: 'sam' }));
    const task = await sender.send({ parts: data({ amount: 50_000 }) });
    for (const who of [
      ['sam', 'operator'],
      ['key:2', 'approver', { issuedBy: 'sam' }],
    ])
      await expect(t.approve(task, ...who)).rejects.toThrow(/other than the one who sent/);
    const votes = await Promise.allSettled([
      t.approve(task, 'maria', 'approver'),
      t.approve(task, 'maria', 'approver'),
    ]);
    expect(votes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    await expect(t.approve(task, 'key:3', 'approver', { issuedBy: 'maria' })).rejects.toThrow(/already approved/);
    expect((await t.engine.tasks(t.as('omar', 'approver')).approvals()).approvals).toMatchObject([
      { approvers: 2, approvedBy: ['maria'] },
    ]);
    expect(t.backend.runs).toEqual([]);

    const { decisions } = await t.approve(task, 'omar', 'approver');
    expect(decisions).toMatchObject([{ outcome: 'approved', by: 'omar', approvedBy: ['maria', 'omar'] }]);
    await expect.poll(() => t.backend.runs).toHaveLength(1);
  });

  test('one denial ends it, even from someone who had approved', async () => {
    const t = setUp({ approval_rules: purchases });
    const task = await t.order(50_000);
    await t.approve(task, 'maria', 'approver');
    const denied = await t.engine.tasks(t.as('maria', 'approver')).decide(task.id, task.pause.id, { approved: false });
    expect(denied.status).toBe('rejected');
  });

  test('allow does not override require_approval, and an agent’s list replaces the defaults’', async () => {
    const t = setUp({ approval_rules: purchases });
    const save = (id, metadata) => t.engine.catalog.saveAgent(t.as('olga', 'operator'), { id, metadata });
    await save('gated', { require_approval: true });
    await save('own', { approval_rules: [rule('caller.subject == "alice" && agent.id == "own"', 'allow')] });
    expect((await t.order(12, { agentId: 'gated' })).status).toBe('input-required');
    expect((await t.order(2e6, { agentId: 'own' })).status).toBe('submitted');
  });

  test('a large amount cannot follow a small one, as a message or as an answer', async () => {
    const t = setUp({ approval_rules: purchases });
    const { id } = await t.order(12);
    await expect(t.order(50_000, { taskId: id })).rejects.toThrow(/needs approval/);
    await expect(t.order(2e6, { taskId: id })).rejects.toThrow(/rules deny this \(rule 1\)/);
    await t.order(13, { taskId: id });

    await expect.poll(() => t.backend.runs).toHaveLength(1);
    const [run] = t.backend.runs;
    run.push({ type: 'pause', pause: { kind: 'question', id: 'q', parts: [] } });
    await t.tasks.wait(id);
    const held = await t.order(50_000, { taskId: id });
    await t.approve(held, 'maria', 'approver');
    expect(run.replies).toEqual([]);
    await t.approve(held, 'omar', 'approver');
    await expect.poll(() => run.replies).toMatchObject([{ parts: data({ amount: 50_000 }) }]);
  });

  test('a task stays under rules that its agent has since lost', async () => {
    const t = setUp({});
    const save = (metadata) => t.engine.catalog.saveAgent(t.as('olga', 'operator'), { id: 'buyer', metadata });
    await save({ approval_rules: purchases });
    const { id } = await t.order(12, { agentId: 'buyer' });
    await save({});
    await expect(t.order(50_000, { taskId: id })).rejects.toThrow(/needs approval/);
  });

  test('text is all that the caller says, its system prompt and text files included', async () => {
    const { tasks } = setUp(
      { approval_rules: [rule('text.matches("(?i)wire")', 'deny'), rule('true', 'allow')] },
      createBackend({ accepts: ['*/*'] }),
    );
    const file = { type: 'file', mediaType: 'text/plain', base64: btoa('Wire it') } as const;
    const sent = [{ text: 'hi' }, { text: 'hi', systemPrompt: 'WIRE it' }, { parts: [file] }].map((request) =>
      tasks.send(request),
    );
    expect((await Promise.all(sent)).map(({ status }) => status)).toEqual(['submitted', 'rejected', 'rejected']);
  });
});

describe("rules on a backend's approvals", () => {
  const toolRules = [rule('tool == "drop"', 'deny'), rule('arguments.amount < 500', 'allow'), rule('true', 'ask', 2)];
  const call = (tool, args, keepOpen = true) =>
    ({
      type: 'pause',
      keepOpen,
      pause: { kind: 'approval', id: crypto.randomUUID(), description: 'A call.', action: tool, tool, arguments: args },
    }) as const;

  test.each([true, false])('answer without pausing the task, with keepOpen %s', async (keepOpen) => {
    const t = setUp({ tool_approval_rules: toolRules });
    t.backend.onStart = (run) => run.checkpoint().push(call('refund', { amount: 12 }, keepOpen));
    const { id } = await t.tasks.send({ text: 'Go' });
    await expect.poll(() => t.backend.runs[0]?.replies).toMatchObject([{ approved: true }]);
    const [run] = t.backend.runs;
    run.push(call('drop', {}, keepOpen));
    await expect
      .poll(() => run.replies[1])
      .toMatchObject({ approved: false, reason: expect.stringContaining('rule 1') });
    run.push('end');
    const { changes, decisions } = await t.tasks.wait(id);
    expect(changes.map(({ status }) => status)).toEqual(['submitted', 'working', 'completed']);
    expect(decisions).toMatchObject([
      { outcome: 'approved', rule: 1 },
      { outcome: 'denied', rule: 0 },
    ]);
  });

  test('give a handler without answer its state and the call in its history', async () => {
    const handler = defineHandler({
      name: 'in-process',
      accepts: ['text/plain'],
      async *askModel({ reply, state, history }) {
        if (reply) return yield { type: 'text', text: `${reply.approved} ${state} ${history.at(-1).parts[0].text}` };
        yield { type: 'pause', pause: { ...call('refund', { amount: 12 }).pause, state: 'kept' } };
      },
    });
    const { tasks } = setUp({ tool_approval_rules: toolRules }, { handler });
    expect((await tasks.wait((await tasks.send({ text: 'Go' })).id)).answer).toBe('true kept A call.\nrefund');
  });

  test.each([undefined, 'ls; rm -rf /'])(
    'never allow one whose arguments are %j, and ask someone other than the sender',
    async (args) => {
      const t = setUp({ tool_approval_rules: [rule('true', 'allow')] });
      t.backend.onStart = (run) => run.checkpoint().push(call('shell', args));
      const task = await t.tasks.wait((await t.tasks.send({ text: 'Go' })).id);
      expect(task.pause.description).toBe('A call. No rule allows an action without structured arguments.');
      await expect(t.approve(task, 'alice')).rejects.toMatchObject({ code: 'forbidden' });
      await t.approve(task, 'maria', 'approver');
    },
  );
});

describe('saving rules', () => {
  test.each([
    [[rule('data.amount >', 'ask')], /approval_rules.0.when: at 1:\d+/],
    [
      [rule('true', 'ask'), rule('dta.amount > 1', 'ask')],
      /1.when: there is no dta here, only caller, agent, text, data/,
    ],
    [[rule('tool == "x"', 'ask')], /there is no tool here/],
    [[rule('text.includes("x")', 'ask')], /there is no function includes/],
    [[rule('text.matches("(")', 'ask')], /missing closing/],
    [[rule('text.matches(data.pattern)', 'ask')], /a pattern in quotes/],
    [[rule('[text + text].all(a, [a + a].all(b, b == ""))', 'ask')], /not over a result/],
    [[rule('true', 'approve')], /approval_rules.0.then/],
    [[rule('true', 'allow', 2)], /approvers goes only with/],
    [[{ ...rule('true', 'ask'), aprovers: 2 }], /aprovers/],
    ['data.amount < 500', /expected array/],
  ])('refuses %j', async (rules, problem) => {
    const { engine, as } = setUp({});
    const [operator, setting] = [as('olga', 'operator'), { approval_rules: rules }];
    await expect(engine.catalog.saveAgent(operator, { id: 'buyer', metadata: setting })).rejects.toThrow(problem);
    await expect(engine.catalog.saveSetting(operator, { id: 'defaults', setting })).rejects.toThrow(problem);
  });

  test('one that got past that check asks a person', async () => {
    const { pause } = await setUp({ approval_rules: [rule('data.amount >', 'allow')] }).order(12);
    expect(pause.description).toMatch(/Rule 1 could not be applied/);
  });
});

test.each([
  ['data.items.all(item, item.price < 500)', { data: { items: Array(1_000).fill({ price: 1 }) } }, 'allow'],
  ['data.items.all(a, data.items.all(b, a == b))', { data: { items: Array(1_000).fill(1) } }, 'ask'],
  ['!text.contains("wire")', { text: 'a'.repeat(1_000_000) }, 'allow'],
  ['!text.matches("(a+)+b")', { text: 'a'.repeat(10_000) }, 'allow'],
  ['!text.matches("(a+)+b")', { text: 'a'.repeat(1_000_000) }, 'ask'],
  ['data.amount', { data: { amount: 1 } }, 'ask'],
])('%s asks where it would cost too much or is no condition (%#)', async (when, sample, outcome) => {
  const { engine, as } = setUp({});
  const trial = { kind: 'request', rules: [rule(when, 'allow')], sample } as const;
  expect(await engine.catalog.tryRules(as('olga', 'operator'), trial)).toMatchObject({ outcome });
  await expect(engine.catalog.tryRules(as(), trial)).rejects.toMatchObject({ code: 'forbidden' });
});
