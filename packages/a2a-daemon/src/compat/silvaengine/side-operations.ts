import { type Access, DaemonError } from '@a2a-gateway/engine';
import { type Json, textOf } from '@a2a-gateway/handler';
import type { Services } from '../../protocol/services.ts';
import { type ReplyMessage, textReply } from './reply.ts';
import { required, type SendParams } from './send-params.ts';

// The operations that answer at once, without waiting for an agent.

export async function dryRun(
  { engine }: Services,
  access: Access,
  { message, metadata }: SendParams,
): Promise<ReplyMessage> {
  await engine.agents.resolve(access, metadata.agent_uuid);
  const taskId = metadata.task_data.task_id ?? 'dry-run-task';
  return textReply(`Task ${taskId} executed in dry-run mode: ${textOf(message.parts)}`);
}

export async function answerApproval({ engine }: Services, access: Access, params: SendParams): Promise<ReplyMessage> {
  const taskId = required(params, 'task_id');
  const approved = required(params, 'approved');
  const { approval_id: id = null, reason = null } = params.metadata;
  // The engine would refuse it too, but not in the words that this dialect's clients know.
  const { pause, decisions } = await engine.tasks(access).get(taskId);
  if (pause?.kind !== 'approval') {
    const last = decisions.at(-1);
    const outcome = last ? ` Its last, ${last.approvalId}, ended as ${last.outcome}.` : '';
    throw new DaemonError('message-refused', `No pending approval found for task ${taskId}.${outcome}`);
  }
  const subscription = await engine.tasks(access).stream({
    taskId,
    parts: [{ type: 'data', data: { approval: { id, approved, reason } } }],
  });
  subscription.close();
  if (subscription.notice !== undefined) {
    const field = 'metadata.approval_id';
    const fix = `Read what it asks now with tasks/get, and send that approval's id as ${field}.`;
    throw new DaemonError('invalid-request', `Task ${taskId} has paused before. ${fix}`, { field });
  }
  return textReply(`Approval ${approved ? 'granted' : 'rejected'} for task ${taskId}`, subscription.snapshot);
}

export async function registerAgent({ engine }: Services, access: Access, params: SendParams): Promise<ReplyMessage> {
  const { agent_id, agent_name, capabilities, endpoint_url, metadata } = required(params, 'agent_data');
  await engine.catalog.saveAgent(access, {
    id: agent_id,
    name: agent_name,
    capabilities,
    endpointUrl: endpoint_url,
    metadata,
  });
  return textReply(`Agent ${agent_id} registered successfully`);
}

function promptOf(payload: Json): string {
  return typeof payload === 'string' ? payload : JSON.stringify(payload);
}

/** Delivers the message as a task for its recipient, and records it in `a2a_messages`. */
export async function routeMessage({ engine }: Services, access: Access, params: SendParams): Promise<ReplyMessage> {
  const { message } = params;
  const { from_agent_id, to_agent_id, message_type, payload } = required(params, 'message_data');
  const parts =
    payload === undefined ? message.parts : [...message.parts, { type: 'text' as const, text: promptOf(payload) }];
  const { id, task } = await engine
    .records(access)
    .messages.route(
      { messageId: message.messageId, parts, agentId: to_agent_id, taskType: 'message_routing' },
      { fromAgentId: from_agent_id, messageType: message_type, payload: payload ?? { content: textOf(message.parts) } },
    );
  return textReply(`Message ${id} routed and delivery initiated`, task);
}
