import type { Agent, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useFollowEnd } from '../../ui/use-follow-end.ts';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { Composer } from './composer.tsx';
import { Turn } from './turn.tsx';

const maxTurns = 50;

/** The gateway says which tasks a conversation has, so one whose reply was lost is shown too. Key it by `contextId`. */
export function Chat({ agent, contextId }: { agent: Agent; contextId: string }): VNode {
  const { api, me, revision, link } = useWorkspace();
  const query = { contextId, agentId: agent.id, caller: me.subject, limit: maxTurns };
  const load = useLoad(() => api.call('GET tasks', { query }), '', revision);
  const [sent, setSent] = useState<string[]>([]);
  const [latest, setLatest] = useState<Task>();
  const chat = useRef<HTMLDivElement>(null);
  const showEnd = useFollowEnd(chat);

  // A turn keeps its place once it is shown, even after it has left the gateway's first page.
  const shown = useRef(new Set<string>()).current;
  const listed = load.data?.tasks.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt)) ?? [];
  for (const id of [...listed.map((task) => task.id), ...sent]) shown.add(id);
  const taskIds = [...shown];

  function onSent(taskId: string): void {
    setSent((last) => [...last, taskId]);
    showEnd();
  }

  return (
    <>
      <div class="chat" ref={chat}>
        <Loaded load={load}>
          {({ total }) => (
            <>
              {taskIds.length === 0 && (
                <Empty icon="playground" title={`Say something to ${agent.name}`}>
                  {agent.problem ?? agent.description ?? 'Its answer appears here as it is written.'}
                </Empty>
              )}
              {total > Math.max(maxTurns, taskIds.length) && (
                <a href={link('tasks', { context: contextId })}>Earlier messages are under Tasks</a>
              )}
              {taskIds.map((id) => (
                <Turn key={id} taskId={id} onChange={id === taskIds.at(-1) ? setLatest : undefined} />
              ))}
            </>
          )}
        </Loaded>
      </div>
      <Composer
        {...{ agentId: agent.id, contextId, onSent }}
        latest={load.data && latest?.id === taskIds.at(-1) ? latest : 'loading'}
      />
    </>
  );
}
