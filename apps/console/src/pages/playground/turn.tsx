import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Loaded } from '../../ui/states.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ApprovalCard } from '../approvals/approval-card.tsx';
import { Decisions } from '../approvals/decisions.tsx';
import { StatusBadge } from '../tasks/status.tsx';
import { Answer, Parts, ProgressList, spokenMessages, stepsOf } from '../tasks/task-parts.tsx';
import { useTask } from '../tasks/use-task.ts';

/** One task of a conversation: what was said, and the agent's live answer. */
export function Turn({ taskId, onChange }: { taskId: string; onChange?(task: Task): void }): VNode {
  const { link } = useWorkspace();
  const load = useTask(taskId);
  useLayoutEffect(() => {
    if (load.data) onChange?.(load.data);
  }, [load.data]);

  return (
    <Loaded load={load}>
      {(task) => (
        <>
          {spokenMessages(task).map(({ id, parts }) => (
            <div key={id} class="said">
              <Parts parts={parts} />
            </div>
          ))}
          <div class="card reply stack">
            {stepsOf(task).length > 0 && (
              <details>
                <summary>Tools and progress ({stepsOf(task).length})</summary>
                <ProgressList progress={stepsOf(task)} />
              </details>
            )}
            <Decisions decisions={task.decisions} />
            <Answer task={task} />
            <footer class="row">
              <span role="status">
                <StatusBadge task={task} />
              </span>
              <a href={link('tasks', { task: task.id })}>View task</a>
            </footer>
          </div>
          {task.approval && <ApprovalCard key={task.approval.id} approval={task.approval} />}
        </>
      )}
    </Loaded>
  );
}
