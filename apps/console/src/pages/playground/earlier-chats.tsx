import type { TaskSummary } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Dialog } from '../../ui/dialog.tsx';
import { Loaded } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

/** The latest task of each conversation. */
function onePerContext(tasks: TaskSummary[]): TaskSummary[] {
  return tasks.filter((task) => task === tasks.find(({ contextId }) => contextId === task.contextId));
}

export function EarlierChats({ agentId, onClose }: { agentId: string; onClose(): void }): VNode {
  const { api, me, link } = useWorkspace();
  const load = useLoad(() => api.call('GET tasks', { query: { agentId, caller: me.subject, limit: 100 } }));
  return (
    <Dialog title="Earlier chats" onClose={onClose}>
      <Loaded load={load}>
        {({ tasks, nextCursor }) => (
          <>
            {tasks.length === 0 && <p class="muted">You have sent this agent nothing yet.</p>}
            <ul class="choices">
              {onePerContext(tasks).map(({ contextId, preview, updatedAt }) => (
                <li key={contextId}>
                  <a href={link('playground', { agent: agentId, context: contextId })} onClick={onClose}>
                    <span dir="auto">{preview.trim().slice(0, 80) || 'No text'}</span>
                    <small>
                      <Ago at={updatedAt} />
                    </small>
                  </a>
                </li>
              ))}
            </ul>
            {nextCursor && (
              <a href={link('tasks', { agent: agentId, caller: me.subject })}>Open an older one from its task</a>
            )}
          </>
        )}
      </Loaded>
      <button type="button" onClick={onClose}>
        Close
      </button>
    </Dialog>
  );
}
