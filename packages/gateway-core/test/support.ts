import { once } from 'node:events';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createGateway, createLocalProvider, createLogger, signToken } from '../src/index.ts';

export const secret = 'a-secret-for-tests';

export function moduleOf(routes, extra = {}) {
  return {
    name: 'test',
    entryPoints: Object.fromEntries(routes.map((route, index) => [index, route.serve])),
    routes: routes.map((route, index) => ({ methods: ['GET'], ...route, entryPoint: String(index) })),
    ...extra,
  };
}

export function describeRequest(request, response, { principal, partition, publicUrl }) {
  response.json({ params: request.params, principal, partition, publicUrl });
}

export const echo = moduleOf([
  { path: '/{endpoint_id}/who', serve: describeRequest },
  { path: '/{endpoint_id}/{part_id}/who', serve: describeRequest },
  { path: '/open', auth: false, serve: describeRequest },
  {
    path: '/json',
    methods: ['POST'],
    auth: false,
    serve: async (_request, response, context) => void response.json({ got: await context.readJson() }),
  },
]);

export function captureLogs() {
  const logs = [];
  return { logs, logger: createLogger({ destination: { write: (line) => logs.push(JSON.parse(line)) } }) };
}

export async function start(options = {}) {
  const { logs, logger } = captureLogs();
  const gateway = createGateway({ modules: [echo], logger, ...(await createLocalProvider({ secret })), ...options });
  onTestFinished(() => gateway.close());
  const { url, port, server } = await gateway.listen();
  return {
    gateway,
    url,
    port,
    server,
    logs,
    call: (path, init) => call(url + path, init),
    login: (username, password, headers) =>
      call(`${url}/auth/token`, { body: new URLSearchParams({ username, password }).toString(), headers }),
  };
}

/** Uses node:http, because fetch hides redirects and will not send a Host of our choosing. */
export async function call(url, { token, body, method = body === undefined ? 'GET' : 'POST', headers } = {}) {
  const sent = request(url, { method, headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } });
  const [response] = await once(sent.end(body), 'response');
  const reply = await text(response);
  const isJson = reply && response.headers['content-type']?.includes('json');
  return { status: response.statusCode, headers: response.headers, body: isJson ? JSON.parse(reply) : reply };
}

export function tokenFor(subject, ...partitions) {
  return signToken({ subject, partitions }, { secret });
}

export function unsigned(claims) {
  const encode = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
  return `${encode({ alg: 'none', typ: 'JWT' })}.${encode(claims)}.`;
}

export const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

export async function writeFiles(files) {
  const folder = await mkdtemp(join(tmpdir(), 'gateway-core-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    await writeFile(join(folder, name), content);
  }
  return folder;
}
