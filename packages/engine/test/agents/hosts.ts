import { type AgentHandler, HandlerError } from '@a2a-gateway/handler';
import { z } from 'zod';
import { createBackend, type Run } from '../tasks/rig.ts';

/** A handler for backends at several addresses, each of which knows only its own runs and checks its key. */
export function createHosts(overrides: Partial<AgentHandler> = {}) {
  const prefix = crypto.randomUUID();
  const hosts = new Map<string, ReturnType<typeof addHost>>();
  function addHost(name: string, slots = Number.POSITIVE_INFINITY) {
    const backend = createBackend();
    const open = (run: Run) => !run.steps.includes('end') && run.cancels === 0;
    const host = Object.assign(backend, {
      url: `http://${name}.${prefix}.invalid`,
      key: `key-${name}`,
      keysSeen: [] as string[],
      tries: 0,
      isDown: false,
      retryAfterMs: undefined as number | undefined,
      openRuns: () => backend.runs.filter(open),
      isFull: () => backend.runs.filter(open).length >= slots,
    });
    hosts.set(host.url, host);
    return host;
  }
  function reach({ url, key }) {
    const host = hosts.get(url);
    if (!host || host.isDown) {
      const options = { code: 'unreachable', notStarted: true, retryAfterMs: host?.retryAfterMs } as const;
      throw new HandlerError(`Cannot connect. Check url.`, options);
    }
    host.keysSeen.push(key);
    if (key !== host.key) throw new HandlerError('The key was refused.', { code: 'unauthorized' });
    return host;
  }
  const handler = {
    name: 'remote',
    accepts: ['text/plain', 'application/json'],
    config: { schema: z.object({ url: z.string(), key: z.string() }), secrets: ['key'], addresses: ['url'] },
    async *askModel(turn) {
      const known = hosts.get(turn.config.url);
      if (known) known.tries++;
      const host = reach(turn.config);
      if (host.isFull()) throw new HandlerError('Busy.', { code: 'busy' });
      yield* host.handler.askModel(turn);
    },
    resume: (turn, checkpoint) => reach(turn.config).handler.resume(turn, checkpoint),
    answer: async (turn, checkpoint, reply) => reach(turn.config).handler.answer(turn, checkpoint, reply),
    cancel: async (turn, checkpoint) => reach(turn.config).handler.cancel(turn, checkpoint),
    health: async (config) => void reach(config),
    ...overrides,
  } as AgentHandler;
  return { handler, addHost };
}

export const at = ({ url, key }) => ({ url, key });
