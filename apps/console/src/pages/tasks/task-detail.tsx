import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { isFinished } from '../../api/task-status.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Moment } from '../../ui/time.tsx';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ApprovalCard } from '../approvals/approval-card.tsx';
import { Decisions } from '../approvals/decisions.tsx';
import { StatusBadge, statusLooks } from './status.tsx';
import { Answer, Parts, ProgressList, spokenMessages, stepsOf } from './task-parts.tsx';
import { useTask } from './use-task.ts';

function Exchange({ task }: { task: Task }): VNode {
  const isSilent = !task.answer && !task.reason && !task.question && task.artifacts.length === 0;
  return (
    <div class="stack">
      {task.approval && <ApprovalCard key={task.approval.id} approval={task.approval} />}
      <section class="card stack">
        <h2>Request</h2>
        {spokenMessages(task).map(({ id, sender, parts }, index) => (
          <div key={id}>
            {index > 0 && <small>Then, from {sender}</small>}
            <Parts parts={parts} />
          </div>
        ))}
      </section>
      <section class="card stack">
        <h2>Answer</h2>
        <Answer task={task} />
        {isSilent && task.status !== 'working' && <p class="muted">{isFinished(task) ? 'None.' : 'None yet.'}</p>}
      </section>
      {task.decisions.length > 0 && (
        <section class="card stack">
          <h2>Decisions</h2>
          <Decisions decisions={task.decisions} />
        </section>
      )}
      {stepsOf(task).length > 0 && (
        <section class="card stack">
          <h2>Tools and progress</h2>
          <ProgressList progress={stepsOf(task)} />
        </section>
      )}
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
          <dd>{task.caller}</dd>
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
              {reason && <small>{reason}</small>}
            </li>
          ))}
        </ol>
      </section>
    </aside>
  );
}

export function TaskDetail({ id, filters }: { id: string; filters: Params }): VNode {
  const { api, link } = useWorkspace();
  const load = useTask(id);
  return (
    <div class="page">
      <PageHeader title="Task" back={{ href: link('tasks', filters), label: 'Tasks' }}>
        <span role="status">{load.data && <StatusBadge task={load.data} />}</span>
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
