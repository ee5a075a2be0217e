import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** Serves a gateway under `/tools/a2a`, and nowhere else. While it is down, it answers 502. */
export async function startPrefixProxy(target: string) {
  const prefix = '/tools/a2a';
  let down = false;
  const server = createServer((incoming, outgoing) => {
    const { url = '', method, headers } = incoming;
    if (down || !url.startsWith(`${prefix}/`)) return void outgoing.writeHead(down ? 502 : 404).end();
    const forwarded = request(target + url.slice(prefix.length), { method, headers }, (reply) =>
      outgoing.destroyed
        ? reply.destroy()
        : pipeline(reply, outgoing.writeHead(reply.statusCode!, reply.headers), () => {}),
    );
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${prefix}`,
    setDown(value: boolean) {
      down = value;
      server.closeAllConnections();
    },
    close() {
      server.close().closeAllConnections();
    },
  };
}
