import type { AgentHandler } from '@a2a-gateway/handler';
import { type A2AConfig, config } from './config.ts';
import type { RemoteCheckpoint } from './remote-task.ts';

/**
 * Creates the `a2a` handler, which fronts a remote A2A 1.0 or 0.3 agent.
 *
 * @example
 * const daemon = createDaemon({ store, handlers: [createA2AHandler()], settings: { a2a_remote_url: url } });
 */
export function createA2AHandler(): AgentHandler<A2AConfig, RemoteCheckpoint> {
  // The SDK's client is large, so it loads with the first call.
  const load = (): Promise<typeof import('./remote-turn.ts')> => import('./remote-turn.ts');

  return {
    name: 'a2a',
    config,
    accepts: ['*/*'],
    keepsHistory: true,
    async *askModel(turn) {
      yield* (await load()).start(turn);
    },
    async *resume(turn, checkpoint) {
      yield* (await load()).resume(turn, checkpoint);
    },
    childOf: ({ taskId }) => taskId,
    answer: async (turn, checkpoint, reply) => (await load()).answer(turn, checkpoint, reply),
    cancel: async (turn, checkpoint) => (await load()).cancel(turn, checkpoint),
    health: async (settings) => (await load()).checkHealth(settings),
  };
}
