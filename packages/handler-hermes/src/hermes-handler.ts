import type { AgentHandler } from '@a2a-gateway/handler';
import { createHttpClient, type HttpClientOptions } from '@a2a-gateway/handler/http';
import { deliverNamed, requestIdOf } from './approvals/named-approvals.ts';
import { deliverUnnamed } from './approvals/unnamed-approvals.ts';
import { chat } from './chat.ts';
import type { HermesCheckpoint } from './checkpoint.ts';
import { configSpec, type HermesConfig } from './config.ts';
import { FeatureCache } from './features.ts';
import { HermesApi } from './hermes-api.ts';
import { RunFollower } from './run-follower.ts';
import { recoverRun, startRun } from './start-run.ts';

/**
 * Creates the handler for agents whose `agent_type` is `hermes`. One serves any number of Hermes instances.
 *
 * @example
 * const handlers = [createHermesHandler()];
 * const daemon = createDaemon({ store, handlers, settings: settingsFromEnv(handlers, process.env) });
 */
export function createHermesHandler(options?: HttpClientOptions): AgentHandler<HermesConfig, HermesCheckpoint> {
  const http = createHttpClient(options);
  const features = new FeatureCache();
  /** The runs that this process follows, by id, so that `answer` can tell them of a reply. */
  const followed = new Map<string, RunFollower>();

  return {
    name: 'hermes',
    config: configSpec,
    readsInputOnce: true,
    accepts: ['text/plain', 'application/json', 'image/*', 'text/*'],

    askModel(turn) {
      const api = new HermesApi(http, turn);
      if (turn.mode === 'chat') return chat(api, turn);
      return RunFollower.follow(api, turn, { start: () => startRun(api, turn, features) }, followed);
    },

    async answer(turn, checkpoint, reply) {
      const api = new HermesApi(http, turn);
      const { runId } = checkpoint;
      const requestId = requestIdOf(reply);
      const delivery =
        requestId === undefined ? deliverUnnamed(api, runId, reply) : deliverNamed(api, runId, requestId, reply);
      const isFollowed = followed.get(runId)?.approvals.replying(reply.pauseId, delivery);
      return (await delivery) || isFollowed ? undefined : { ...checkpoint, missedApproval: true };
    },

    resume: (turn, from) => RunFollower.follow(new HermesApi(http, turn), turn, { from }, followed),
    resumesFully: ({ seq }) => seq !== undefined,

    async recover(turn) {
      const runId = await recoverRun(new HermesApi(http, turn), turn);
      return runId === undefined ? undefined : { runId };
    },

    cancel: (turn, { runId }) => new HermesApi(http, turn).stop(runId),
    health: (config) => new HermesApi(http, { config }).checkHealth(),
    close: () => http.close(),
  };
}
