import type { Pause } from '@a2a-gateway/handler';
import type { AgentPolicy } from '../agents/agent.ts';
import { approvalWebhookFormat } from '../log/due.ts';
import { newPauseId } from '../log/ids.ts';
import type { TaskEvent, TaskPause } from '../log/task-event.ts';
import type { PushTarget } from '../log/task-state.ts';

/** No caller's push configuration can have this id, as theirs hold no control characters. */
const approvalWebhookId = '\u0001approvals';

/** Gives a pause its short id and its expiry. The gate, which no handler asked for, has no id of its own. */
export function toTaskPause(
  pause: Pause | (Omit<Pause & { kind: 'approval' }, 'id'> & { id?: undefined }),
  policy: AgentPolicy,
): TaskPause {
  const ids = { id: newPauseId(), handlerId: pause.id };
  if (pause.kind === 'question') return { ...ids, kind: 'question', parts: pause.parts };
  const expiresAt = Math.floor(pause.expiresAt ?? Date.now() + policy.approvalTimeoutMs);
  return {
    ...ids,
    kind: 'approval',
    description: pause.description,
    action: pause.action,
    tool: pause.tool,
    arguments: pause.arguments,
    expiresAt,
  };
}

/** The event that opens a pause, with what tells the partition's webhook of an approval. */
export function pauseEvents(
  paused: TaskEvent,
  pause: TaskPause,
  policy: AgentPolicy,
  pushes: readonly PushTarget[] = [],
): TaskEvent[] {
  const url = policy.approvalWebhookUrl;
  if (pause.kind !== 'approval') return [paused];
  if (url === undefined) {
    const wasRemoved = pushes.some(({ config }) => config.id === approvalWebhookId);
    return wasRemoved ? [paused, { type: 'push-deleted', id: approvalWebhookId }] : [paused];
  }
  return [paused, { type: 'push-set', config: { id: approvalWebhookId, url, format: approvalWebhookFormat } }];
}
