import type { TestGateway } from '../support/gateway.ts';

interface CallOptions {
  agentId?: string;
  part?: string;
  subject?: string;
  headers?: Record<string, string>;
}

/** A JSON-RPC request to an agent. */
export async function post(gateway: TestGateway, method: string, params: object, options: CallOptions = {}) {
  const { agentId, part = 'acme', subject = 'alice', headers } = options;
  return fetch(gateway.agentUrl(agentId, part), {
    method: 'POST',
    headers: { ...headers, authorization: `Bearer ${await gateway.token({ subject, partitions: [`a2a#${part}`] })}` },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
  });
}

export async function call(...request: Parameters<typeof post>) {
  return JSON.parse(await (await post(...request)).text());
}

export function message(text: string, taskId?: string) {
  return { messageId: crypto.randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId };
}

export async function send(
  gateway: TestGateway,
  text: string,
  { taskId, configuration, ...options }: CallOptions & { taskId?: string; configuration?: object } = {},
) {
  const { result, error } = await call(
    gateway,
    'SendMessage',
    { message: message(text, taskId), configuration },
    options,
  );
  if (error) throw new Error(error.message);
  return result.task;
}
