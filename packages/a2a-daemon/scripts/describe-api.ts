// Makes the OpenAPI document: requests from the schemas that check them, replies from the types that the server
// compiles against. `pnpm schemas` writes it to src/operator/openapi.json.
import { fileURLToPath } from 'node:url';
import { createGenerator } from 'ts-json-schema-generator';
import { z } from 'zod';
import type { Endpoint } from '../src/operator/endpoint.ts';

type Schema = z.core.JSONSchema.JSONSchema;
type Schemas = Record<string, Schema>;

const componentsAt = '#/components/schemas/';
const errors = {
  '4XX': 'A refusal: 400 for bad input, 401, 403, 404, 409 for a state that forbids it, 412 for a stale save, or 429.',
  '5XX': 'A failure: 501 if the store lacks the feature, and 503 while the database is unreachable.',
};

function declaredTypes(): Schemas {
  const path = fileURLToPath(import.meta.resolve('@a2a-gateway/cli/api'));
  const generator = createGenerator({ path, skipTypeCheck: true });
  // A later release may add fields to any reply.
  const text = JSON.stringify(generator.createSchema(['Routes', 'Streams']).definitions, (key, value) => {
    if (key === 'additionalProperties' && value === false) return undefined;
    return key === '$ref' ? value.replace('#/definitions/', componentsAt) : value;
  });
  // Generators of clients stumble over its recursive definition.
  return { ...JSON.parse(text), Json: { description: 'Any JSON value.' } };
}

function requestSchema(schema: z.ZodType): Schema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

function propertiesOf(schema: Schema | undefined): Schemas {
  return (schema?.properties ?? {}) as Schemas;
}

function parametersOf({ path, query, headers = {} }: Endpoint, route: Schema | undefined): object[] {
  const text = { type: 'string' };
  const given = query && requestSchema(query);
  const documented = propertiesOf(propertiesOf(route).query);
  const conditions = {
    'If-Match': 'The etag that was read. If anyone has saved since, the answer is 412.',
    'If-None-Match': 'With *, the answer is 412 if it exists.',
  };
  const id = path.startsWith('tenants/') ? 'A partition, such as a2a#acme.' : undefined;
  return [
    ...(path.includes('{id}') ? [{ name: 'id', in: 'path', required: true, description: id, schema: text }] : []),
    ...Object.entries(propertiesOf(given)).map(([name, schema]) => ({
      ...{ name, in: 'query', required: given?.required?.includes(name) || undefined },
      ...{ description: documented[name]?.description, schema },
    })),
    ...Object.entries(headers).map(([name, description]) => ({
      ...{ name, in: 'header', required: true, description, schema: text },
    })),
    ...Object.entries(propertiesOf(route).etag ? conditions : {}).map(([name, description]) => ({
      ...{ name, in: 'header', description, schema: text },
    })),
  ];
}

function describeOperation(endpoint: Endpoint, types: Schemas): object {
  const { name, method, path, summary, body, takes, gives, status } = endpoint;
  const resolve = (schema: Schema | undefined): Schema | undefined =>
    schema?.$ref ? types[schema.$ref.slice(componentsAt.length)] : schema;
  const declared = propertiesOf(types.Routes)[`${method} ${path}`];
  const events = propertiesOf(types.Streams)[`${method} ${path}`];
  const { reply, query, ...rest } = propertiesOf(declared);
  const content = {
    ...(reply && !reply.not && { 'application/json': { schema: reply } }),
    ...(gives && { [gives]: { schema: { type: 'string' } } }),
    ...(events && { 'text/event-stream': { schema: { type: 'string' }, 'x-events': events } }),
  };
  const request = {
    ...(body && { 'application/json': { schema: requestSchema(body) } }),
    ...(takes && { [takes]: { schema: { type: 'string' } } }),
  };
  const hasContent = Object.keys(content).length > 0;
  return {
    ...{ operationId: name, tags: [path.split(/[/.]/)[0]?.replace(/^budget$/, 'budgets')], summary },
    description: declared?.description,
    parameters: parametersOf(endpoint, { properties: { ...rest, ...(query && { query: resolve(query) ?? {} }) } }),
    requestBody: body || takes ? { required: true, content: request } : undefined,
    responses: {
      [status ?? (hasContent ? 200 : 204)]: { description: 'Success.', content: hasContent ? content : undefined },
      ...Object.fromEntries(Object.keys(errors).map((code) => [code, { $ref: `#/components/responses/${code}` }])),
    },
  };
}

/** The named types that the value refers to, directly or not. */
function usedBy(value: object, types: Schemas, used: Schemas = {}): Schemas {
  for (const [, name = ''] of JSON.stringify(value).matchAll(/"#\/components\/schemas\/([^"]+)"/g)) {
    if (name in used) continue;
    used[name] = types[name] ?? {};
    usedBy(used[name], types, used);
  }
  return used;
}

export function describeApi(endpoints: readonly Endpoint[]): object {
  const types = declaredTypes();
  const paths: Record<string, Record<string, object>> = {};
  for (const endpoint of endpoints) {
    const path = `/${endpoint.path}`;
    paths[path] = { ...paths[path], [endpoint.method.toLowerCase()]: describeOperation(endpoint, types) };
  }
  const problem = { type: 'object', properties: { detail: { type: 'string' } }, required: ['detail'] };
  const failure = { 'application/json': { schema: { $ref: `${componentsAt}Problem` } } };
  const variables = {
    gateway: { default: 'http://127.0.0.1:8765' },
    endpoint: { default: 'a2a' },
    part: { default: 'default' },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'a2a-gateway operator API', version: '1', license: { name: 'MIT', identifier: 'MIT' } },
    servers: [{ url: '{gateway}/{endpoint}/{part}/api', variables }],
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer', description: 'A token or an API key.' } },
      responses: Object.fromEntries(
        Object.entries(errors).map(([code, description]) => [code, { description, content: failure }]),
      ),
      schemas: Object.fromEntries(
        Object.entries({ ...usedBy(paths, types), Problem: problem }).sort(([a], [b]) => (a < b ? -1 : 1)),
      ),
    },
  };
}
