import { randomUUID } from 'node:crypto';
import type { Part } from '@a2a-gateway/handler';
import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import { rulingRecord } from '../log/task-audit.ts';
import type { TaskState } from '../log/task-state.ts';
import { isSameAgent } from '../work/find-agent.ts';
import { askHost, requireRoom } from './admit.ts';
import { ownParts, parseApprovalAnswer } from './approval-answer.ts';
import { change, type Desk, withTask } from './desk.ts';
import { decideFollowUp } from './follow-up.ts';
import type { FollowUpOutcome } from './follow-up-terms.ts';
import { addPush, requireOwnPushes } from './push-configs.ts';
import { RuleDenial } from './ruling.ts';
import type { CheckedRequest } from './send-request.ts';
import type { Subscription } from './subscription.ts';

/** Nothing reaches the backend of a misconfigured agent, and its approvals can still be denied. */
async function findAgent({ agents }: Desk, { ref, state }: LiveTask): Promise<{ agent?: Agent; isDeleted: boolean }> {
  try {
    const agent = await agents.find(ref.partition, state.request.agentId, { fresh: true });
    return isSameAgent(state.request, agent) ? { agent, isDeleted: false } : { isDeleted: true };
  } catch (error) {
    if (DaemonError.is(error, 'agent-misconfigured')) return { isDeleted: false };
    throw error;
  }
}

const lastLookUps = new WeakMap<LiveTask, Promise<void>>();

/** Reads can finish in any order, and a task's messages must take effect in the order that they came. */
function findAgentInTurn(desk: Desk, task: LiveTask): ReturnType<typeof findAgent> {
  const found = Promise.resolve(lastLookUps.get(task)).then(() => findAgent(desk, task));
  const settled = Promise.allSettled([found]).then(() => {});
  lastLookUps.set(task, settled);
  return found;
}

/** An answer to an approval is not input: it is never refused for room or by the host, since it lets a task finish. */
function isInput(state: TaskState, { events }: FollowUpOutcome): boolean {
  return events.length > 0 && state.current.pause?.kind !== 'approval';
}

/** What `continueTask` would refuse this message for, if anything. Nothing is stored. */
export async function refusalOf(
  desk: Desk,
  access: Access,
  task: LiveTask,
  parts: Part[],
): Promise<string | undefined> {
  const message = { id: randomUUID(), sender: access.principal.subject, parts, at: Date.now() };
  const rest = {
    contextId: undefined,
    questionId: undefined,
    accepts: [],
    limits: desk.limits,
    rulebook: desk.agents.rulebook,
  };
  const { agent, isDeleted } = await findAgent(desk, task);
  try {
    await desk.gate.require(access, 'send');
    return decideFollowUp(task.state, { access, message, agent, isDeleted, ...rest }).notice;
  } catch (error) {
    if (DaemonError.is(error)) return error.message;
    throw error;
  }
}

/** Sends a message to a task that exists. */
export function continueTask(
  desk: Desk,
  access: Access,
  taskId: string,
  request: CheckedRequest,
): Promise<Subscription> {
  const { agents, hooks, limits } = desk;
  const { contextId, questionId, push } = request;
  const send = async (task: LiveTask): Promise<Subscription> => {
    const { handler, agentId } = task.state.request;
    const accepts = agents.handlerNamed(handler)?.accepts ?? [];
    const { agent, isDeleted } = await findAgentInTurn(desk, task);
    const sent = { ...request.message, id: request.message.id ?? randomUUID(), sender: access.principal.subject };
    const decide = (state: TaskState): FollowUpOutcome =>
      decideFollowUp(state, {
        access,
        message: { ...sent, at: Date.now() },
        contextId,
        questionId,
        accepts,
        agent,
        isDeleted,
        rulebook: agents.rulebook,
        limits,
      });
    if (push) requireOwnPushes(access, task.state);

    let refusal: DaemonError | undefined;
    if (hooks.admit) {
      refusal = isInput(task.state, decide(task.state))
        ? await askHost(desk, access, { ...request, contextId: task.state.request.contextId }, agentId)
        : new DaemonError('message-refused', 'The task moved on while this message was on its way. Read it first.');
    }
    let notice: string | undefined;
    await change(desk, task, (state) => {
      const outcome = decide(state);
      notice = outcome.notice;
      if (isInput(state, outcome)) {
        if (refusal) throw refusal;
        requireRoom(desk, task);
      }
      return push && outcome.events.length > 0 ? [...outcome.events, ...addPush(state, push, limits)] : outcome.events;
    });
    return desk.readers.subscribe(access, task, notice);
  };
  const audited = (task: LiveTask): Promise<Subscription> =>
    send(task).catch(async (error: unknown) => {
      if (error instanceof RuleDenial)
        await desk.store.audit?.append(access.partition, rulingRecord(task.ref, task.state, error.ruling));
      throw error;
    });
  return withTask(desk, access, taskId, audited, {
    urgent: parseApprovalAnswer(ownParts(request.message)) !== undefined,
  });
}
