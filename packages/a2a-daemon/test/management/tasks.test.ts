import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { gate } from '../support/gateway.ts';
import { type Rig, refusal, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({ agents: [{ id: 'gated', metadata: { require_approval: true } }] });
});
afterAll(() => rig.close());

const idsOf = ({ tasks }: { tasks: { id: string }[] }) => tasks.map(({ id }) => id).sort();

describe('tasks', () => {
  it('filters and pages summaries', async () => {
    const { operator, alice, bob } = rig.tenant();
    const done = [await alice.send('x'.repeat(5000)), await alice.send('two')].sort();
    const failed = await bob.send(rig.hermes.script({ fail: 'Broke.' }));
    const gated = await bob.send('buy', { agent: 'gated' });

    const first = await operator.get('tasks?limit=3&status=');
    const second = await operator.get(`tasks?limit=3&cursor=${first.nextCursor}`);
    expect([...idsOf(first), ...idsOf(second)].sort()).toEqual([...done, failed, gated].sort());
    expect([first.total, second.nextCursor]).toEqual([4, null]);
    expect(JSON.stringify([first, second]).length).toBeLessThan(2500);
    expect((await operator.get('tasks?status=failed')).tasks).toMatchObject([{ id: failed, reason: 'Broke.' }]);
    expect((await operator.get('tasks?agentId=gated')).tasks).toMatchObject([{ id: gated, waitingFor: 'approval' }]);
    expect(idsOf(await operator.get('tasks?since=2999-01-01T00:00:00Z'))).toEqual([]);
    expect(idsOf(await alice.get('tasks'))).toEqual(done);
    expect((await alice.api('GET', `tasks/${failed}`)).status).toBe(404);
    expect((await rig.tenant().admin.api('GET', `tasks/${failed}`)).status).toBe(404);
  });

  it.each([
    'limit=101',
    'status=done',
    'cursor=x',
    'agentId=%00',
    'contextId=%00',
    'since=0000-01-01T00:00:00Z',
    'agent=a',
  ])('refuses the query %s', async (query) => {
    expect(await rig.tenant().operator.api('GET', `tasks?${query}`)).toEqual(refusal(400, query.split('=')[0] ?? ''));
  });

  it('streams a snapshot and what follows it', async () => {
    const { operator, alice } = rig.tenant();
    const hold = gate();
    const progress = { kind: 'tool', tool: 'search', status: 'started' } as const;
    const prompt = rig.hermes.script('one ', hold, { type: 'progress', progress }, 'two\n\nevent: x');
    const id = await alice.send(prompt, { returnImmediately: true });
    await expect.poll(async () => (await operator.get(`tasks/${id}`)).answer).toBe('one ');
    const { events, ended } = await operator.stream(`tasks/${id}/events`);
    hold.release();
    await ended;
    expect(events).toMatchObject([
      { event: 'snapshot', data: { answer: 'one ', status: 'working' } },
      { event: 'progress', data: progress },
      { event: 'text', data: { text: 'two\n\nevent: x' } },
      { event: 'status', data: { status: 'completed', progress: [progress] } },
    ]);
    expect(await operator.api('POST', `tasks/${id}/cancel`)).toEqual(refusal(409, 'already completed'));
  });

  it('cancels', async () => {
    const { operator, alice } = rig.tenant();
    const id = await alice.send(rig.hermes.script(gate()), { returnImmediately: true });
    const { body } = await operator.api('POST', `tasks/${id}/cancel`);
    expect(body.timeline.at(-1)).toMatchObject({ status: 'canceled', by: 'olga' });
  });
});

describe('approvals', () => {
  it('tells the inbox, and answers without waiting for the run', async () => {
    const { approver, alice, bob } = rig.tenant();
    const inbox = await approver.stream('events');
    const hold = gate();
    const id = await alice.send(rig.hermes.script('private', { approval: 'rm -r build' }, hold));
    const { approvals } = await approver.get('approvals');
    expect(approvals).toMatchObject([{ taskId: id, caller: 'alice', action: 'rm -r build' }]);
    expect((await alice.get('approvals')).approvals).toEqual(approvals);
    expect((await bob.get('approvals')).approvals).toEqual([]);

    const approvalId = approvals[0].id;
    expect((await bob.api('POST', `tasks/${id}/approve`, { approvalId })).status).toBe(404);
    expect((await approver.api('POST', `tasks/${id}/approve`, {})).status).toBe(400);
    expect((await approver.api('POST', `tasks/${id}/approve`, { approvalId: 'other1' })).status).toBe(409);
    const { body } = await approver.api('POST', `tasks/${id}/approve`, { approvalId, reason: 'Fine.' });
    expect(body).toMatchObject({ approval: null, decisions: [{ outcome: 'approved', by: 'paula', reason: 'Fine.' }] });
    expect(await approver.api('POST', `tasks/${id}/deny`, { approvalId })).toEqual(refusal(409, 'already approved'));
    hold.release();

    await expect.poll(() => inbox.events.at(-1)?.data.task?.status).toBe('completed');
    expect(inbox.events.slice(0, 2)).toMatchObject([{ event: 'ready' }, { data: { approval: approvals[0] } }]);
    expect(JSON.stringify([inbox.events, body])).not.toMatch(/private|script /);
  });

  it('rejects a denied task', async () => {
    const { operator, alice } = rig.tenant();
    const id = await alice.send('buy', { agent: 'gated' });
    const approvalId = (await alice.get(`tasks/${id}`)).approval.id;
    expect((await alice.api('POST', `tasks/${id}/approve`, { approvalId })).status).toBe(403);
    expect((await operator.api('POST', `tasks/${id}/deny`, { approvalId })).body.status).toBe('rejected');
  });

  it('never passes a decision on to the agent as a message', async () => {
    const { alice } = rig.tenant();
    const id = await alice.send(rig.hermes.script({ ask: 'Which city?' }));
    expect((await alice.api('POST', `tasks/${id}/approve`, { approvalId: 'abc123' })).status).toBe(409);
    expect(await alice.get(`tasks/${id}`)).toMatchObject({
      waitingFor: 'question',
      question: [{ text: 'Which city?' }],
    });
  });
});

