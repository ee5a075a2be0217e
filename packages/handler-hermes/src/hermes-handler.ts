import type { AgentEvent, AgentHandler, Turn } from '@a2a-gateway/handler';
import { createHttpClient, type HttpClientOptions } from '@a2a-gateway/handler/http';
import { deliver, note, notes } from './approvals.ts';
import { chat } from './chat.ts';
import { configSpec, type HermesConfig } from './config.ts';
import { HermesApi } from './hermes-api.ts';
import { type HermesCheckpoint, RunFollower } from './run-follower.ts';
import { toRunRequest } from './to-request.ts';

/** Creates the handler for agents whose `agent_type` is `hermes`. One serves any number of Hermes instances. */
export function createHermesHandler(options?: HttpClientOptions): AgentHandler<HermesConfig, HermesCheckpoint> {
  const http = createHttpClient(options);
  /** The runs that this process streams, by id, so that `answer` can tell them of a reply. */
  const streamed = new Map<string, RunFollower>();

  async function* run(api: HermesApi, turn: Turn<HermesConfig>): AsyncGenerator<AgentEvent<HermesCheckpoint>> {
    turn.signal.throwIfAborted();
    const runId = await api.createRun(toRunRequest(turn), turn.conversationKey);
    yield { type: 'checkpoint', checkpoint: { runId } };
    const follower = new RunFollower(api, runId, turn);
    streamed.set(runId, follower);
    try {
      yield* follower.follow('stream');
    } finally {
      streamed.delete(runId);
    }
  }

  return {
    name: 'hermes',
    config: configSpec,
    accepts: ['text/plain', 'application/json', 'image/*'],

    askModel: (turn) => (turn.mode === 'chat' ? chat : run)(new HermesApi(http, turn), turn),

    async answer(turn, { runId }, reply) {
      const delivery = deliver(new HermesApi(http, turn), runId, reply);
      const followed = streamed.get(runId)?.approvals.replying(reply.pauseId, delivery);
      return (await delivery) || followed ? undefined : { runId, missedApproval: true };
    },

    async *resume(turn, { runId, missedApproval }) {
      const follower = new RunFollower(new HermesApi(http, turn), runId, turn);
      if (missedApproval) yield note(notes.missed);
      else follower.approvals.inherit(turn.reply);
      yield* follower.follow('status');
    },

    cancel: (turn, { runId }) => new HermesApi(http, turn).stop(runId),
    health: (config) => new HermesApi(http, { config }).checkHealth(),
    close: () => http.close(),
  };
}
