import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Store } from '../../src/index.ts';
import { gate, type Step, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { embeddedDatabase, postgresDatabase, type TestDatabase } from '../support/stores.ts';
import { approve, execute, listen, rpc, say, type Target, waitFor } from './client.ts';

let database: TestDatabase;
let store: Store;
let g: TestGateway;
let alice: Target;

beforeAll(async () => {
  database = await (hasPostgres ? postgresDatabase() : embeddedDatabase());
  store = await database.open();
  g = await startTestGateway({ store }, { limits: { keepAliveMs: 300 } });
  alice = await as('alice');
});
afterAll(async () => {
  await g.close();
  await store.close();
  await database.close();
});

async function as(subject: string, role?: string, part = 'acme'): Promise<Target> {
  return { url: g.url, token: await g.token({ subject, role, partitions: [`a2a#${part}`] }), part };
}

function run(taskId: string, steps: Step[], target = alice) {
  return rpc(target, 'message/send', execute(g.handler.script(...steps), taskId, { stream: true }));
}

/** Fifty tasks that all start before any ends, each with its own hundred tokens. */
async function runFifty(prefix: string, feed: Awaited<ReturnType<typeof listen>>) {
  const middle = gate();
  const tasks = Array.from({ length: 50 }, (_, task) => ({
    id: `${prefix}-${task}`,
    tokens: Array.from({ length: 100 }, (_, token) => `${task}.${token} `),
  }));
  const replies = tasks.map(({ id, tokens }) => run(id, [...tokens.slice(0, 50), middle, ...tokens.slice(50)]));
  await waitFor(() => expect(tasks.filter(({ id }) => feed.tokens(id).length === 0)).toEqual([]));
  middle.release();
  for (const [index, { id, tokens }] of tasks.entries()) {
    expect((await replies[index]).result.parts).toEqual([{ text: tokens.join('') }]);
    await feed.reaches(id, 'completed');
  }
  return tasks;
}

test("sends SilvaEngine's frames, under the real task id", async () => {
  const feed = await listen(alice);
  await run('plain', ['a\n\n', 'b']);
  await feed.reaches('plain', 'completed');
  const common = { task_id: 'plain', timestamp: expect.any(String), partition_key: 'a2a#acme' };
  expect(feed.frames[0]).toEqual({ event: 'connected', client_id: expect.any(Number), timestamp: expect.any(String) });
  expect(feed.of('plain')).toEqual([
    { ...common, id: 1, type: 'task_status', state: 'working' },
    { ...common, id: 2, type: 'task_artifact', artifact: { type: 'text', text: 'a\n\n' } },
    { ...common, id: 3, type: 'task_artifact', artifact: { type: 'text', text: 'b' } },
    { ...common, id: 4, type: 'task_status', state: 'completed' },
  ]);
  await waitFor(() => expect(feed.frames.at(-1)).toMatchObject({ event: 'heartbeat', type: 'heartbeat' }));
});

test('reports a failure, and tasks that another dialect started', async () => {
  const feed = await listen(alice);
  const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: g.handler.script({ fail: 'It broke.' }) }] };
  const { id } = (await rpc(alice, 'SendMessage', { message })).result.task;
  await feed.reaches(id, 'failed');
  expect(feed.of(id).slice(-2)).toMatchObject([{ type: 'error', error: 'It broke.' }, { state: 'failed' }]);
});

test('delivers every token of fifty concurrent streams once, under its own task', async () => {
  const feed = await listen(alice);
  for (const { id, tokens } of await runFifty('many', feed)) expect(feed.tokens(id)).toEqual(tokens);
});

test.skipIf(!hasPostgres)('does so on a second replica, in larger pieces', async () => {
  const otherStore = await database.open();
  const other = await startTestGateway({ store: otherStore });
  onTestFinished(() => other.close().then(() => otherStore.close()));
  const remote = { ...alice, url: other.url };
  const feed = await listen(remote);
  for (const { id, tokens } of await runFifty('remote', feed)) expect(feed.tokens(id).join('')).toBe(tokens.join(''));
  const late = await listen(remote, '?task_id=remote-7');
  await late.ended;
  expect(late.tokens('remote-7').join('')).toBe(feed.tokens('remote-7').join(''));
});

const replace = (text: string): Step => ({ type: 'replace-text', text });
test.each<[string, Step[], string, string]>([
  ['extends it', ['ab', replace('abc'), 'd'], 'abcd', 'abcd'],
  ['differs', ['ab', replace('xyz'), '!'], 'ab', 'xyz!'],
  ['starts again and catches up', ['abc', replace('a'), 'b', 'cd', 'e'], 'abcde', 'abcde'],
  ['starts again and then differs', ['abc', replace(''), 'ab', 'xy', 'z'], 'abc', 'abxyz'],
  ['differs and comes back', ['ab', replace('xy'), replace('abc')], 'abc', 'abc'],
  ['splits an emoji elsewhere', ['\ud83d', '\ude00a', replace(''), '😀', 'ab'], '😀ab', '😀ab'],
])('only appends when a rewrite %s', async (taskId, steps, appended, final) => {
  const feed = await listen(alice);
  expect((await run(taskId, steps)).result.parts).toEqual([{ text: final }]);
  await feed.reaches(taskId, 'completed');
  expect(feed.tokens(taskId).join('')).toBe(appended);
});

