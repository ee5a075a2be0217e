import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import { writeChain } from '../log/delegation-chain.ts';
import { conversationKey, derivedId } from '../log/ids.ts';
import type { TaskState } from '../log/task-state.ts';
import type { Assignment } from './assignment.ts';
import { agentAt } from './find-agent.ts';
import { isNewToBackend, loadHistory, withTranscript } from './history.ts';

export interface PreparedTurn {
  agent: Agent;
  turn: Turn<unknown>;
}

const mediaType = /^[\w*]{1,20}(\/[\w.+*-]{1,80})?$/;

/** Under a gate, the handler gets nothing that the approver was not shown. The first release showed only the parts. */
function extrasOf({ request, run }: TaskState): Partial<Turn<unknown>> {
  const { extras, acceptedOutputModes } = run.origin;
  if (request.gated && request.callerRole === undefined) return {};
  return {
    metadata: extras?.metadata,
    extensions: extras?.extensions,
    referenceTaskIds: extras?.referenceTaskIds,
    acceptedOutputModes:
      request.gated || request.strictApproval || request.quorum
        ? acceptedOutputModes?.filter((mode) => mediaType.test(mode))
        : acceptedOutputModes,
  };
}

function systemPromptOf({ request }: TaskState, { policy }: Agent): string | undefined {
  if (!request.addsToPrompt || !policy.systemPrompt || !request.systemPrompt)
    return request.systemPrompt ?? policy.systemPrompt;
  return `${policy.systemPrompt}\n\n${request.systemPrompt}`;
}

/** Builds what a handler is given: by default, for the run's own backend. It throws a `HandlerError` if that is gone. */
export async function prepareTurn(
  assignment: Assignment,
  options: { agent?: Agent; signal?: AbortSignal; traceparent?: string; state?: TaskState } = {},
): Promise<PreparedTurn> {
  const { ref } = assignment.task;
  const { signal = assignment.signal, traceparent, state = assignment.task.state } = options;
  const agent = options.agent ?? (await agentAt(assignment, state, state.run.backend));
  if (agent.backend.problem !== undefined) throw new HandlerError(agent.backend.problem);
  const { request, run } = state;
  const key = conversationKey(ref.partition, request);
  const history = await loadHistory(assignment, state, agent, key);
  const turn: Turn<unknown> = {
    // The time of acceptance keeps apart two tasks that had one id, the first since deleted.
    id: derivedId([ref.partition, ref.taskId, state.changes[0]?.at, run.turn]),
    mode: request.mode,
    config: agent.backend.config,
    partition: ref.partition,
    caller: { subject: request.caller, role: request.callerRole ?? 'caller' },
    agentId: request.agentId,
    taskId: ref.taskId,
    parts: (await isNewToBackend(assignment, state, agent, key)) ? withTranscript(history, run.input) : run.input,
    ...extrasOf(state),
    history,
    systemPrompt: systemPromptOf(state, agent),
    reply: state.lastReply,
    state: run.pauseState,
    conversationKey: key,
    traceparent: traceparent ?? request.traceparent,
    delegation: writeChain(ref.taskId, state),
    signal,
  };
  return { agent, turn };
}
