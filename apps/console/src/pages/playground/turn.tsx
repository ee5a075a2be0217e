import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Loaded } from '../../ui/states.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ApprovalCard } from '../approvals/approval-card.tsx';
import { Decisions } from '../approvals/decisions.tsx';
import { Conversation } from '../tasks/conversation.tsx';
import { StatusBadge } from '../tasks/status.tsx';
import { Steps } from '../tasks/task-parts.tsx';
import { useTask } from '../tasks/use-task.ts';

/** One task of a conversation: what was said, and the agent's live answer. */
export function Turn({ taskId, onChange }: { taskId: string; onChange?(task: Task): void }): VNode {
  const { link } = useWorkspace();
  const load = useTask(taskId);
  useLayoutEffect(() => {
    if (load.data) onChange?.(load.data);
  }, [load.data, onChange]);

  return (
    <Loaded load={load}>
      {(task) => (
        <>
          <Conversation task={task}>
            <Steps task={task} />
            <Decisions decisions={task.decisions} />
            <footer class="row">
              <span role="status">
                <StatusBadge task={task} />
              </span>
              <a href={link('tasks', { task: task.id })}>View task</a>
            </footer>
          </Conversation>
          {task.approval && <ApprovalCard key={task.approval.id} approval={task.approval} />}
        </>
      )}
    </Loaded>
  );
}
