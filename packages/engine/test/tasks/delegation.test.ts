import { HandlerError } from '@a2a-gateway/handler';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openTestStore } from '../../../a2a-daemon/test/support/stores.ts';
import type { Store } from '../../src/store/index.ts';
import { createBackend, newTenant, severable, startEngine } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const agents = [...'abcdefghij'].map((id) => ({ id }));

function setUp(on = store, overrides = {}, options = {}) {
  const backend = createBackend(overrides);
  const as = newTenant();
  const engine = startEngine(on, backend, { agents, ...options });
  const runOf = (id: string, { partition } = as()) =>
    backend.runs.findLast(({ turn }) => turn.taskId === id && turn.partition === partition);
  /** Starts a task, and gives what its handler would pass on. */
  async function start(
    agentId: string,
    parent?: { chain?: string },
    access = as(parent ? 'robot' : 'alice'),
    more = {},
  ) {
    const { id } = await engine.tasks(access).send({ agentId, text: 'Go', delegation: parent?.chain, ...more });
    await expect.poll(() => runOf(id, access), { interval: 5 }).toBeDefined();
    const run = runOf(id, access)!;
    return { id, run, chain: run.turn.delegation };
  }
  return { backend, as, engine, start, tasks: engine.tasks(as('olga', 'operator')) };
}

test('a task shows its parent, depth, first caller and children, and none of them opens a task to anyone', async () => {
  const { as, engine, start, tasks } = setUp();
  const root = await start('a');
  const [child, sibling] = [await start('b', root), await start('b', root)];
  const grandchild = await start('c', child);

  const children = [child, sibling].map(({ id }) => ({ taskId: id, local: true }));
  expect(await tasks.get(root.id)).toMatchObject({ parent: undefined, children });
  const parent = { taskId: child.id, agentId: 'b', local: true, depth: 2, firstCaller: 'alice' };
  expect(await tasks.get(grandchild.id)).toMatchObject({ caller: 'robot', parent, children: undefined });
  expect(grandchild.run.turn.caller?.subject).toBe('robot');
  await expect(engine.tasks(as('alice')).get(child.id)).rejects.toMatchObject({ code: 'task-not-found' });
  await expect(engine.tasks(as('robot')).cancel(root.id)).rejects.toMatchObject({ code: 'task-not-found' });

  grandchild.run.push('end');
  await tasks.wait(grandchild.id);
  expect((await tasks.list({ agentId: 'c' })).tasks).toMatchObject([{ parent }]);
});

test('a loop is refused, also through another partition, and a namesake in that partition is no loop', async () => {
  const { backend, start, engine } = setUp();
  const other = newTenant()();
  const root = await start('a', undefined, undefined, { newTaskId: 'one' });
  const namesake = await start('a', root, other, { newTaskId: 'one' });
  const abroad = await start('b', root, other);
  expect((await engine.tasks(other).get(abroad.id)).parent).toMatchObject({ taskId: 'one', local: false });
  expect((await engine.tasks(other).get(namesake.id)).children).toBeUndefined();

  const refusal = (loop: string) => ({ code: 'message-refused', message: expect.stringContaining(`a loop: ${loop}.`) });
  await expect(start('a', root)).rejects.toMatchObject(refusal('a → a'));
  await expect(start('a', abroad)).rejects.toMatchObject(refusal('a → b → a'));
  expect(backend.runs).toHaveLength(3);
});

test('eight hops are taken, a ninth is refused, and a cancel of the first task ends them all', async () => {
  const { start, tasks } = setUp();
  const chain = [await start('a')];
  for (const agentId of 'bcdefghi') chain.push(await start(agentId, chain.at(-1)));
  expect((await tasks.get(chain[8].id)).parent?.depth).toBe(8);
  await expect(start('j', chain[8])).rejects.toThrow('more than 8 times');

  await tasks.cancel(chain[0].id);
  await expect.poll(() => chain.map(({ run }) => run.cancels)).toEqual(chain.map(() => 1));
  expect(await tasks.get(chain[8].id)).toMatchObject({
    status: 'canceled',
    reason: 'The task that delegated this one ended as canceled.',
  });
  await expect(start('j', chain[0])).rejects.toThrow('has ended as canceled');
  expect((await tasks.list()).total).toBe(9);
});

test.for(['failed', 'canceled', 'rejected'] as const)(
  'a run that ends as %s takes its children with it',
  async (code) => {
    const { start, tasks } = setUp();
    const root = await start('a');
    const child = await start('b', root);
    root.run.push(new HandlerError('No.', { code }));
    expect(await tasks.wait(child.id)).toMatchObject({ status: 'canceled', reason: expect.stringContaining(code) });
    expect((await tasks.get(root.id)).status).toBe(code);
  },
);

test('a completed task leaves its children running, and a cancel goes neither up nor into another partition', async () => {
  const { start, tasks, engine } = setUp();
  const other = newTenant()();
  const root = await start('a');
  const [early, canceled] = [await start('b', root), await start('b', root)];
  const abroad = await start('c', canceled, other);
  await tasks.cancel(canceled.id);
  await expect.poll(() => canceled.run.cancels).toBe(1);
  root.run.push('end');
  expect((await tasks.wait(root.id)).status).toBe('completed');
  const late = await start('b', root);

  const open = await Promise.all([tasks.get(early.id), tasks.get(late.id), engine.tasks(other).get(abroad.id)]);
  expect(open.map(({ status }) => status)).toEqual(['working', 'working', 'working']);
  expect((await tasks.get(root.id)).children).toHaveLength(3);
});

