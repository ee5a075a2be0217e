import { randomUUID } from 'node:crypto';
import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { derivedId, digest } from '../log/ids.ts';
import type { TaskEvent, TaskRequest } from '../log/task-event.ts';
import { pauseEvents, toTaskPause } from '../work/pause-events.ts';
import { describeRequest } from './describe-request.ts';
import type { CheckedRequest } from './send-request.ts';

export interface NewTask {
  taskId: string;
  fingerprint: string;
  events: TaskEvent[];
}

/** The first entry of a task. Its id follows from the request, so that a retry collides with the original. */
export function planNewTask({ principal, partition }: Access, send: CheckedRequest, agent: Agent): NewTask {
  const { message, contextId, mode = 'task', taskType, systemPrompt, history, traceparent } = send;
  const { policy } = agent;
  const caller = principal.subject;
  const fingerprint = digest([caller, agent.id, contextId, message.parts, mode, systemPrompt, history]);
  const taskId =
    send.newTaskId ?? (message.id === undefined ? randomUUID() : derivedId([partition, message.id, fingerprint]));
  const request: TaskRequest = {
    ...{ caller, fingerprint, mode, taskType, systemPrompt, history, traceparent },
    addsToPrompt: send.addsToPrompt,
    callerRole: principal.role,
    issuedBy: principal.issuedBy,
    agentId: agent.id,
    handler: agent.handler.name,
    contextId: contextId ?? randomUUID(),
    continues: contextId !== undefined,
    agentCreatedAt: agent.createdAt?.getTime(),
    gated: policy.requireApproval,
    strictApproval: policy.strictApproval || undefined,
    separateApprover: policy.requireApproval || policy.separateApprover,
  };
  const events: TaskEvent[] = [
    {
      type: 'accepted',
      request,
      message: { ...message, id: message.id ?? randomUUID(), sender: caller, at: Date.now() },
    },
  ];
  if (send.push) events.push({ type: 'push-set', config: send.push });
  if (policy.requireApproval) {
    const description = `${caller} asks to send this request to ${agent.name}.`;
    const gate = toTaskPause({ kind: 'approval', description, action: describeRequest(send) }, policy);
    events.push(...pauseEvents({ type: 'paused', pause: gate, keepOpen: false, at: Date.now() }, gate, policy));
  }
  return { taskId, fingerprint, events };
}
