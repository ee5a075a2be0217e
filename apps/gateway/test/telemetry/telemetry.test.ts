import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import {
  type CliOptions,
  type GatewayProcess,
  startGatewayProcess,
} from '@a2a-gateway/testbed/gateway/gateway-process';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig } from '../../src/config/config.ts';

const timeout = 60_000;
const [traceId, callerSpanId] = ['ab'.repeat(16), 'cd'.repeat(8)];
const traceparent = `00-${traceId}-${callerSpanId}-01`;

async function startCollector(status = 200) {
  const exports: { path?: string; headers: IncomingHttpHeaders; body: Buffer }[] = [];
  const server = createServer(async (request, response) => {
    exports.push({ path: request.url, headers: request.headers, body: await buffer(request) });
    response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { exports, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

async function start({ env, cwd }: CliOptions) {
  const hermes = await startFakeHermes();
  onTestFinished(() => hermes.close());
  const backend = { HERMES_API_URL: hermes.url, HERMES_API_KEY: hermes.apiKey };
  const gateway = await startGatewayProcess({ cwd, env: { ...backend, GATEWAY_LOG_LEVEL: 'debug', ...env } });
  onTestFinished(async () => void (await gateway.stop()));
  return { hermes, gateway };
}

async function send(gateway: GatewayProcess, text: string, headers = {}) {
  const message = { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }] };
  const reply = await fetch(gateway.agentUrl(), {
    method: 'POST',
    headers: { authorization: `Bearer ${gateway.token()}`, ...headers },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params: { message } }),
  });
  return JSON.parse(await reply.text()).result.task;
}

function attributesOf({ attributes }: { attributes: { key: string; value: object }[] }) {
  return Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));
}

test('the trace reaches the backend, and prompts and secrets reach no telemetry', { timeout }, async () => {
  const collector = await startCollector();
  const { hermes, gateway } = await start({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: collector.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      GATEWAY_METRICS_PUBLIC: '1',
    },
  });
  hermes.on('MARKER-fails', [{ fail: 'Cannot answer MARKER-fails' }]);
  const completed = await send(gateway, 'MARKER-succeeds', { traceparent });
  const failed = await send(gateway, 'MARKER-fails');
  await send(gateway, 'unsampled', { traceparent: traceparent.replace(/01$/, '00') });
  expect(JSON.stringify(completed.artifacts)).toContain('MARKER');
  expect(JSON.stringify(failed.status)).toContain('MARKER');
  const metrics = await (await fetch(`${gateway.url}/metrics`)).text();
  expect(await gateway.stop()).toBe(0);

  const resources = collector.exports.flatMap(({ body }) => JSON.parse(String(body)).resourceSpans);
  const spans = resources.flatMap(({ scopeSpans }) => scopeSpans[0].spans);
  expect(attributesOf(resources[0].resource)).toMatchObject({ 'service.name': 'a2a-gateway' });
  expect(spans).toMatchObject([
    { name: 'invoke_agent hermes', traceId, parentSpanId: callerSpanId },
    { traceId: expect.not.stringMatching(traceId), status: { code: 2 } },
  ]);
  expect(spans[0].status.code).toBeFalsy();
  expect(attributesOf(spans[0])).toMatchObject({ 'a2a.task.id': completed.id, 'a2a.task.state': 'completed' });
  expect(hermes.runs.map(({ headers }) => headers.traceparent)).toEqual([
    ...spans.map((span) => `00-${span.traceId}-${span.spanId}-01`),
    expect.stringMatching(`^00-${traceId}-.{16}-00$`),
  ]);

  expect(metrics).toContain('a2a_tasks_total{handler="hermes",state="failed"} 1');
  expect(gateway.stdout()).toContain('/a2a/acme/agents/');
  const everything = [metrics, JSON.stringify(resources), gateway.stdout(), gateway.stderr()].join('\n');
  const tokenHeader = gateway.token().split('.')[0] ?? '';
  for (const secret of ['MARKER', hermes.apiKey, tokenHeader]) expect(everything).not.toContain(secret);
});

