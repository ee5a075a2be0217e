import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadManifest } from '../src/index.ts';
import { start, tokenFor, writeFiles } from './support.ts';

const names = ['dispatch_graphql', 'dispatch_a2a', 'dispatch_agent_card', 'sse', 'agents'];
const a2a = {
  name: 'a2a',
  aliases: ['a2a_daemon_engine'],
  entryPoints: Object.fromEntries(names.map((name) => [name, (_request, response) => void response.send(name)])),
  routes: [
    { path: '/{endpoint_id}/{part_id}/agents', methods: ['GET'], entryPoint: 'agents', core: true },
    { path: '/{endpoint_id}/a2a', methods: ['POST'], entryPoint: 'dispatch_a2a' },
  ],
};

const greeter = `import { writeFileSync } from 'node:fs';
export default ({ config }) => ({
  name: 'greeter',
  entryPoints: { greet: (request, response, { partition }) => void response.send(config.greeting + ' ' + partition) },
  routes: [{ path: '/{endpoint_id}/greet', methods: ['GET'], entryPoint: 'greet' }],
  close: async () => writeFileSync(new URL('./closed', import.meta.url), ''),
});`;

async function serve(files) {
  const folder = await writeFiles(files);
  const manifest = await loadManifest(`${folder}/routes.yaml`, { modules: [a2a] });
  const { call, gateway } = await start({ modules: [a2a], manifest });
  const token = await tokenFor('alice', 'a2a#acme');
  const ask = async (method, path, signedIn = true) => {
    const { status, body } = await call(path, { method, token: signedIn && token, headers: { 'part-id': 'acme' } });
    return status === 200 ? body : status;
  };
  return { ask, gateway, folder };
}

const silvaEngine = `modules:
  - name: a2a_daemon_engine
    package: a2a_daemon_engine
    transport: hybrid
    config_class: "a2a_daemon_engine.handlers.config:Config"
    routes:
      - path: "/{endpoint_id}/graph"
        dispatch: "a2a_daemon_engine.main:dispatch_graphql"
      - path: "/{endpoint_id}/feed"
        handler_type: sse
      - path: "/{endpoint_id}/card.json"
        handler_type: rest
        dispatch: "a2a_daemon_engine.main:dispatch_agent_card"
        methods: [get]
        auth: no
`;

test.each([
  ['clean', silvaEngine],
  ['with a BOM and CRLF', `\uFEFF${silvaEngine.replaceAll('\n', '\r\n')}`],
])('a SilvaEngine manifest, %s, mounts what it lists and the core routes', async (_name, content) => {
  const { ask } = await serve({ 'routes.yaml': content });
  expect(await ask('POST', '/a2a/graph')).toBe('dispatch_graphql');
  expect(await ask('POST', '/a2a/graph', false)).toBe(401);
  expect(await ask('GET', '/a2a/feed')).toBe('sse');
  expect(await ask('GET', '/a2a/card.json', false)).toBe('dispatch_agent_card');
  expect(await ask('GET', '/a2a/acme/agents')).toBe('agents');
  expect(await ask('POST', '/a2a/a2a')).toBe(404);
});

test('core routes can be turned off, and a module with no list keeps its own routes', async () => {
  const { ask } = await serve({ 'routes.yaml': 'modules:\n  - name: a2a\n    core_routes: false' });
  expect([await ask('GET', '/a2a/acme/agents'), await ask('POST', '/a2a/a2a')]).toEqual([404, 'dispatch_a2a']);
});

test('third-party modules mount from a file and a package, through includes', async () => {
  const { ask, gateway, folder } = await serve({
    'routes.yaml': 'modules:\n  - !include more/list.yaml',
    'more/list.yaml': '- !include one.yaml\n- { name: file, package: ./greeter.mjs, config: { greeting: Hello } }',
    'more/one.yaml': `name: package
package: greeter
config: { greeting: Hej }
routes:
  - { path: "/{endpoint_id}/hej", dispatch: greet }`,
    'more/greeter.mjs': greeter,
    'node_modules/greeter/package.json': '{ "exports": { "import": "./main.mjs" } }',
    'node_modules/greeter/main.mjs': greeter,
  });
  expect(await ask('GET', '/a2a/greet')).toBe('Hello a2a#acme');
  expect(await ask('POST', '/a2a/hej')).toBe('Hej a2a#acme');
  expect(await ask('GET', '/a2a/acme/agents')).toBe('agents');
  await gateway.close();
  expect(existsSync(`${folder}/more/closed`)).toBe(true);
});

const route = (...lines) => `modules:\n  - name: a2a\n    routes:\n      - ${lines.join('\n        ')}`;
const path = 'path: "/{endpoint_id}/x"';

test.each([
  ['', 'routes.yaml:1: The manifest needs a "modules" list'],
  ['modules:\n\t- name: a2a', 'routes.yaml:2: Syntax error. Tabs'],
  ['modules:\n  - name:\u00a0a2a\n    routes: []', 'routes.yaml:2 has a non-breaking space'],
  ['modules:\n  - name: a2b', 'routes.yaml:2: There is no module "a2b". Use one of a2a'],
  ['modules:\n  - name: x\n    package: python_engine', /routes.yaml:3: Cannot load "python_engine".*Python/],
  ['modules:\n  - name: x\n    package: ./plain.mjs', /routes.yaml:3: .*default export/],
  ['modules:\n  - !include gone.yaml', /routes.yaml:2: Cannot read .*gone.yaml: it does not exist/],
  ['modules:\n  - !inclde loop.yaml', 'routes.yaml:2: Syntax error. Unresolved tag: !inclde'],
  ['modules:\n  - !include loop.yaml', 'loop.yaml:2: loop.yaml includes itself'],
  [route(path, 'dispatch: nothing'), 'routes.yaml:5: The module "a2a" has no entry point "nothing". It has: dispatch_'],
  [route(path, 'dispatch: toString'), 'routes.yaml:5: The module "a2a" has no entry point'],
  [route(path), 'routes.yaml:4: Add "dispatch"'],
  [route(path, 'dispatch: sse', 'method: [GET]'), 'routes.yaml:6: Unknown key "method"'],
  [route(path, 'handler_type: websocket'), 'routes.yaml:5: handler_type: This gateway serves'],
  [route(path, 'dispatch: dispatch_a2a', 'auth: false'), 'routes.yaml:6: "dispatch_a2a" needs a signed-in caller'],
  [route('path: /x', 'dispatch: dispatch_a2a'), 'routes.yaml:4: "dispatch_a2a" serves a partition'],
  [route('path: "/{endpoint_id/x"', 'dispatch: sse'), 'routes.yaml:4: The path'],
  [route('path: /health', 'dispatch: sse'), "routes.yaml:4: /health is the gateway's own"],
  [route('{ path: /x, dispatch: sse }\n      - { path: /x/, dispatch: sse }'), /:5: POST \/x\/ is already mounted.*:4/],
  ['modules:\n  - name: one\n  - name: two', /:2: There is no.*\n.*:3: There is no/],
])('a mistake is reported with its file and line (%#)', async (content, message) => {
  const files = { 'routes.yaml': content, 'loop.yaml': '\n- !include loop.yaml', 'plain.mjs': 'export default {}' };
  await expect(serve(files)).rejects.toThrow(message);
});
