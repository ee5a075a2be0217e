import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { isFinished } from '../../api/task-status.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Moment } from '../../ui/time.tsx';
import { useFollowEnd } from '../../ui/use-follow-end.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ApprovalCard } from '../approvals/approval-card.tsx';
import { Decisions } from '../approvals/decisions.tsx';
import { Conversation } from './conversation.tsx';
import { Relatives } from './relatives.tsx';
import { StatusBadge, statusLooks } from './status.tsx';
import { Steps } from './task-parts.tsx';
import { useTask } from './use-task.ts';

function Exchange({ task }: { task: Task }): VNode {
  const chat = useRef<HTMLElement>(null);
  const wasOpen = useRef(!isFinished(task)).current;
  useFollowEnd(chat, wasOpen);
  return (
    <div class="stack">
      <section class="chat" aria-label="Conversation" ref={chat}>
        <Conversation task={task} />
        {task.approval && <ApprovalCard key={task.approval.id} approval={task.approval} />}
      </section>
      {task.decisions.length > 0 && (
        <section class="card stack">
          <h2>Decisions</h2>
          <Decisions decisions={task.decisions} />
        </section>
      )}
      <div class="card">
        <Steps task={task} open />
      </div>
    </div>
  );
}

function Facts({ task }: { task: Task }): VNode {
  const { link } = useWorkspace();
  const { inputTokens, outputTokens } = task.usage;
  return (
    <aside class="stack">
      <section class="card stack">
        <h2>Details</h2>
        <dl>
          <dt>Agent</dt>
          <dd>
            <a href={link('tasks', { agent: task.agentId })}>{task.agentId}</a>
          </dd>
          <dt>Caller</dt>
          <dd>
            <a href={link('tasks', { caller: task.caller })}>{task.caller}</a>
          </dd>
          {task.member && (
            <>
              <dt>Pool member</dt>
              <dd>{task.member}</dd>
            </>
          )}
          <dt>Task</dt>
          <dd class="mono">{task.id}</dd>
          <dt>Context</dt>
          <dd class="mono">
            <a href={link('tasks', { context: task.contextId })}>{task.contextId}</a>
          </dd>
          <dt>Tokens</dt>
          <dd>{inputTokens + outputTokens > 0 ? `${inputTokens} in, ${outputTokens} out` : 'Not reported'}</dd>
        </dl>
      </section>
      <Relatives task={task} />
      <section class="card stack">
        <h2>Timeline</h2>
        <ol class="timeline">
          {task.timeline.map(({ status, at, by, reason }, index) => (
            <li key={index} class={statusLooks[status][1]}>
              <p>
                <strong>{statusLooks[status][0]}</strong> {by && `by ${by}`}
              </p>
              <small>
                <Moment at={at} />
              </small>
              {reason && <small dir="auto">{reason}</small>}
            </li>
          ))}
        </ol>
      </section>
    </aside>
  );
}

export function TaskDetail({ id, filters }: { id: string; filters: Params }): VNode {
  const { api, me, link } = useWorkspace();
  const load = useTask(id);
  return (
    <div class="page">
      <PageHeader title="Task" back={{ href: link('tasks', filters), label: 'Tasks' }}>
        <span role="status">{load.data && <StatusBadge task={load.data} />}</span>
        {load.data?.caller === me.subject && (
          <a class="button" href={link('playground', { agent: load.data.agentId, context: load.data.contextId })}>
            Reopen conversation
          </a>
        )}
        {load.data && !isFinished(load.data) && (
          <ConfirmButton
            label="Cancel task"
            question="Cancel this task?"
            consequence="The agent is told to stop. What it has already done is not undone."
            act={() => api.call('POST tasks/{id}/cancel', { id })}
          />
        )}
      </PageHeader>
      <Loaded load={load}>
        {(task) => (
          <div class="columns">
            <Exchange task={task} />
            <Facts task={task} />
          </div>
        )}
      </Loaded>
    </div>
  );
}
