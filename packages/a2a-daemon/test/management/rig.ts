import { randomUUID } from 'node:crypto';
import { createLocalProvider, signToken, type TokenGrant } from '@a2a-gateway/gateway-core';
import { HandlerError } from '@a2a-gateway/handler';
import { expect } from 'vitest';
import { z } from 'zod';
import type { DaemonOptions } from '../../src/index.ts';
import { createScriptedHandler, startTestGateway } from '../support/gateway.ts';

export const mask = '********';
/** Nothing connects to these. */
export const sharedUrl = 'http://shared.test';
export const ownUrl = 'http://own.test';

const secret = 'a secret for the management tests';

/** A scripted handler with an address and a secret. Its health depends on the host's name and the key. */
export function createBackendHandler(name: string, keyName = `${name}_api_key`) {
  const urlName = `${name}_api_url`;
  const checked: Record<string, unknown>[] = [];
  const schema = z.object({
    [urlName]: z.url(),
    [keyName]: z.string().optional(),
    [`${name}_timeout`]: z.coerce.number().positive().default(300),
  });
  return {
    ...createScriptedHandler({ name }),
    checked,
    config: { schema, secrets: [keyName], addresses: [urlName] },
    async health(config: unknown): Promise<void> {
      const settings = config as Record<string, string>;
      checked.push(settings);
      const { hostname } = new URL(String(settings[urlName]));
      if (hostname === 'silent.test') await new Promise(() => {});
      if (hostname === 'faulty.test') throw new Error(`crashed with ${settings[keyName]}`);
      if (hostname === 'down.test') throw new HandlerError('No connection.', { code: 'unreachable' });
      if (settings[keyName] === 'wrong') throw new HandlerError('Key refused.', { code: 'unauthorized' });
    },
  };
}

/** Replies are read loosely, as a script would. */
export type Reply = { status: number; body: ReturnType<typeof JSON.parse> };

export async function startRig(options: Partial<DaemonOptions> = {}) {
  const hermes = createBackendHandler('hermes');
  const provider = await createLocalProvider({ secret });
  const gateway = await startTestGateway(
    {
      handlers: [hermes, createBackendHandler('other')],
      settings: { hermes_api_url: sharedUrl, hermes_api_key: 'shared-key', other_api_url: sharedUrl },
      ...options,
    },
    { authenticate: [(request) => gateway.daemon.authenticate(request), provider.authenticate] },
  );

  function client(part: string, credentials: string | Promise<string>) {
    async function request(method: string, path: string, body?: unknown, headers = {}): Promise<Response> {
      return fetch(gateway.url + path, {
        method,
        headers: { authorization: `Bearer ${await credentials}`, ...headers },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
    }
    async function json(...args: Parameters<typeof request>): Promise<Reply> {
      const response = await request(...args);
      return { status: response.status, body: JSON.parse((await response.text()) || 'null') };
    }
    const api = (method: string, path: string, body?: unknown) => json(method, `/a2a/${part}/api/${path}`, body);
    return {
      request,
      json,
      api,
      raw: async (method: string, path: string, { headers, body }: { headers: object; body?: string }) =>
        fetch(`${gateway.url}/a2a/${part}/api/${path}`, {
          method,
          body,
          headers: { authorization: `Bearer ${await credentials}`, ...headers },
        }),
      get: async (path: string) => (await api('GET', path)).body,
      async graphql(query: string, variables?: object) {
        const { status, body } = await json('POST', '/a2a/a2a_core_graphql', { query, variables }, { 'part-id': part });
        expect(status).toBe(200);
        return body;
      },
      /** Resolves to the task's id once it has ended or paused, or at once. */
      async send(text: string, { agent = 'a2a-hermes-agent', returnImmediately = false } = {}): Promise<string> {
        const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }] };
        const { body } = await json('POST', `/a2a/${part}/agents/${agent}`, {
          ...{ jsonrpc: '2.0', id: 1, method: 'SendMessage' },
          params: { message, configuration: { returnImmediately } },
        });
        expect(body.error).toBeUndefined();
        return body.result.task.id;
      },
      async stream(path: string) {
        const response = await request('GET', `/a2a/${part}/api/${path}`);
        expect(response.status).toBe(200);
        const events: { event: string; data: Reply['body'] }[] = [];
        const ended = (async () => {
          let rest = '';
          for await (const text of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
            const frames = (rest + text).split('\n\n');
            rest = frames.pop() ?? '';
            for (const frame of frames) {
              const [, event, data = ''] = /event: ?(.*)\ndata: ?(.*)/.exec(frame) ?? [];
              if (event) events.push({ event, data: JSON.parse(data) });
            }
          }
        })();
        return { events, ended };
      },
    };
  }

  /** A partition of its own, and someone in each role. */
  function tenant(part: string = randomUUID()) {
    const partition = `a2a#${part}`;
    const as = (grant: TokenGrant) => client(part, signToken({ partitions: [partition], ...grant }, { secret }));
    return {
      ...{ part, partition, as },
      admin: as({ subject: 'root', role: 'admin' }),
      operator: as({ subject: 'olga', role: 'operator' }),
      approver: as({ subject: 'paula', role: 'approver' }),
      alice: as({ subject: 'alice' }),
      bob: as({ subject: 'bob' }),
    };
  }

  return { ...gateway, hermes, client, tenant };
}

export type Rig = Awaited<ReturnType<typeof startRig>>;

export function refusal(status: number, detail: string): Reply {
  return { status, body: { detail: expect.stringContaining(detail) } };
}
