import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

export interface RemoteProxy {
  url: string;
  /** How many WebSockets are open. */
  webSockets(): number;
  /** Cuts the WebSockets, and leaves HTTP streams alone. */
  cutWebSockets(): void;
  close(): Promise<void>;
}

/**
 * A loopback proxy whose WebSocket clients look to OpenClaw like another machine, so that they need pairing.
 * HTTP passes through unchanged.
 */
export async function startRemoteProxy(target: string): Promise<RemoteProxy> {
  const isWebSocket = new Map<Socket, boolean>();
  const server = createServer((client) => {
    isWebSocket.set(client, false);
    const upstream = connect(Number(new URL(target).port), '127.0.0.1');
    client.once('data', (first: Buffer) => {
      const head = first.toString('latin1');
      const upgrade = /^upgrade: websocket/im.test(head);
      isWebSocket.set(client, upgrade);
      // RFC 5737 reserves this address for examples. It is only ever a header's value.
      upstream.write(upgrade ? head.replace('\r\n', '\r\nX-Forwarded-For: 192.0.2.1\r\n') : first);
      client.pipe(upstream).pipe(client);
    });
    const drop = (): void => {
      isWebSocket.delete(client);
      client.destroy();
      upstream.destroy();
    };
    client.on('close', drop).on('error', drop);
    upstream.on('error', drop);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    webSockets: () => [...isWebSocket.values()].filter(Boolean).length,
    cutWebSockets() {
      for (const [socket, upgraded] of isWebSocket) if (upgraded) socket.destroy();
    },
    async close() {
      for (const socket of isWebSocket.keys()) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
