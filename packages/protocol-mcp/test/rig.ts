import {
  createGateway,
  createLocalProvider,
  type GatewayOptions,
  signToken,
  type TokenGrant,
} from '@a2a-gateway/gateway-core';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { TasksClientExtension } from '@modelcontextprotocol/client/ext/tasks';
import { Client as OldClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OldTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { onTestFinished } from 'vitest';
import { createDaemon, type DaemonOptions, type Store } from '../../a2a-daemon/src/index.ts';
import { createScriptedHandler, type ScriptedHandler } from '../../a2a-daemon/test/support/scripted-handler.ts';
import { createMcpModule, type McpOptions } from '../src/index.ts';

export { gate } from '../../a2a-daemon/test/support/scripted-handler.ts';
export { openTestStore } from '../../a2a-daemon/test/support/stores.ts';
export type { Store };

const secret = 'a secret that only these tests use';
const info = { name: 'test', version: '1' };

interface Setup {
  handler?: ScriptedHandler;
  mcp?: Partial<McpOptions>;
  daemon?: Partial<DaemonOptions>;
  gateway?: Partial<GatewayOptions>;
  part?: string;
}

/** A replica with the agent `buyer`, for a new partition. It is closed when the test ends. */
export async function startReplica(store: Store, setup: Setup = {}) {
  const { handler = createScriptedHandler(), part = crypto.randomUUID() } = setup;
  const partition = `a2a#${part}`;
  const timing = { shutdownGraceMs: 0, pollMs: 25, flushMs: 10 };
  const daemon = createDaemon({ store, handlers: [handler], defaultAgentId: 'buyer', timing, ...setup.daemon });
  const approvalUrl = ({ publicUrl, taskId }) => `${publicUrl}/decide/${taskId}`;
  const mcp = daemon.guardStreams(createMcpModule({ engine: daemon.engine, approvalUrl, ...setup.mcp }));
  const errors: unknown[] = [];
  const logger = { debug() {}, info() {}, warn() {}, error: (...line) => void errors.push(line) };
  const { authenticate } = await createLocalProvider({ secret });
  const gateway = createGateway({
    ...{ modules: [daemon, mcp], authenticate: [daemon.authenticate, authenticate], logger },
    ...setup.gateway,
  });
  const { url: base } = await gateway.listen();
  onTestFinished(() => gateway.close());
  const operator = { partition, principal: { subject: 'dana', role: 'operator', partitions: [partition] } } as const;
  return {
    ...{ base, part, handler, daemon, gateway, errors, operator },
    url: `${base}/a2a/${part}/mcp`,
    /** As an operator. */
    tasks: daemon.tasks(operator),
    token: (grant: Partial<TokenGrant> = {}) =>
      signToken({ subject: 'alice', partitions: [partition], ...grant }, { secret }),
  };
}

export type Replica = Awaited<ReturnType<typeof startReplica>>;
type Endpoint = Pick<Replica, 'url' | 'token'>;

async function open(client, Transport, { url, token }: Endpoint, given?: string, more: object = {}) {
  const headers = { authorization: `Bearer ${given ?? (await token())}` };
  await client.connect(new Transport(new URL(url), { requestInit: { headers }, ...more }));
  onTestFinished(() => client.close());
  return client;
}

/** The official client of each revision. `call` gives the result's structured content, text and `isError`. */
export async function connect(revision: string, endpoint: Endpoint, token?: string, transportOptions?: object) {
  const isOld = revision === '2025-11-25';
  const client = isOld
    ? await open(new OldClient(info), OldTransport, endpoint, token, transportOptions)
    : await open(
        new Client(info, { versionNegotiation: { mode: 'auto' } }),
        StreamableHTTPClientTransport,
        endpoint,
        token,
      );
  return {
    client,
    async call(name: string, given: object, options?: object) {
      const params = { name, arguments: given };
      const result = await (isOld ? client.callTool(params, undefined, options) : client.callTool(params, options));
      const said = result.content.flatMap(({ text }) => text ?? []).join('\n');
      return { ...result.structuredContent, isError: result.isError, said, content: result.content };
    },
  };
}

export async function connectWithTasks(endpoint: Endpoint, capabilities: object = {}, token?: string) {
  const tasks = new TasksClientExtension();
  const client = new Client(info, { versionNegotiation: { mode: 'auto' }, capabilities, extensions: [tasks] });
  await open(client, StreamableHTTPClientTransport, endpoint, token);
  return tasks;
}
