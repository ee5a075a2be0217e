import type { AgentHandler } from '@a2a-gateway/handler';
import { createHttpClient, type HttpClientOptions } from '@a2a-gateway/handler/http';
import { deliver, note, notes } from './approvals.ts';
import { chat } from './chat.ts';
import { configSpec, type HermesConfig } from './config.ts';
import { HermesApi } from './hermes-api.ts';
import { type HermesCheckpoint, RunFollower } from './run-follower.ts';

/** Creates the handler for agents whose `agent_type` is `hermes`. One serves any number of Hermes instances. */
export function createHermesHandler(options?: HttpClientOptions): AgentHandler<HermesConfig, HermesCheckpoint> {
  const http = createHttpClient(options);
  /** The runs that this process streams, by id, so that `answer` can tell them of a reply. */
  const streamed = new Map<string, RunFollower>();

  return {
    name: 'hermes',
    config: configSpec,
    accepts: ['text/plain', 'application/json', 'image/*'],

    askModel(turn) {
      const api = new HermesApi(http, turn);
      return turn.mode === 'chat' ? chat(api, turn) : RunFollower.start(api, turn, streamed);
    },

    async answer(turn, { runId }, reply) {
      const delivery = deliver(new HermesApi(http, turn), runId, reply);
      const followed = streamed.get(runId)?.approvals.replying(reply.pauseId, delivery);
      return (await delivery) || followed ? undefined : { runId, missedApproval: true };
    },

    async *resume(turn, { runId, missedApproval }) {
      const follower = new RunFollower(new HermesApi(http, turn), runId, turn);
      if (missedApproval) yield note(notes.missed);
      else follower.approvals.inherit(turn.reply);
      yield* follower.finish();
    },

    cancel: (turn, { runId }) => new HermesApi(http, turn).stop(runId),
    health: (config) => new HermesApi(http, { config }).checkHealth(),
    close: () => http.close(),
  };
}