test('children are canceled although the backend of their parent cannot be told', async () => {
  const { start, tasks } = setUp(
    store,
    { cancel: () => Promise.reject(new HandlerError('Down.')) },
    { timing: { retryMs: 60_000 } },
  );
  const root = await start('a');
  const child = await start('b', root);
  await tasks.cancel(root.id);
  expect((await tasks.wait(child.id)).status).toBe('canceled');
});

test('a child that is stored while its parent is being canceled does not outlive it', async () => {
  let beforeStoring = async () => {};
  const append: Store['log']['append'] = async (commit) => {
    if (commit.seq === 1) await beforeStoring();
    return store.log.append(commit);
  };
  const { start, tasks } = setUp({ ...store, log: { ...store.log, append } });
  const root = await start('a');
  beforeStoring = async () => {
    await tasks.cancel(root.id);
    await expect.poll(() => root.run.cancels).toBe(1);
  };
  const { id } = await tasks.send({ agentId: 'b', text: 'Go', delegation: root.chain });
  expect((await tasks.get(id)).status).toBe('canceled');
});

test('a cancel reaches the children after the replica that ran them all has died', async () => {
  const link = severable({ ...store, exclusive: false });
  const timing = { leaseMs: 300 };
  const { start, as, backend } = setUp(link.store, {}, { timing });
  const root = await start('a');
  const child = await start('b', root);
  const tasks = startEngine({ ...store, exclusive: false }, backend, { agents, timing }).tasks(as('olga', 'operator'));
  await expect.poll(() => tasks.get(child.id)).toMatchObject({ status: 'working' });
  link.cut();
  await tasks.cancel(root.id);
  expect((await tasks.wait(child.id)).status).toBe('canceled');
});

test('a retry is one child, and still finds its task once the parent is canceled', async () => {
  const { start, tasks } = setUp();
  const root = await start('a');
  const send = () => tasks.send({ agentId: 'b', text: 'Go', messageId: 'm', delegation: root.chain });
  const [{ id }] = await Promise.all([send(), send()]);
  await tasks.cancel(root.id);
  expect(await send()).toMatchObject({ id, status: 'canceled' });
  expect((await tasks.get(root.id)).children).toEqual([{ taskId: id, local: true }]);
});

test("knowing a task's id is not enough to become its child, or to have it canceled as one", async () => {
  const { as, start, tasks } = setUp();
  const [victim, root] = [await start('a'), await start('b')];
  const guess = await start('a', { chain: `caller=boss&agent=a&task=${victim.id}&mark=0123456789abcdef` }, as('eve'));
  expect((await tasks.get(guess.id)).parent).toMatchObject({ local: false });
  expect((await tasks.get(victim.id)).children).toBeUndefined();
  await expect(start('a', root, as('eve'), { newTaskId: victim.id })).rejects.toMatchObject({ code: 'task-id-taken' });

  const child = await start('c', root, undefined, { newTaskId: 'reused' });
  child.run.push('end');
  await tasks.wait(child.id);
  await tasks.remove(child.id);
  await tasks.send({ agentId: 'c', text: 'Mine', newTaskId: 'reused' });
  await tasks.cancel(root.id);
  await expect.poll(() => root.run.cancels).toBe(1);
  for (const id of [victim.id, 'reused']) expect((await tasks.get(id)).status).not.toBe('canceled');
});

test("the runs that a handler names are children, through later turns and the log's compaction", async () => {
  const { as, start, tasks, backend, engine } = setUp(store, { childOf: ({ run }) => run });
  const root = await start('a');
  await engine.tasks(as()).send({ taskId: root.id, text: 'More' });
  root.run.checkpoint().push('end');
  await expect.poll(() => backend.runs).toHaveLength(2);
  backend.runs[1].push('end');
  await tasks.wait(root.id);

  const entries = await store.log.read({ partition: as().partition, taskId: root.id }, 0);
  expect(entries.at(-1)?.body).toContain('"compacts":true');
  const reader = startEngine(store, backend).tasks(as());
  expect((await reader.get(root.id)).children).toEqual(backend.runs.map(({ id }) => ({ taskId: id, local: false })));
});

test('a task takes 1,000 children, and no more', async () => {
  const { start, tasks } = setUp(store, { childOf: ({ from }) => `run-${from}` });
  const root = await start('a');
  for (let count = 1; count < 999; count++) root.run.checkpoint();
  root.run.askApproval('p', 'Go on');
  await tasks.wait(root.id);
  await start('b', root);
  await expect(start('b', root)).rejects.toThrow('limit of 1000 children');
});

test.for([
  'nonsense',
  'caller=alice',
  'agent=a&task=t',
  'task=t&mark=m',
  'agent=a&task=t&mark=m, agent=a&task=t&mark=m',
  `agent=a&mark=m&task=${'t'.repeat(6_000)}`,
  7,
])('damaged chain %# is refused, and starts nothing', async (chain) => {
  const { start, tasks } = setUp();
  await expect(start('a', { chain: chain as string })).rejects.toMatchObject({ code: 'invalid-request' });
  expect((await tasks.list()).total).toBe(0);
});

test('odd characters in ids and callers cross a hop as a plain header, and never reach the database as a key', async () => {
  const { as, start, tasks } = setUp();
  const root = await start('a', undefined, as('Zoë &mark=x'), { newTaskId: '注文 &task=1' });
  expect(root.chain).toMatch(/^[!-~]+$/);
  const child = await start('b', root);
  expect((await tasks.get(child.id)).parent).toMatchObject({
    taskId: root.id,
    firstCaller: 'Zoë &mark=x',
    local: true,
  });
  const odd = await start('a', { chain: 'caller=%00&agent=a&task=%00&mark=m&later=field' });
  expect((await tasks.get(odd.id)).parent).toMatchObject({ taskId: '\0', local: false });
});
