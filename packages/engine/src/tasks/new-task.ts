import { isUtf8 } from 'node:buffer';
import { hash, randomUUID } from 'node:crypto';
import type { FilePart, Part } from '@a2a-gateway/handler';
import type { Access } from '../access.ts';
import type { Agent } from '../agents/agent.ts';
import { derivedId, digest } from '../log/ids.ts';
import type { TaskEvent, TaskRequest } from '../log/task-event.ts';
import { pauseEvents, toTaskPause } from '../work/pause-events.ts';
import type { CheckedRequest } from './send-request.ts';

export interface NewTask {
  taskId: string;
  fingerprint: string;
  events: TaskEvent[];
}

/** A file's text is shown whatever media type its sender gave it, since a model may read it all the same. */
function describeFile(file: FilePart): string {
  const label = `file ${file.filename ?? 'without a name'}, ${file.mediaType}`;
  if (file.url !== undefined) return `[${label}, ${file.url}, content not shown]`;
  const bytes = Buffer.from(file.base64, 'base64');
  if (isUtf8(bytes) || /^\s*text\//i.test(file.mediaType)) return `[${label}]\n${bytes.toString()}\n[end of file]`;
  return `[${label}, SHA-256 ${hash('sha256', bytes)}, content not shown]`;
}

function describePart(part: Part): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'data') return JSON.stringify(part.data, null, 2);
  return describeFile(part);
}

/** Everything that the caller is sending to the backend, since any of it could carry the instruction. */
function describeRequest({ message, systemPrompt, history = [] }: CheckedRequest): string {
  const describe = (parts: readonly Part[]): string => parts.map(describePart).join('\n');
  const preamble = [
    ...(systemPrompt === undefined ? [] : [`[system prompt] ${systemPrompt}`]),
    ...history.map(({ role, parts }) => `[earlier, ${role}] ${describe(parts)}`),
  ];
  return [...preamble, describe(message.parts)].join('\n');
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
    agentId: agent.id,
    handler: agent.handler.name,
    contextId: contextId ?? randomUUID(),
    continues: contextId !== undefined,
    gated: policy.requireApproval,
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
    events.push(...pauseEvents(gate, false, policy));
  }
  return { taskId, fingerprint, events };
}
