import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A webhook receiver on loopback that ends with the test. Set `answer` to have it do other than accept. */
export async function startReceiver() {
  const requests: { path?: string; headers: IncomingHttpHeaders; body: ReturnType<typeof JSON.parse> }[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: JSON.parse(await text(request)) });
    receiver.answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const receiver = {
    ...{ port, requests, url: `http://127.0.0.1:${port}/hook`, connections: 0 },
    answer: (response: ServerResponse): unknown => response.end(),
    /** The state in each 1.0 notification, in lower case and without its prefix. */
    states: () => requests.map(({ body }) => body.task.status.state.replace('TASK_STATE_', '').toLowerCase()),
  };
  server.on('connection', () => receiver.connections++);
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return receiver;
}
