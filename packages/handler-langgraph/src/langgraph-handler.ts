import type { AgentHandler } from '@a2a-gateway/handler';
import { createHttpClient, type HttpClientOptions } from '@a2a-gateway/handler/http';
import { config, type LangGraphConfig } from './config.ts';
import { followRun } from './follow-run.ts';
import { afterReply } from './interrupts.ts';
import type { RunCheckpoint } from './run-reader.ts';
import { checkAssistant, ThreadClient } from './thread-client.ts';
import { toInput } from './to-input.ts';

/**
 * Creates the `langgraph` handler, which runs each conversation as a thread on a LangGraph server.
 *
 * @example
 * const daemon = createDaemon({ store, handlers: [createLangGraphHandler()], settings: { langgraph_api_url: url } });
 */
export function createLangGraphHandler(options?: HttpClientOptions): AgentHandler<LangGraphConfig, RunCheckpoint> {
  const http = createHttpClient(options);

  return {
    name: 'langgraph',
    config,
    accepts: ['text/plain', 'application/json', 'image/*', 'text/*'],
    keepsHistory: true,

    async *askModel(turn) {
      const thread = new ThreadClient(http, turn);
      const checkpoint = { runId: await thread.startRun({ input: toInput(turn) }) };
      yield { type: 'checkpoint', checkpoint };
      yield* followRun(thread, turn, checkpoint);
    },

    async answer(turn, { runId, messageId, review }, reply) {
      const next = afterReply(reply, review);
      if ('pause' in next) return { runId, messageId, ...next };
      return { runId: await new ThreadClient(http, turn).startRun(next.resumption, runId), messageId };
    },

    async recover(turn) {
      const runId = await new ThreadClient(http, turn).findFirstRun();
      return runId ? { runId } : undefined;
    },

    async *resume(turn, checkpoint) {
      const thread = new ThreadClient(http, turn);
      if (!checkpoint.pause) return yield* followRun(thread, turn, checkpoint);
      // A review has more calls, or a crash lost the checkpoint from `answer`. Only the server knows if a reply arrived.
      const runId = await thread.findContinuation(checkpoint.runId);
      if (!runId) return yield { type: 'pause', pause: checkpoint.pause };
      const next = { runId, messageId: checkpoint.messageId };
      yield { type: 'checkpoint', checkpoint: next };
      yield* followRun(thread, turn, next);
    },

    async cancel(turn, checkpoint) {
      const thread = new ThreadClient(http, turn);
      // An unanswered interrupt needs nothing: the thread's next message discards it.
      const runId = checkpoint.pause ? await thread.findContinuation(checkpoint.runId) : checkpoint.runId;
      if (runId) await thread.cancel(runId);
    },

    health: (settings) => checkAssistant(http, settings),
    close: () => http.close(),
  };
}