describe('API keys', () => {
  async function withKey(request: object = {}) {
    const tenant = rig.tenant();
    const { status, body } = await tenant.operator.api('POST', 'keys', { name: 'ci', ...request });
    expect(status).toBe(201);
    return { ...tenant, made: body, holder: rig.client(tenant.part, body.key) };
  }

  it('signs a caller in to one partition, and is shown once', async () => {
    const { operator, holder, made, partition } = await withKey({ agents: ['a2a-hermes-agent'] });
    const id = await holder.send('hi');
    expect(await holder.get(`tasks/${id}`)).toMatchObject({ caller: made.subject, answer: 'Echo: hi' });
    expect((await holder.get('agents')).agents).toHaveLength(1);
    expect((await holder.api('GET', 'keys')).status).toBe(403);
    expect((await rig.client('elsewhere', made.key).api('GET', 'tasks')).status).toBe(403);
    const { key, ...listed } = made;
    expect((await operator.get('keys')).keys).toEqual([listed]);
    expect(listed).not.toHaveProperty('hash');
    expect(JSON.stringify(await rig.store.keys.get(partition, made.id))).not.toContain(key.slice(-43));
  });

  it('refuses a key that was altered', async () => {
    const { made, part } = await withKey();
    const [head, id, secret] = made.key.split('.');
    const withPartition = (text: string) => `a2ak_${Buffer.from(text).toString('base64url')}.${id}.${secret}`;
    for (const key of [
      `${head}.${id}.${'A'.repeat(43)}`,
      made.key.slice(0, -1),
      withPartition('a2a#x'),
      withPartition('a#\0'),
      'a2ak_',
    ])
      expect(await rig.client(part, key).api('GET', 'tasks')).toEqual(refusal(401, 'Invalid API key'));
  });

  it('works in X-API-Key, unless there is a bearer token too', async () => {
    const { made, part } = await withKey();
    const status = async (headers) => (await fetch(`${rig.url}/a2a/${part}/api/tasks`, { headers })).status;
    expect(await status({ 'x-api-key': made.key })).toBe(200);
    expect(await status({ 'x-api-key': `${made.key}x` })).toBe(401);
    expect(await status({ 'x-api-key': made.key, authorization: 'Bearer wrong' })).toBe(401);
  });

  it('expires', async () => {
    const { holder, operator } = await withKey({ expiresInSeconds: 0.05 });
    await expect.poll(() => holder.api('GET', 'tasks')).toEqual(refusal(401, 'expired'));
    expect((await operator.get('keys')).keys).toMatchObject([{ status: 'expired' }]);
  });

  it('stops on another replica when revoked, open streams included', async () => {
    const replica = await startRig({ store: rig.store });
    const { operator, holder, made, part } = await withKey();
    const remote = replica.client(part, made.key);
    const feed = await remote.stream('events');
    expect((await holder.api('GET', 'tasks')).status).toBe(200);
    expect((await rig.tenant().admin.api('DELETE', `keys/${made.id}`)).status).toBe(404);
    expect((await operator.api('DELETE', `keys/${made.id}`)).body.status).toBe('revoked');
    expect(await holder.api('GET', 'tasks')).toEqual(refusal(401, 'revoked'));
    await feed.ended;
    expect(await remote.api('GET', 'tasks')).toEqual(refusal(401, 'revoked'));
    await replica.close();
  });

  it('is never more powerful than its maker', async () => {
    const { admin, as, holder, made } = await withKey({ role: 'operator' });
    expect(await admin.api('POST', 'keys', { name: 'x', role: 'admin' })).toEqual(refusal(400, 'never an admin'));
    expect((await admin.api('POST', 'keys', { name: 'a\0' })).status).toBe(400);
    expect(await holder.api('POST', 'keys', { name: 'x' })).toEqual(refusal(403, 'cannot make keys'));
    const limited = as({ subject: 'lee', role: 'operator', agents: ['gated'] });
    expect((await limited.api('POST', 'keys', { name: 'x', agents: ['gated', 'more'] })).status).toBe(403);
    expect((await limited.api('POST', 'keys', { name: 'x' })).body.agents).toEqual(['gated']);
    expect((await limited.get('keys')).keys).toHaveLength(1);
    expect((await limited.api('DELETE', `keys/${made.id}`)).status).toBe(404);
  });

  it("cannot approve its maker's task", async () => {
    const { operator, alice, holder } = await withKey({ role: 'approver' });
    const approve = async (id: string) =>
      (await holder.api('POST', `tasks/${id}/approve`, { approvalId: (await holder.get(`tasks/${id}`)).approval.id }))
        .status;
    expect(await approve(await operator.send('buy', { agent: 'gated' }))).toBe(403);
    expect(await approve(await alice.send('buy', { agent: 'gated' }))).toBe(200);
  });
});
