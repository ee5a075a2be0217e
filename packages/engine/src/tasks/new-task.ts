import { randomUUID } from 'node:crypto';
import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { derivedId, digest } from '../log/ids.ts';
import type { Delegation, TaskEvent, TaskRequest } from '../log/task-event.ts';
import { deniedByRule, judgeMessage } from '../rules/judge.ts';
import { mostApprovers, type Rulebook } from '../rules/rulebook.ts';
import { pauseEvents, toTaskPause } from '../work/pause-events.ts';
import { describeRequest, forRules } from './describe-request.ts';
import { rulingOn } from './ruling.ts';
import type { CheckedRequest } from './send-request.ts';

export interface NewTask {
  taskId: string;
  fingerprint: string;
  events: TaskEvent[];
  /** Whether it may go to its backend without more ado. */
  mayStart: boolean;
}

/** The first entry of a task. Its id follows from the request, so that a retry collides with the original. */
export function planNewTask(
  { principal, partition }: Access,
  send: CheckedRequest,
  agent: Agent,
  rulebook: Rulebook,
  delegation?: Delegation,
): NewTask {
  const { message, contextId, mode = 'task', taskType, systemPrompt, history, traceparent } = send;
  const { policy } = agent;
  const caller = principal.subject;
  const fingerprint = digest([caller, agent.id, contextId, message.parts, mode, systemPrompt, history]);
  const taskId =
    send.newTaskId ?? (message.id === undefined ? randomUUID() : derivedId([partition, message.id, fingerprint]));
  const parties = { caller, callerRole: principal.role, agentId: agent.id };
  const verdict = policy.approvalRules && judgeMessage(rulebook, policy.approvalRules, parties, forRules(send));
  const gated = policy.requireApproval || verdict?.outcome === 'ask';
  const request: TaskRequest = {
    ...{ caller, fingerprint, mode, taskType, systemPrompt, history, traceparent, delegation },
    addsToPrompt: send.addsToPrompt,
    callerRole: principal.role,
    issuedBy: principal.issuedBy,
    rotatedBy: principal.rotatedBy,
    agentId: agent.id,
    handler: agent.handler.name,
    contextId: contextId ?? randomUUID(),
    continues: contextId !== undefined,
    price: policy.price,
    agentCreatedAt: agent.createdAt?.getTime(),
    gated,
    quorum: policy.approvalRules && mostApprovers(policy.approvalRules),
    strictApproval: policy.strictApproval || undefined,
    separateApprover: gated || policy.separateApprover,
  };
  const events: TaskEvent[] = [
    {
      type: 'accepted',
      request,
      message: {
        ...message,
        parts: [...message.parts],
        id: message.id ?? randomUUID(),
        sender: caller,
        at: Date.now(),
      },
    },
  ];
  if (send.push) events.push({ type: 'push-set', config: send.push });
  if (verdict) {
    const isDecided = verdict.outcome === 'deny' || !gated;
    events.push({ type: 'ruled', ruling: isDecided ? rulingOn(send, caller, verdict) : undefined });
  }
  if (verdict?.outcome === 'deny') {
    events.push({ type: 'finished', status: 'rejected', reason: deniedByRule(verdict), at: Date.now() });
  } else if (gated) {
    const description = `${caller} asks to send this request to ${agent.name}.`;
    const gate = toTaskPause({ kind: 'approval', description, action: describeRequest(send) }, policy, verdict);
    events.push(...pauseEvents({ type: 'paused', pause: gate, keepOpen: false, at: Date.now() }, gate, policy));
  }
  return { taskId, fingerprint, events, mayStart: !gated && verdict?.outcome !== 'deny' };
}
