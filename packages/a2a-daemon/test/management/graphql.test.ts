import { buildClientSchema, getIntrospectionQuery } from 'graphql';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { gate } from '../support/gateway.ts';
import { mask, ownUrl, type Rig, startRig } from './rig.ts';

let rig: Rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig.close());

const required = {
  Agent: 'agentName: "Name", endpointUrl: "", updatedBy: "script"',
  Task: 'taskType: "report"',
  Message: 'fromAgentId: "a", toAgentId: "b", messageType: "note"',
  Setting: 'updatedBy: "script"',
};
type Kind = keyof typeof required;
const kinds = Object.keys(required) as Kind[];
const bodies = { Agent: 'metadata', Task: 'inputData', Message: 'payload', Setting: 'setting' };
const idOf = (kind: Kind) => `${kind.toLowerCase()}Id`;

function save(kind: Kind, part: string, id: string, more = '', fields = idOf(kind)): string {
  const args = `endpointId: "a2a", partId: "${part}", ${idOf(kind)}: "${id}", ${required[kind]}, ${more}`;
  const variables = more.includes('$value') ? '($value: JSON)' : '';
  return `mutation ${variables} { saved: insertUpdateA2a${kind}(${args}) { row: a2a${kind} { ${fields} } } }`;
}
const read = (kind: Kind, id: string, fields: string) => `{ row: a2a${kind}(${idOf(kind)}: "${id}") { ${fields} } }`;
const remove = (kind: Kind, id: string) => `mutation { removed: deleteA2a${kind}(${idOf(kind)}: "${id}") { ok } }`;
const list = (kind: Kind, args = 'limit: 10', fields = `id: ${idOf(kind)}`) =>
  `{ page: a2a${kind}List(${args}) { total rows: a2a${kind}List { ${fields} } } }`;
const failure = (code: string, text = '') => ({
  errors: [{ message: expect.stringContaining(text), extensions: { code } }],
});

describe.each(kinds)('%s', (kind) => {
  const body = bodies[kind];

  it('is created, read, updated, paged and deleted', async () => {
    const { operator, part, partition } = rig.tenant();
    await operator.graphql(save(kind, part, 'a', `${body}: {inline: [1, {deep: $value}]}`), { value: '123' });
    await operator.graphql(save(kind, part, 'a'));
    expect(await operator.graphql(read(kind, 'a', `partitionKey partId createdAt ${body}`))).toEqual({
      data: {
        row: {
          partitionKey: partition,
          partId: part,
          createdAt: expect.stringMatching(/^\d{4}-.*Z$/),
          [body]: { inline: [1, { deep: '123' }] },
        },
      },
    });
    for (const id of ['b', 'c']) await operator.graphql(save(kind, part, id));
    expect((await operator.graphql(list(kind, 'limit: 2'))).data.page).toEqual({
      total: 3,
      rows: [{ id: 'c' }, { id: 'b' }],
    });
    expect((await operator.graphql(list(kind, 'limit: 2, pageNumber: 2'))).data.page.rows).toEqual([{ id: 'a' }]);
    for (const id of ['a', 'a', '\\u0000'])
      expect(await operator.graphql(remove(kind, id))).toEqual({ data: { removed: { ok: true } } });
    for (const id of ['a', '\\u0000'])
      expect(await operator.graphql(read(kind, id, 'partId'))).toEqual({ data: { row: null } });
    expect((await operator.graphql(save(kind, part, ''))).data.saved.row[idOf(kind)]).toHaveLength(36);
  });

  it('stays in its partition and is changed only by operators', async () => {
    const [one, two] = [rig.tenant(), rig.tenant()];
    await one.operator.graphql(save(kind, one.part, 'a'));
    expect(await two.admin.graphql(save(kind, one.part, 'b'))).toMatchObject(failure('FORBIDDEN', 'Part-Id'));
    await two.admin.graphql(remove(kind, 'a'));
    expect((await two.admin.graphql(list(kind))).data.page).toEqual({ total: 0, rows: [] });
    for (const who of [one.alice, one.approver])
      for (const query of [save(kind, one.part, 'c'), remove(kind, 'a')])
        expect(await who.graphql(query)).toMatchObject(failure('FORBIDDEN'));
    expect(await one.approver.graphql(read(kind, 'a', 'partId'))).toMatchObject(failure('FORBIDDEN'));
    expect((await one.approver.graphql(list(kind))).errors[0].extensions.code).toBe('FORBIDDEN');
    expect((await one.operator.graphql(list(kind))).data.page.rows).toEqual([{ id: 'a' }]);
  });

  it('refuses text that cannot be stored', async () => {
    const { operator, part } = rig.tenant();
    for (const text of ['\0', '\ud800']) {
      const reply = await operator.graphql(save(kind, part, 'a', `${body}: $value`), { value: { text } });
      expect(reply).toMatchObject(failure('INVALID_REQUEST', body));
    }
    expect(await operator.graphql(save(kind, part, 'a\\u0000'))).toMatchObject(failure('INVALID_REQUEST'));
  });
});

