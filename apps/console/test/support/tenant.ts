import { randomUUID } from 'node:crypto';
import type { GatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';

/** A partition of its own, and ways to act in it from outside the browser. */
export function tenantOf(gateway: GatewayProcess, part = `t${randomUUID().slice(0, 8)}`) {
  const partition = `a2a#${part}`;
  const token = (subject: string, role?: string) => gateway.token({ subject, role, partitions: [partition] });

  async function call(method: string, route: string, body?: unknown, bearer = token('root', 'admin')) {
    const headers = { authorization: `Bearer ${bearer}`, 'content-type': 'application/json' };
    const response = await fetch(`${gateway.url}/a2a/${part}/${route}`, {
      method,
      headers,
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${route}: ${response.status} ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  }

  return {
    partition,
    token,
    api: (method: string, route: string, body?: unknown) => call(method, `api/${route}`, body),
    /** Starts a task, and gives its id. */
    async send(agentId: string, text: string, subject = 'alice', more: object = {}): Promise<string> {
      const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...more };
      const params = { message, configuration: { returnImmediately: true } };
      const body = { jsonrpc: '2.0', id: 1, method: 'SendMessage', params };
      return (await call('POST', `agents/${agentId}/`, body, token(subject))).result.task.id;
    },
    link: (page: string, params: Record<string, string> = {}, base = gateway.url) =>
      `${base}/console/#/${page}?${new URLSearchParams({ partition, ...params })}`,
  };
}