test('replays one task from its first token, and ends with it', async () => {
  const held = gate();
  const early = await listen(alice);
  const reply = run('late', ['a', 'b', held, 'c']);
  await waitFor(() => expect(early.tokens('late')).toHaveLength(2));
  const late = await listen(alice, '?task_id=late');
  await run('unrelated', ['x']);
  held.release();
  await Promise.all([reply, late.ended]);
  expect(late.tokens('late')).toEqual(['ab', 'c']);
  expect(late.of('unrelated')).toEqual([]);

  const afterwards = await listen(alice, '?task_id=late');
  await afterwards.ended;
  expect(afterwards.of('late')).toMatchObject([{ artifact: { text: 'abc' } }, { state: 'completed' }]);
});

test("never shows another caller's or tenant's task, and shows an approver no text", async () => {
  const [bob, stranger] = await Promise.all([as('bob'), as('alice', 'operator', 'globex')]);
  const [bobs, strangers, operators, approvers] = await Promise.all([
    listen(bob),
    listen(stranger),
    listen(await as('olga', 'operator')),
    listen(await as('ada', 'approver')),
  ]);
  const reply = run('private', ['secret', { approval: 'rm x' }, 'more']);
  expect((await approvers.reaches('private', 'input_required')).approval.action).toBe('rm x');
  for (const target of [bob, stranger]) expect((await listen(target, '?task_id=private')).status).toBe(404);
  expect((await listen({ ...alice, part: 'globex' })).status).toBe(403);
  expect((await listen({ ...alice, token: 'none' })).status).toBe(401);
  await rpc(alice, 'message/send', approve('private'));
  await reply;

  // Frames keep their order, so a leak would come before these.
  await Promise.all([run('bobs', [], bob), run('theirs', [], stranger)]);
  await Promise.all([bobs.reaches('bobs', 'completed'), strangers.reaches('theirs', 'completed')]);
  await Promise.all([operators.reaches('private', 'completed'), approvers.reaches('private', 'completed')]);
  expect([bobs.of('private'), strangers.of('private'), approvers.tokens('private')]).toEqual([[], [], []]);
  expect(operators.tokens('private').join('')).toBe('secret[approved]more');
});

test("a POST adds an activity frame for the same subject's listeners in that partition, without secrets", async () => {
  const [olga, abroad] = await Promise.all([as('olga', 'operator'), as('alice', undefined, 'globex')]);
  const feeds = await Promise.all([listen(alice), listen(olga), listen(abroad)]);
  const activity = (index: number) => feeds[index]?.frames.filter(({ type }) => type === 'a2a_activity');
  const params = execute('Hi', 'posted');
  const response = await rpc(alice, 'message/send', params, 'a2a_sse');
  expect(response.result.parts).toEqual([{ text: 'Echo: Hi' }]);
  const agent_data = { agent_id: 'new', metadata: { api_key: 'hush' } };
  await rpc(olga, 'message/send', say('Add', { operation: 'agent_registration', agent_data }), 'a2a_sse');
  await rpc(abroad, 'tasks/list', {}, 'a2a_sse');

  await waitFor(() => {
    expect(activity(0)).toMatchObject([{ method: 'message/send', request: params, response }]);
    expect(activity(1)).toMatchObject([{ request: { metadata: { operation: 'agent_registration' } } }]);
    expect(activity(2)).toMatchObject([{ method: 'tasks/list' }]);
  });
  expect(JSON.stringify(activity(1))).not.toContain('hush');
});

test("the activity frame skips the subject's narrower credentials, and hides a webhook's token", async () => {
  const narrower = [{ agents: ['another'] }, { role: 'approver' }].map(async (grant) => {
    const target = { url: g.url, token: await g.token(grant) };
    return { target, feed: await listen(target) };
  });
  const [own, others] = await Promise.all([listen(alice), Promise.all(narrower)]);
  const activity = ({ frames }: typeof own) => frames.filter(({ type }) => type === 'a2a_activity');
  const pushNotificationConfig = { url: 'ftp://hooks.test/', token: 'hush' };
  await rpc(alice, 'message/send', say('Private'), 'a2a_sse');
  await rpc(alice, 'tasks/pushNotificationConfig/set', { taskId: 'none', pushNotificationConfig }, 'a2a_sse');
  await waitFor(() => expect(activity(own)).toHaveLength(2));
  for (const { target, feed } of others) {
    await rpc(target, 'tasks/list', {}, 'a2a_sse');
    await waitFor(() => expect(activity(feed).at(-1)?.method).toBe('tasks/list'));
    expect(JSON.stringify(feed.frames)).not.toContain('Private');
  }
  expect(JSON.stringify(own.frames)).not.toContain('hush');
});

test('a shutdown ends the feed, and gives a waiting caller an error rather than half an answer', async () => {
  const feed = await listen(alice);
  const reply = run('handed-over', ['half', gate()]);
  await waitFor(() => expect(feed.tokens('handed-over')).toEqual(['half']));
  await g.gateway.close();
  await feed.ended;
  expect((await reply).error.message).toContain('task handed-over, which goes on');
});
