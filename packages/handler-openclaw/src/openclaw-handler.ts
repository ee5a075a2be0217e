import { type AgentHandler, HandlerError } from '@a2a-gateway/handler';
import { createHttpClient, type HttpClientOptions } from '@a2a-gateway/handler/http';
import { OperatorPool } from './approvals/operator-pool.ts';
import { RunApprovals } from './approvals/run-approvals.ts';
import { configSpec, type OpenClawConfig } from './config.ts';
import { checkAgent } from './health.ts';
import { mediaTypes } from './request.ts';
import { type OpenClawCheckpoint, run } from './run.ts';

/**
 * Creates the handler for `agent_type: "openclaw"`. One instance serves any number of OpenClaw gateways.
 * It has no `cancel` or `resume`, because a run ends with its connection: abort the turn's signal to stop it.
 *
 * @example
 * const daemon = createDaemon({ store, handlers: [createOpenClawHandler()], settings: { openclaw_api_key: key } });
 */
export function createOpenClawHandler(options?: HttpClientOptions): AgentHandler<OpenClawConfig, OpenClawCheckpoint> {
  const http = createHttpClient(options);
  const operators = new OperatorPool();
  const approvalsByTurn = new Map<string, RunApprovals>();

  return {
    name: 'openclaw',
    config: configSpec,
    accepts: mediaTypes,
    keepsHistory: true,

    async *askModel(turn) {
      const { config, signal } = turn;
      const lease = config.openclaw_approvals === 'off' ? undefined : operators.lease(config);
      let approvals: RunApprovals | undefined;
      try {
        // OpenClaw denies a command at once unless an approver is already connected.
        const failure = await lease?.connection.failureToConnect(signal);
        if (failure && config.openclaw_approvals === 'required') {
          const { message, code, cause } = failure;
          throw new HandlerError(message, { code, cause, notStarted: code === 'unreachable' });
        }
        if (lease && !failure) {
          approvals = new RunApprovals(lease.connection);
          approvalsByTurn.set(turn.id, approvals);
        }
        yield* run(http, turn, approvals, failure && `This run cannot ask for approvals. ${failure.message}`);
      } finally {
        approvalsByTurn.delete(turn.id);
        void Promise.resolve(approvals?.close()).then(lease?.release);
      }
    },

    async answer(turn, _checkpoint, reply) {
      const approved = reply.kind === 'approval' && reply.approved;
      const delivered = await approvalsByTurn.get(turn.id)?.answer(reply.pauseId, approved);
      // A denial that comes too late has nothing left to prevent.
      if (approved && !delivered) {
        throw new HandlerError('OpenClaw no longer waits for this approval, so it was not applied.');
      }
    },

    async health(config) {
      await checkAgent(http, config);
      if (config.openclaw_approvals !== 'required') return;
      const lease = operators.lease(config);
      const failure = await lease.connection.failureToConnect().finally(lease.release);
      if (failure) throw failure;
    },

    async close() {
      await Promise.all([http.close(), operators.close()]);
    },
  };
}
