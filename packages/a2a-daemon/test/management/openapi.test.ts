import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { describeApi } from '../../scripts/describe-api.ts';
import { operatorEndpoints } from '../../src/operator/operator-surface.ts';
import type { Services } from '../../src/protocol/services.ts';
import { gate } from '../support/gateway.ts';
import { ownUrl, type Reply, type Rig, startRig } from './rig.ts';

type Loose = Reply['body'];

const path = join(import.meta.dirname, '../../src/operator/openapi.json');
// Nothing is served, so the endpoints need no more of an engine.
const services = { engine: { agents: { handlers: [] } } } as unknown as Services;
const text = `${JSON.stringify(describeApi(operatorEndpoints(services)), null, 2)}\n`;

/** The document lets later releases add fields. This release must send none that it has not declared. */
const document = JSON.parse(text, (_, value) =>
  value?.type === 'object' && value.properties ? { additionalProperties: false, ...value } : value,
);
// These two are declared as open.
document.components.schemas.JsonSchema.additionalProperties = true;
document.components.schemas.AuditRecord.properties.details.additionalProperties = true;
const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(
  { components: document.components },
  'api',
);

function expectToFit(schema: object, value: unknown, what: string) {
  const validate = ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/', '"api#/')));
  expect(validate(value) ? [] : validate.errors, `${what}: ${JSON.stringify(value)?.slice(0, 500)}`).toEqual([]);
}

let rig: Rig;
beforeAll(async () => {
  rig = await startRig({
    timing: { tenantCheckMs: 20 },
    encryptionKeys: [crypto.randomUUID().repeat(2).replaceAll('-', '')],
  });
});
afterAll(() => rig.close());

test('the checked-in document is current (run `pnpm schemas` if not), and is valid OpenAPI 3.1', async () => {
  await expect(text).toMatchFileSnapshot(path);
  const validator = new Validator();
  expect(await validator.validate(JSON.parse(text))).toEqual({ valid: true });
  expect(validator.version).toBe('3.1');
});

test("it is served to any credentials, with the partition's address", async () => {
  const { alice, part } = rig.tenant();
  const servers = [{ url: `${rig.url}/a2a/${part}/api` }];
  expect(await alice.get('openapi.json')).toEqual({ ...JSON.parse(await readFile(path, 'utf8')), servers });
});