describe('agents and settings', () => {
  it.each(['Agent', 'Setting'] as const)('guards the addresses and secrets of any %s', async (kind) => {
    const { admin, operator, alice, part, partition } = rig.tenant();
    const body = bodies[kind];
    const query = save(kind, part, 'a', `${body}: $value`, body);
    const value = { hermesApiUrl: ownUrl, hermesApiKey: 'own-key' };
    expect(await operator.graphql(query, { value })).toMatchObject(failure('FORBIDDEN', 'hermes_api_url'));
    const shown = (await admin.graphql(query, { value })).data.saved.row[body];
    expect(shown).toEqual({ ...value, hermesApiKey: mask });
    for (const again of [shown, null]) expect((await operator.graphql(query, { value: again })).errors).toBeUndefined();
    expect(await operator.graphql(remove(kind, 'a'))).toMatchObject(failure('FORBIDDEN'));
    expect(JSON.stringify(await alice.graphql(list(kind, 'limit: 1', body)))).not.toContain(ownUrl);
    const row = await (kind === 'Agent' ? rig.store.agents : rig.store.settings).get(partition, 'a');
    expect(row).toMatchObject({ [body]: value, updatedBy: 'script' });
  });

  it('refuses a bad configuration, and filters', async () => {
    const { operator, part } = rig.tenant();
    const bad = save('Agent', part, 'a', 'metadata: {hermes_timeout: "soon"}');
    expect(await operator.graphql(bad)).toMatchObject(failure('INVALID_REQUEST', 'hermes_timeout'));
    await operator.graphql(save('Agent', part, 'a', 'status: "inactive", capabilities: ["chat"]'));
    const found = async (args: string) => (await operator.graphql(list('Agent', args, 'capabilities'))).data.page;
    expect(await found('agentName: "AM", status: "inactive"')).toEqual({
      total: 1,
      rows: [{ capabilities: '["chat"]' }],
    });
    for (const args of ['agentName: "x"', 'status: "active"']) expect((await found(args)).total).toBe(0);
    expect(await operator.graphql(list('Agent', 'status: "\\u0000"'))).toMatchObject(failure('INVALID_REQUEST'));
  });
});

describe('tasks that ran', () => {
  it('gives the whole input and output, to their caller only', async () => {
    const { operator, alice, bob, part } = rig.tenant();
    const prompt = `${'long '.repeat(300)}\0`;
    const id = await alice.send(prompt);
    await operator.graphql(save('Task', part, 'record', 'status: "completed"'));
    const whole = {
      status: 'COMPLETED',
      inputData: { user_query: prompt },
      outputData: { content: `Echo: ${prompt}` },
    };
    const { data } = await alice.graphql(list('Task', 'status: "completed"', 'status inputData outputData'));
    expect(data.page).toEqual({ total: 1, rows: [whole] });
    expect((await operator.graphql(list('Task', 'status: "COMPLETED"'))).data.page.total).toBe(2);
    expect((await bob.graphql(list('Task'))).data.page.total).toBe(0);
    for (const hidden of [id, 'record'])
      expect((await bob.graphql(read('Task', hidden, 'status'))).data.row).toBeNull();

    const messages = (await operator.graphql(list('Message', 'messageType: "agent"', 'taskId payload'))).data.page;
    expect(messages.rows).toEqual([{ taskId: id, payload: { content: `Echo: ${prompt}` } }]);
    expect(await alice.graphql(list('Message'))).toMatchObject(failure('FORBIDDEN'));
    expect((await operator.graphql(list('Message', 'limit: 1', 'conversationKey'))).data).toBeUndefined();
  });

  it('cannot be corrupted, and can be deleted once finished', async () => {
    const { admin, alice, part, partition } = rig.tenant();
    const hold = gate();
    const id = await alice.send(rig.hermes.script(hold, 'done'), { returnImmediately: true });
    expect(await admin.graphql(save('Task', part, id, 'status: "FAILED"'))).toMatchObject(failure('TASK_ID_TAKEN'));
    expect(await admin.graphql(remove('Task', id))).toMatchObject(failure('INVALID_REQUEST', 'still open'));
    const overwriteAnswer = () => admin.graphql(save('Message', part, `answer-${id}`));
    expect(await overwriteAnswer()).toMatchObject(failure('INVALID_REQUEST'));
    hold.release();
    await expect.poll(() => alice.get(`tasks/${id}`)).toMatchObject({ status: 'completed', answer: 'done' });
    expect(await overwriteAnswer()).toMatchObject(failure('INVALID_REQUEST'));
    expect((await admin.graphql(remove('Task', id))).data.removed.ok).toBe(true);
    expect((await alice.api('GET', `tasks/${id}`)).status).toBe(404);
    expect(await rig.store.messages.count(partition, {}, 10)).toBe(0);
  });

  it('shows credentials that are limited to some agents only those', async () => {
    const { operator, as, part } = rig.tenant();
    for (const id of ['a', 'b', 'c']) await operator.graphql(save('Task', part, id, `assignedAgentId: "${id}"`));
    const limited = as({ subject: 'lee', role: 'operator', agents: ['a', 'b'] });
    const { page } = (await limited.graphql(list('Task'))).data;
    expect([page.total, page.rows.map(({ id }: { id: string }) => id).sort()]).toEqual([2, ['a', 'b']]);
    expect((await limited.graphql(list('Task', 'assignedAgentId: "c"'))).data.page.total).toBe(0);
    expect(await limited.graphql(save('Task', part, 'c', 'assignedAgentId: "a"'))).toMatchObject(failure('FORBIDDEN'));
    await limited.graphql(remove('Task', 'c'));
    expect((await operator.graphql(list('Task'))).data.page.total).toBe(3);
  });
});

