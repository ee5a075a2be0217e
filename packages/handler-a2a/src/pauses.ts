import { createHash } from 'node:crypto';
import type { Pause, Reply } from '@a2a-gateway/handler';
import { type Part as RemotePart, TaskState, type TaskStatus } from '@a2a-js/sdk';
import { z } from 'zod';
import { fromRemoteParts, plainText, relayedParts, toRemotePart } from './parts.ts';

const approvalSchema = z.object({
  approval: z.object({
    id: z.string().min(1),
    action: z.string().min(1),
    description: z.string().catch(''),
    tool: z.string().min(1).optional().catch(undefined),
    arguments: z.json().optional().catch(undefined),
    expiresAt: z.string().transform(Date.parse).pipe(z.int().min(0)).optional().catch(undefined),
  }),
});

const pausedStates = [TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_AUTH_REQUIRED];

/** Tells one status from the next, also when the same question is asked twice. */
export function fingerprintOf({ state, message, timestamp }: TaskStatus): string {
  // Some servers restamp a status when a reply arrives, so the time counts only where nothing else does.
  return hashOf([state, message ? [message.messageId, plainText(fromRemoteParts(message.parts))] : timestamp]);
}

/** The pause that a status shows, if any. A2A gives a question no id, so its text serves as one. */
export function pauseOf({ state, message }: TaskStatus): Pause | undefined {
  if (!pausedStates.includes(state)) return undefined;
  const parts = fromRemoteParts(message?.parts);
  for (const part of parts) {
    const approval = part.type === 'data' && approvalSchema.safeParse(part.data).data?.approval;
    if (approval) return { kind: 'approval', ...approval };
  }
  if (parts.length === 0) parts.push({ type: 'text', text: 'The agent needs more input.' });
  return { kind: 'question', id: hashOf(plainText(parts)), parts };
}

function hashOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

export function toReplyParts(reply: Reply): RemotePart[] {
  if (reply.kind === 'question') return relayedParts(reply.parts);
  const { pauseId: id, approved, reason } = reply;
  return [toRemotePart({ type: 'data', data: { approval: { id, approved, ...(reason ? { reason } : {}) } } })];
}