test('.env configures the protobuf exporter, and a refusing collector only gets a warning', { timeout }, async () => {
  const collector = await startCollector(401);
  const [cwd, data] = [await mkdtemp(join(tmpdir(), 'otel-')), await createDataDirectory()];
  onTestFinished(() => rm(cwd, { recursive: true }).then(data.remove));
  const lines = [
    `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=${collector.url}/spans`,
    'OTEL_EXPORTER_OTLP_HEADERS=x-api-key=collector-secret',
    'OTEL_SERVICE_NAME=agents-eu',
    'OTEL_TRACES_SAMPLER=parentbased_always_off',
  ];
  await writeFile(join(cwd, '.env'), lines.join('\n'));
  const { gateway } = await start({ cwd, env: { GATEWAY_DATA_DIR: data.path } });
  const [traced, untraced] = [await send(gateway, 'Hi', { traceparent }), await send(gateway, 'Hi')];
  expect(await gateway.stop()).toBe(0);

  expect(collector.exports).toMatchObject([
    { path: '/spans', headers: { 'content-type': 'application/x-protobuf', 'x-api-key': 'collector-secret' } },
  ]);
  const found = ['agents-eu', traced.id, untraced.id].map((text) => collector.exports[0]?.body.includes(text));
  expect(found).toEqual([true, true, false]);
  expect(gateway.stdout()).toContain('could not export traces');
  expect(gateway.stdout()).not.toContain('collector-secret');
});

test.runIf(hasPostgres)("one scrape has every worker's metrics", { timeout }, async () => {
  const postgres = await startPostgres();
  onTestFinished(() => postgres.close());
  const { gateway } = await start({ env: { DATABASE_URL: await postgres.createDatabase(), GATEWAY_WORKERS: '2' } });
  await Promise.all([1, 2, 3, 4].map(() => send(gateway, 'Hi')));
  const headers = { authorization: `Bearer ${gateway.token({ role: 'admin' })}` };
  const metrics = await (await fetch(`${gateway.url}/metrics`, { headers })).text();
  const counts = [...metrics.matchAll(/^a2a_tasks_total\{handler="hermes",state="completed",worker="\d"\} (\d+)/gm)];
  expect(counts).toHaveLength(2);
  expect(counts.reduce((sum, [, count]) => sum + Number(count), 0)).toBe(4);
  expect(metrics).toMatch(/^a2a_time_to_first_token_seconds_bucket\{le="\+Inf",handler="hermes",worker="2"\} \d/m);
});

test.each([
  {},
  { OTEL_SERVICE_NAME: 'agents' },
  { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318', OTEL_SDK_DISABLED: 'true' },
  { OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318', OTEL_TRACES_EXPORTER: 'none' },
])('traces stay off with %j', async (env) => {
  expect((await loadConfig(env)).tracing).toBeUndefined();
});

test('a protocol that is not offered is named, with those that are', async () => {
  await expect(loadConfig({ OTEL_TRACES_EXPORTER: 'otlp', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' })).rejects.toThrow(
    'OTEL_EXPORTER_OTLP_PROTOCOL must be one of http/protobuf, http/json',
  );
});

test.each([
  [{ OTEL_TRACES_SAMPLER: 'xray' }, { sampler: 'parentbased_always_on' }],
  [{ OTEL_TRACES_SAMPLER_ARG: 'endpoint=http://127.0.0.1:2000' }, { ratio: 1 }],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, { protocol: 'http/protobuf' }],
  [{ OTEL_SDK_DISABLED: 'maybe' }, { ratio: 1 }],
  [{ OTEL_TRACES_EXPORTER: 'console,OTLP' }, { ratio: 1 }],
  [{ OTEL_TRACES_EXPORTER: 'console' }, undefined],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: '127.0.0.1:4317' }, undefined],
])('%j gets a warning, and the gateway goes on', async (env, tracing) => {
  const config = await loadConfig({ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318', ...env });
  expect(config).toMatchObject({ tracing, warnings: [expect.stringContaining(Object.keys(env)[0])] });
});