describe('the endpoint', () => {
  it('answers ping and introspection', async () => {
    const { approver } = rig.tenant();
    expect((await approver.graphql('{ ping }')).data.ping).toMatch(/^Hello at \d\d:\d\d:\d\d!!$/);
    const { data } = await approver.graphql(
      getIntrospectionQuery({ specifiedByUrl: true, inputValueDeprecation: true }),
    );
    expect(buildClientSchema(data).getMutationType()?.name).toBe('Mutations');
  });

  it('serves no page, and explains a bad request', async () => {
    const { admin, part } = rig.tenant();
    const headers = { 'part-id': part, accept: 'text/html' };
    expect((await admin.json('GET', '/a2a/a2a_core_graphql', undefined, headers)).status).toBe(405);
    expect((await admin.json('POST', '/a2a/a2a_core_graphql', [{ query: '{ ping }' }], headers)).status).toBe(400);
    for (const query of [
      '',
      '{',
      '{ pong }',
      'subscription { ping }',
      'query a { ping } query b { ping }',
      'query ($n: Int!) { a2aTaskList(limit: $n) { total } }',
    ]) {
      const { errors } = await admin.graphql(query);
      expect(errors[0].extensions.code, query).not.toBe('INTERNAL_SERVER_ERROR');
    }
  });

  const times = (count: number, make: (index: number) => string) =>
    Array.from({ length: count }, (_, i) => make(i)).join(' ');
  it.each([
    ['tokens', `{ ${times(400, (i) => `p${i}: ping`)} }`],
    ['deeper', `{ __type(name: "Query") ${'{ ofType '.repeat(25)} { name } ${'}'.repeat(25)} }`],
    ['fields', `{ ...f0 } ${times(30, (i) => `fragment f${i} on Query { ...f${i + 1} ...f${i + 1} }`)}`],
    ['fields', '{ ...f } fragment f on Query { ...f }'],
    ['costs', `{ ${times(51, (i) => `t${i}: a2aTask(taskId: "x") { status }`)} }`],
    [
      'costs',
      list(
        'Task',
        'limit: 1000',
        times(60, (i) => `s${i}: status`),
      ),
    ],
    ['limit must', list('Task', 'limit: 1001')],
    ['pageNumber', list('Task', 'pageNumber: 0')],
  ])('refuses past the limit on %s', async (text, query) => {
    expect((await rig.tenant().operator.graphql(query)).errors[0].message).toContain(text);
  });

  it('bounds the size of a reply', async () => {
    const { operator, part } = rig.tenant();
    await operator.graphql(save('Task', part, 'a', 'inputData: $value'), { value: 'x'.repeat(900_000) });
    const { errors } = await operator.graphql(
      read(
        'Task',
        'a',
        times(80, (i) => `d${i}: inputData`),
      ),
    );
    expect(errors[0].extensions.code).toBe('LIMIT_EXCEEDED');
  });

  it('counts only when total is selected, and hides a fault', async () => {
    const { operator } = rig.tenant();
    using count = vi.spyOn(rig.store.tasks, 'count').mockRejectedValue(new Error('relation "a2a_tasks" is broken'));
    const { data } = await operator.graphql('{ a2aTaskList { pageSize pageNumber a2aTaskList { taskId } } }');
    expect(data.a2aTaskList).toEqual({ pageSize: 10, pageNumber: 1, a2aTaskList: [] });
    expect(count).not.toHaveBeenCalled();
    const reply = await operator.graphql(list('Task'));
    expect(reply).toMatchObject(failure('INTERNAL_SERVER_ERROR'));
    expect(JSON.stringify(reply)).not.toContain('a2a_tasks');
  });
});
