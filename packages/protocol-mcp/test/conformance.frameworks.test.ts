import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { globSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensurePackages } from '@a2a-gateway/testbed/npm/ensure-packages';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { openTestStore, type Replica, type Store, startReplica } from './rig.ts';

let store: Store;
let suite: string;
beforeAll(async () => {
  suite = await ensurePackages('mcp-conformance', ['@modelcontextprotocol/conformance@0.2.0-alpha.12']);
  store = await openTestStore();
  return store.close;
});

const files = (...types: string[]) => ({
  type: 'artifact',
  artifact: { id: 'a', parts: types.map((mediaType) => ({ type: 'file', mediaType, base64: 'YQ==' })) },
});
const pause = (ms: number) => ({ wait: sleep(ms, undefined, { ref: false }) });
const note = (detail: string) => ({ type: 'progress', progress: { kind: 'note', detail } });

/** The suite calls tools of its own. Each is played by the agent, as these steps. */
const fixtures = {
  test_simple_text: () => ['Text'],
  test_image_content: () => [files('image/png')],
  test_audio_content: () => [files('audio/wav')],
  test_embedded_resource: () => [files('text/plain')],
  test_multiple_content_types: () => ['Text', files('image/png', 'text/plain')],
  test_error_handling: () => [{ fail: 'It failed' }],
  test_tool_with_progress: () => [note('one'), pause(700), note('two'), pause(1_400)],
  greet: ({ name }) => [`Hello, ${name}!`],
  slow_compute: ({ seconds }) => [pause(seconds * 1000), 'Done'],
  failing_job: () => [pause(500), { fail: 'It failed' }],
  protocol_error_job: () => [{ throws: new Error('It crashed') }],
  confirm_delete: () => [{ ask: 'Delete it?' }],
  multi_input: () => [{ ask: 'One?' }, { ask: 'Two?' }],
};

/** Adds the token that the suite lacks, and turns its calls into ours. Replies pass unchanged. */
async function startAdapter({ base, url, token, handler }: Replica): Promise<string> {
  const authorization = `Bearer ${await token()}`;
  const server = createServer(async (incoming, response) => {
    const { 'content-length': _length, ...headers } = incoming.headers;
    const sent = await text(incoming);
    const message = sent ? JSON.parse(sent) : {};
    const { method, params } = message;
    if (method === 'tools/call' && Object.hasOwn(fixtures, params.name)) {
      if (headers['mcp-name'] === params.name) headers['mcp-name'] = 'ask_buyer';
      // This one must never be a task, and each of ours is one for a client that can take it.
      if (params.name === 'greet') delete params._meta?.['io.modelcontextprotocol/clientCapabilities']?.extensions;
      params.arguments = { message: handler.script(...fixtures[params.name](params.arguments)) };
      params.name = 'ask_buyer';
    }
    for (const { content } of Object.values(params?.inputResponses ?? {})) if (content) content.answer = 'yes';
    request(base + incoming.url, { method: incoming.method, headers: { ...headers, authorization } }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    ).end(sent && JSON.stringify(message));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return url.replace(base, `http://127.0.0.1:${server.address().port}`);
}

// Each scenario, how many of its checks pass, and those that fail. docs/conformance.md says why they do.
test.each([
  ['server-initialize', 2],
  ['ping', 2],
  [
    'server-stateless',
    24,
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
  ['tools-list', 3],
  ['tools-call-simple-text', 2],
  ['tools-call-image', 2],
  ['tools-call-audio', 2],
  ['tools-call-embedded-resource', 2],
  ['tools-call-mixed-content', 2],
  ['tools-call-error', 2],
  ['tools-call-with-progress', 2],
  ['dns-rebinding-protection', 2],
  [
    'caching',
    4,
    'sep-2549-prompts-list-caching-hints',
    'sep-2549-resources-list-caching-hints',
    'sep-2549-resources-templates-list-caching-hints',
  ],
  ['http-header-validation', 14],
  ['tasks-lifecycle', 8, 'sep-2663-tasks-get-status-failed'],
  ['tasks-capability-negotiation', 5],
  ['tasks-wire-fields', 4],
  ['tasks-request-state-removal', 3],
  ['tasks-mrtr-input', 3, 'tasks-mrtr-partial-fulfillment'],
  ['tasks-request-headers', 5],
  ['tasks-dispatch-and-envelope', 9],
])('%s', async (scenario, passes, ...failures) => {
  const url = await startAdapter(await startReplica(store));
  const results = mkdtempSync(join(tmpdir(), 'mcp-conformance-'));
  onTestFinished(() => rmSync(results, { recursive: true }));
  const args = ['node_modules/.bin/conformance', 'server', '--url', url, '--scenario', scenario, '-o', results];
  await once(execFile(process.execPath, args, { cwd: suite }), 'close');
  const checks = JSON.parse(readFileSync(globSync(`${results}/*/checks.json`)[0], 'utf8'));
  const idsOf = (wanted: string) => checks.filter(({ status }) => status === wanted).map(({ id }) => id);
  expect([idsOf('SUCCESS').length, ...idsOf('FAILURE')]).toEqual([passes, ...failures]);
});
