import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

/** A way to a database on loopback that can stop passing bytes, as a network can, with no error on either side. */
export interface DatabaseLink {
  url: string;
  /** With `replies`, requests still arrive, as they do from a client that froze just after sending. */
  hang(what?: 'everything' | 'replies'): void;
  resume(): void;
  /** Closes every connection, as a proxy that restarts does, and each new one until `resume`. */
  drop(): void;
  /** Leads new connections to another loopback port, as a changed DNS record does. Open ones stay where they are. */
  leadTo(port: number): void;
  close(): void;
}

export async function startDatabaseLink(databaseUrl: string): Promise<DatabaseLink> {
  const url = new URL(databaseUrl);
  const target = { host: '127.0.0.1', port: Number(url.port), noDelay: true };
  const sockets = new Map<Socket, 'requests' | 'replies'>();
  let hanging: string | undefined;

  function apply(): void {
    for (const [socket, carries] of sockets) {
      if (hanging === 'everything' || hanging === carries) socket.pause();
      else socket.resume();
    }
  }

  function relay(from: Socket, to: Socket, carries: 'requests' | 'replies'): void {
    sockets.set(from, carries);
    from.on('data', (bytes) => to.write(bytes)).on('error', () => {});
    from.on('close', () => {
      sockets.delete(from);
      to.end();
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    if (hanging === 'dropped') return void client.destroy();
    const database = connect(target);
    relay(client, database, 'requests');
    relay(database, client, 'replies');
    apply();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  url.port = String((server.address() as AddressInfo).port);

  return {
    url: url.href,
    hang(what = 'everything') {
      hanging = what;
      apply();
    },
    resume() {
      hanging = undefined;
      apply();
    },
    drop() {
      hanging = 'dropped';
      for (const socket of sockets.keys()) socket.destroy();
    },
    leadTo(port) {
      target.port = port;
    },
    close() {
      server.close();
      for (const socket of sockets.keys()) socket.destroy();
    },
  };
}
