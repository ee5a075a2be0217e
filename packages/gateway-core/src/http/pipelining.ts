import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Socket } from 'node:net';

const maxWaiting = 100;

/**
 * Makes a pipelined request wait until those before it on its connection are answered. Node would serve them all at
 * once and keep every reply, and it never closes one whose turn did not come.
 */
export function createPipeline(): (response: ServerResponse) => Promise<void> {
  const waitingOn = new WeakMap<Socket, number>();
  return async (response) => {
    const { socket } = response.req;
    const waiting = (waitingOn.get(socket) ?? 0) + 1;
    waitingOn.set(socket, waiting);
    if (waiting > maxWaiting) socket.destroy();
    await once(response, 'socket');
    waitingOn.set(socket, (waitingOn.get(socket) ?? 1) - 1);
  };
}
