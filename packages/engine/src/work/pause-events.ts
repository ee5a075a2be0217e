import type { Pause } from '@a2a-gateway/handler';
import type { AgentPolicy } from '../agents/agent.ts';
import { approvalWebhookFormat } from '../log/due.ts';
import { newPauseId } from '../log/ids.ts';
import type { TaskEvent, TaskPause } from '../log/task-event.ts';
import type { PushTarget, TaskState } from '../log/task-state.ts';
import { deniedByRule, judgeToolCall } from '../rules/judge.ts';
import type { Verdict } from '../rules/rule.ts';
import type { WorkServices } from './assignment.ts';

/** No caller's push configuration can have this id, as theirs hold no control characters. */
const approvalWebhookId = '\u0001approvals';

/** Gives a pause its short id and its expiry. The gate, which no handler asked for, has no id of its own. */
export function toTaskPause(
  pause: Pause | (Omit<Pause & { kind: 'approval' }, 'id'> & { id?: undefined }),
  policy: AgentPolicy,
  verdict?: Verdict,
): TaskPause {
  const ids = { id: newPauseId(), handlerId: pause.id };
  if (pause.kind === 'question') return { ...ids, kind: 'question', parts: pause.parts };
  const expiresAt = Math.floor(pause.expiresAt ?? Date.now() + policy.approvalTimeoutMs);
  return {
    ...ids,
    kind: 'approval',
    description: verdict?.problem ? `${pause.description} ${verdict.problem}` : pause.description,
    action: pause.action,
    tool: pause.tool,
    arguments: pause.arguments,
    expiresAt,
    approvers: verdict?.outcome === 'ask' ? verdict.approvers : undefined,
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
  const extras = {
    signingSecret: policy.approvalWebhookSecret,
    reportsDecisions: policy.approvalWebhookDecisions || undefined,
  };
  return [
    paused,
    { type: 'push-set', config: { id: approvalWebhookId, url, format: approvalWebhookFormat, ...extras } },
  ];
}

/** What a backend's pause comes to: a wait for people, or a rule's answer. It gives none for one that is already stored. */
export function planPause(
  { agents, limits }: WorkServices,
  { request, decisions }: TaskState,
  policy: AgentPolicy,
  asked: Pause,
  keepOpen: boolean,
): (state: TaskState) => TaskEvent[] {
  const rules = policy.toolApprovalRules;
  let verdict = rules && asked.kind === 'approval' ? judgeToolCall(agents.rulebook, rules, request, asked) : undefined;
  if (verdict && verdict.outcome !== 'ask' && decisions.length >= limits.messagesPerTask)
    verdict = {
      outcome: 'ask',
      approvers: 1,
      problem: `Rules answer at most ${limits.messagesPerTask} approvals of one task.`,
    };
  const pause = toTaskPause(asked, policy, verdict);
  return (state) => {
    const awaited = (state.held?.question ?? state.current.pause ?? state.dueReply?.pause)?.handlerId;
    const isStored =
      state.changes.some((change) => change.pause?.id === pause.id) ||
      state.decisions.some(({ approvalId }) => approvalId === pause.id);
    if (isStored || (keepOpen && awaited === pause.handlerId)) return [];
    const common = { pause, keepOpen, state: asked.state, at: Date.now() };
    if (!verdict) return pauseEvents({ type: 'paused', ...common }, pause, policy, state.pushes);
    if (verdict.outcome === 'ask')
      return [{ type: 'ruled' }, ...pauseEvents({ type: 'paused', ...common }, pause, policy, state.pushes)];
    const approved = verdict.outcome === 'allow';
    return [
      {
        type: 'settled',
        ...common,
        approved,
        rule: verdict.rule ?? 0,
        reason: approved ? undefined : deniedByRule(verdict),
      },
    ];
  };
}
