import type { Agent, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { isFinished } from '../../api/task-status.ts';
import { Empty, Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { Turn } from './turn.tsx';

interface Conversation {
  contextId?: string;
  taskIds: string[];
}

/** `crypto.randomUUID` is missing on plain HTTP. */
function randomId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

/** Keeps the end of the page in view as it grows, until the reader scrolls up. */
function useFollowEnd(): void {
  useLayoutEffect(() => {
    let height = 0;
    const observer = new ResizeObserver(() => {
      const wasAtEnd = scrollY + innerHeight >= height - 80;
      height = document.documentElement.scrollHeight;
      if (wasAtEnd) scrollTo(0, height);
    });
    observer.observe(document.body);
    return () => observer.disconnect();
  }, []);
}

export function Chat({ agent, storageKey }: { agent: Agent; storageKey: string }): VNode {
  const { api } = useWorkspace();
  const [{ contextId, taskIds }, setConversation] = useState<Conversation>(() =>
    JSON.parse(sessionStorage.getItem(storageKey) ?? '{"taskIds":[]}'),
  );
  const [latest, setLatest] = useState<Task>();
  const [text, setText] = useState('');
  // It changes only after a success, so sending again after a lost reply cannot start a second task.
  const messageId = useRef(randomId());
  const { run, busy, error } = useAction();
  useFollowEnd();

  const open = latest && !isFinished(latest) ? latest : undefined;
  const asking = open?.waitingFor === 'question' ? open : undefined;
  const maySend = text.trim() !== '' && open === asking;

  async function send(): Promise<void> {
    const task = await api.sendMessage(agent.id, {
      messageId: messageId.current,
      text,
      files: [],
      contextId,
      taskId: asking?.id,
    });
    const conversation = { contextId: task.contextId, taskIds: [...new Set([...taskIds, task.id])] };
    sessionStorage.setItem(storageKey, JSON.stringify(conversation));
    messageId.current = randomId();
    setConversation(conversation);
    setText((now) => (now === text ? '' : now));
    scrollTo(0, document.documentElement.scrollHeight);
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (maySend) void run(send);
  }

  return (
    <>
      <div class="chat">
        {taskIds.length === 0 && (
          <Empty icon="playground" title={`Say something to ${agent.name}`}>
            {agent.problem ?? agent.description ?? 'Its answer appears here as it is written.'}
          </Empty>
        )}
        {taskIds.map((id) => (
          <Turn key={id} taskId={id} onChange={id === taskIds.at(-1) ? setLatest : undefined} />
        ))}
      </div>
      <form class="form-actions" onSubmit={onSubmit(() => maySend && run(send))}>
        <Problem message={error} />
        <div class="composer">
          <textarea
            aria-label="Message"
            placeholder={asking ? 'Answer the agent’s question' : 'Write a message'}
            rows={1}
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
            onKeyDown={sendOnEnter}
          />
          {open && (
            <button type="button" onClick={() => run(() => api.call('POST tasks/{id}/cancel', { id: open.id }))}>
              Stop
            </button>
          )}
          <button type="submit" class="primary" aria-disabled={!maySend} aria-busy={busy}>
            Send
          </button>
        </div>
      </form>
    </>
  );
}
