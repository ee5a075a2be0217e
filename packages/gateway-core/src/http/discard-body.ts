import type { IncomingMessage } from 'node:http';
import { Pacer } from '../pacer.ts';

/**
 * Reads the rest of a refused request and drops it, since many clients finish sending before they look for a reply.
 * Node would do the same at full speed: 150 refused uploads then made each turn of the event loop read 300 MB.
 */
export function createBodyDiscarder(): (request: IncomingMessage) => void {
  const pacer = new Pacer();
  return (request) => {
    if (request.complete || request.destroyed || request.listenerCount('data') > 0) return;
    request.on('data', () => {
      const turn = pacer.turn(undefined);
      if (!turn) return;
      request.pause();
      void turn.then(() => request.resume());
    });
    // Node leaves a request alone only if reading has begun before its response ends.
    request.read();
  };
}
