import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** One request to DynamoDB. */
export interface Call {
  operation: string;
  input: Record<string, unknown>;
  /** Passes the request on, with this input if one is given. */
  forward(input?: object): Promise<Answer>;
}

export interface Answer {
  status: number;
  body: object;
  headers?: Record<string, string>;
}

export interface FaultyProxy {
  endpoint: string;
  /** Decides each call's fate. `drop` closes the connection with no answer. Default: forward it. */
  intercept: ((call: Call) => Promise<Answer | 'drop'> | Answer | 'drop') | undefined;
  close(): Promise<void>;
}

/** An error as DynamoDB sends it. */
export function refusal(name: string, status = 400): Answer {
  return { status, body: { __type: `com.amazonaws.dynamodb.v20120810#${name}`, message: 'Injected' } };
}

/** Stands in front of an emulator, and adds the failures that only the real service has. */
export async function startFaultyProxy(target: string): Promise<FaultyProxy> {
  const server = createServer(async (request, response) => {
    const input = JSON.parse(await text(request));
    const names = ['authorization', 'content-type', 'x-amz-date', 'x-amz-target'];
    const headers = Object.fromEntries(names.map((name) => [name, String(request.headers[name])]));
    const forward = async (sent: object = input): Promise<Answer> => {
      const answer = await fetch(target, { method: 'POST', headers, body: JSON.stringify(sent) });
      return { status: answer.status, body: (await answer.json()) as object };
    };
    const operation = String(headers['x-amz-target']).replace(/.*\./, '');
    const answer = await (proxy.intercept ? proxy.intercept({ operation, input, forward }) : forward());
    if (answer === 'drop') response.destroy();
    else
      response
        .writeHead(answer.status, { 'content-type': 'application/x-amz-json-1.0', ...answer.headers })
        .end(JSON.stringify(answer.body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy: FaultyProxy = {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    intercept: undefined,
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return proxy;
}