test('every operation takes a request that fits it, and its real replies, refusals and events fit it too', async () => {
  const { admin, alice, partition, part } = rig.tenant();
  const unused = new Set<string>();
  for (const [route, methods] of Object.entries<object>(document.paths))
    for (const method of Object.keys(methods)) unused.add(`${method.toUpperCase()} ${route.slice(1)}`);

  async function call(route: string, input: Loose = {}): Promise<Loose> {
    const { id = '', query = {}, headers = {}, body, as = admin, status } = input;
    const [method = '', template = ''] = route.split(' ');
    const { parameters, requestBody, responses } = document.paths[`/${template}`][method.toLowerCase()];
    const given = { ...(id && { id }), ...query, ...headers };
    const properties = Object.fromEntries(parameters.map(({ name, schema }: Loose) => [name, schema]));
    const required = parameters.flatMap(({ name, required }: Loose) => (required ? name : []));
    const [[type, takes] = ['application/json', { schema: { not: {} } }]] = Object.entries<Loose>(
      requestBody?.content ?? {},
    );
    if (!status) expectToFit({ properties, required, additionalProperties: false }, given, route);
    if (!status && (body || requestBody)) expectToFit(takes.schema, body, route);

    const address = `${template.replace('{id}', encodeURIComponent(id))}?${new URLSearchParams(query)}`;
    const response: Response = await as.raw(method, address, {
      headers: { 'content-type': type, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    expect([route, response.status]).toEqual([route, status ?? Number(Object.keys(responses)[0])]);
    if (response.ok) unused.delete(route);
    const { content } = response.ok ? responses[response.status] : document.components.responses['4XX'];
    if (!content) return expect(await response.text()).toBe('');
    const mediaType = response.headers.get('content-type')!.split(';')[0]!;
    const { schema, 'x-events': events } = content[mediaType];
    if (events) return eventsOf(response, events);
    const reply = mediaType === 'application/json' ? await response.json() : await response.text();
    expectToFit(schema, reply, route);
    return reply;
  }

  /** Reads on until an event that is `last`, and gives the kinds that it saw. */
  function eventsOf({ body }: Response, schema: object) {
    return async (last: (data: Loose) => boolean) => {
      const kinds = new Set<string | undefined>();
      const events = body!.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for await (const { event, data } of events) {
        expectToFit(schema, { event, data: JSON.parse(data) }, 'An event');
        kinds.add(event);
        if (last(JSON.parse(data))) break;
      }
      return [...kinds].sort();
    };
  }

  for (const route of ['GET openapi.json', 'GET handlers', 'GET tenants/schema']) await call(route);
  const { etag } = await call('GET defaults');
  const defaults = { headers: { 'If-Match': etag }, body: { settings: { price_per_task: 0.5 } } };
  await call('PUT defaults', defaults);
  const pool = { backends: [{ id: 'one', hermes_api_url: ownUrl, hermes_api_key: 'key' }] };
  const agent = { id: 'pooled', body: { name: 'Pooled', capabilities: ['x'], metadata: pool } };
  for (const route of ['POST agents/{id}/test', 'PUT agents/{id}']) await call(route, agent);
  await call('GET agents/{id}/health', { id: 'pooled', query: { timeout: 5 } });
  await call('GET agents/{id}', { id: 'pooled' });
  for (const as of [admin, alice]) await call('GET agents', { as });
  const rules = [JSON.parse('{"when": "true", "then": "ask", "approvers": 2}')];
  await call('POST rules/try', { body: { kind: 'request', rules, sample: { text: 'Hello' } } });

  const tenant = { id: partition };
  const spec = { agents: { ruled: { settings: { approval_rules: rules, a_token: 'x' } } }, budget: { tasks: 50 } };
  await call('PUT tenants/{id}', tenant);
  await call('POST tenants/{id}/plan', { ...tenant, body: { spec: { defaults: { require_aproval: true } } } });
  await call('POST tenants/{id}/apply', { ...tenant, body: { spec } });
  await call('GET tenants/{id}/spec', tenant);

  const held = gate();
  const parts = [
    { type: 'data', data: { n: [1] } },
    { type: 'file', mediaType: 'text/plain', base64: 'aGk=' },
    { type: 'file', mediaType: 'text/plain', url: ownUrl },
  ] as const;
  const script = rig.hermes.script(
    ...[held, 'One', { type: 'progress', progress: { kind: 'tool', tool: 'ls', status: 'started' } } as const],
    { type: 'artifact', artifact: { id: 'a', name: 'A', parts: [...parts] } },
    { type: 'usage', usage: { inputTokens: 3, outputTokens: 4 } },
    ...[{ approval: 'rm' }, { ask: 'Which?' }],
  );
  const feed = await call('GET events');
  const task = { id: await alice.send(script, { agent: 'pooled', returnImmediately: true }) };
  const events = await call('GET tasks/{id}/events', task);
  held.release();
  expect(await events((data: Loose) => data.approval)).toEqual(['artifact', 'progress', 'snapshot', 'status', 'text']);
  expect(await feed((data: Loose) => data.approval)).toEqual(['ready', 'status']);
  const approvalId = (await call('GET tasks/{id}', task)).approval.id;
  await call('GET tasks/{id}/may-approve', { ...task, query: { approvalId } });
  await call('POST tasks/{id}/approve', { ...task, body: { approvalId, reason: 'Fine' } });
  await expect.poll(() => call('GET tasks/{id}', task)).toMatchObject({ waitingFor: 'question' });
  await call('POST tasks/{id}/cancel', task);

  const ruled = { id: await alice.send('Buy', { agent: 'ruled' }) };
  const [{ id: pending }] = (await call('GET approvals', { query: { order: 'deadline' } })).approvals;
  await call('POST tasks/{id}/approve', { ...ruled, body: { approvalId: pending } });
  await call('POST tasks/{id}/deny', { ...ruled, body: { approvalId: pending } });
  await call('GET tasks', { query: { limit: 1 } });

  const key = { id: (await call('POST keys', { body: { name: 'app', agents: ['ruled'], expiresInSeconds: 60 } })).id };
  await call('POST keys/{id}/rotate', { ...key, body: { overlapSeconds: 5 } });
  await call('PUT keys/{id}/budget', { ...key, body: { tokens: 10 } });
  await call('PUT budget', { body: { cost: 1.5 } });
  for (const route of ['GET keys', 'GET budgets', 'DELETE budget']) await call(route);
  for (const route of ['DELETE keys/{id}/budget', 'DELETE keys/{id}']) await call(route, key);
  for (const format of ['json', 'csv']) await call('GET usage', { query: { format, groupBy: 'agent,caller,day' } });
  await call('POST secrets/seal', { body: {} });
  await call('DELETE agents/{id}', { id: 'ruled' });
  await call('GET audit', { query: { since: '2020-01-01' } });

  await call('POST keys', { body: { name: '' }, status: 400 });
  await call('GET keys', { as: rig.client(part, 'no token'), status: 401 });
  await call('GET keys', { as: alice, status: 403 });
  await call('GET tasks/{id}', { id: 'none', status: 404 });
  await call('POST tasks/{id}/approve', { ...task, body: { approvalId: 'none' }, status: 409 });
  await call('PUT defaults', { ...defaults, status: 412 });

  const headers = { 'X-Passphrase': 'a%20long%20enough%20passphrase' };
  await call('POST tenants/{id}/suspend', tenant);
  const file = await call('POST tenants/{id}/export', { ...tenant, headers });
  const deletion = { ...tenant, query: { confirm: partition, runs: 'keep' } };
  await expect.poll(() => call('DELETE tenants/{id}', deletion)).toMatchObject({ status: 'deleted' });
  await call('PUT tenants/{id}', tenant);
  await call('POST tenants/{id}/import', { ...tenant, headers, body: file });
  await call('POST tenants/{id}/resume', { ...tenant, query: { copied: 'fail' } });
  await call('GET tenants');
  expect([...unused], 'Call each new route in this test').toEqual([]);
});
