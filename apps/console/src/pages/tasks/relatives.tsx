import type { RelatedTask, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useWorkspace } from '../../workspace/workspace.ts';

function Relative({ taskId, local }: RelatedTask): VNode {
  const { link } = useWorkspace();
  if (!local) {
    return (
      <>
        <code>{taskId}</code> <small>outside this partition</small>
      </>
    );
  }
  return (
    <a class="mono" href={link('tasks', { task: taskId })}>
      {taskId}
    </a>
  );
}

/** The task that delegated this one, and those that it delegated to. */
export function Relatives({ task: { parent, children = [] } }: { task: Task }): VNode | null {
  if (!parent && children.length === 0) return null;
  return (
    <section class="card stack">
      <h2>Delegation</h2>
      {parent && (
        <div>
          <h3>Parent</h3>
          <Relative {...parent} />
          <p class="muted">
            The sender says that it is the agent <bdi>{parent.agentId}</bdi>
            {parent.firstCaller && (
              <>
                , working for <bdi>{parent.firstCaller}</bdi>
              </>
            )}
            . This is not verified.
          </p>
        </div>
      )}
      {children.length > 0 && (
        <div>
          <h3>Children</h3>
          <ul class="relatives">
            {children.map((child) => (
              <li key={child.taskId}>
                <Relative {...child} />
              </li>
            ))}
          </ul>
        </div>
      )}
    </section>
  );
}
