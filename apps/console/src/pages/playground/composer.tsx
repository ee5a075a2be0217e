import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { randomId } from '../../api/credentials.ts';
import { hasStatus, isOutage } from '../../api/http.ts';
import type { Attachment, PartitionApi } from '../../api/partition-api.ts';
import { isFinished } from '../../api/task-status.ts';
import { Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useDraft } from '../../workspace/drafts.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { AttachButton, Attached, readAttachment } from './attachments.tsx';

interface ComposerProps {
  agentId: string;
  contextId: string;
  /** The conversation's last task. It is `loading` until it is known whether there is one, and how it stands. */
  latest: Task | 'loading' | undefined;
  onSent(taskId: string): void;
}

/** A message that the gateway has not confirmed. It may or may not have run. */
interface Unconfirmed {
  ids: { messageId: string; contextId: string; taskId?: string };
  content: string;
}

const noFiles: Attachment[] = [];

function holds({ messages }: Task, { ids }: Unconfirmed): boolean {
  return messages.some(({ id }) => id === ids.messageId);
}

/** Asking is safe. Sending it again would run a message that its writer may since have corrected. */
async function findArrival(api: PartitionApi, message: Unconfirmed): Promise<Task | undefined> {
  const { contextId, taskId } = message.ids;
  const id = taskId ?? (await api.call('GET tasks', { query: { contextId, limit: 1 } })).tasks[0]?.id;
  const task = id === undefined ? undefined : await api.call('GET tasks/{id}', { id });
  return task && holds(task, message) ? task : undefined;
}

export function Composer({ agentId, contextId, latest, onSent }: ComposerProps): VNode {
  const { api } = useWorkspace();
  const [text, setText] = useDraft(`message ${agentId}`, '');
  const [files, setFiles] = useDraft(`files ${agentId}`, noFiles, () => undefined);
  const [unconfirmed, setUnconfirmed] = useDraft<Unconfirmed | undefined>(`unconfirmed ${contextId}`, undefined);
  const [notice, setNotice] = useState<string>();
  const { run, busy, error, clear } = useAction();
  const attaching = useAction();

  const last = latest === 'loading' ? undefined : latest;
  const open = last && !isFinished(last) ? last : undefined;
  const asking = open?.waitingFor === 'question' ? open : undefined;
  const content = JSON.stringify([text, files.map(({ filename, raw }) => [filename, raw.length])]);
  const isFree = latest !== 'loading' && open === asking;
  const maySend = (text.trim() !== '' || files.length > 0) && !attaching.busy && (isFree || unconfirmed !== undefined);

  function confirm(taskId: string): void {
    setUnconfirmed(() => undefined);
    setText((now) => (now.startsWith(text) ? now.slice(text.length) || undefined : now));
    setFiles((now) => now.filter((file) => !files.includes(file)));
    onSent(taskId);
  }

  useEffect(() => {
    if (busy || !last || unconfirmed?.content !== content || !holds(last, unconfirmed)) return;
    confirm(last.id);
    clear();
  }, [last, busy]);

  async function deliver(ids: Unconfirmed['ids']): Promise<void> {
    setUnconfirmed(() => ({ ids, content }));
    try {
      confirm((await api.sendMessage(agentId, { ...ids, text, files })).id);
    } catch (failure) {
      if (isOutage(failure) || hasStatus(failure, 500)) throw failure;
      setUnconfirmed(() => undefined);
      if (!ids.taskId || !isFinished(await api.call('GET tasks/{id}', { id: ids.taskId }))) throw failure;
      setNotice('That task ended before your answer came. Send it again to start a new one.');
    }
  }

  async function send(): Promise<void> {
    setNotice(undefined);
    attaching.clear();
    const arrival = unconfirmed && (await findArrival(api, unconfirmed));
    // With the same ids, the gateway takes it once, even if the first attempt is still on its way.
    if (unconfirmed?.content === content) return arrival ? confirm(arrival.id) : deliver(unconfirmed.ids);
    if (!arrival) return deliver({ messageId: randomId(), contextId, taskId: asking?.id });
    setUnconfirmed(() => undefined);
    onSent(arrival.id);
    setNotice('Your earlier message did arrive, and is shown above. This one has not been sent.');
  }

  async function attach(chosen: File[]): Promise<void> {
    const read = await Promise.all(chosen.map(readAttachment));
    setFiles((now) => [...now, ...read]);
  }

  function sendOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (maySend) void run(send);
  }

  return (
    <form class="form-actions" onSubmit={onSubmit(() => maySend && run(send))}>
      <Problem message={attaching.error ?? error} />
      {notice && (
        <p class="notice" role="status">
          {notice}
        </p>
      )}
      <Attached files={files} remove={(gone) => setFiles((now) => now.filter((file) => file !== gone))} />
      <div class="composer">
        <AttachButton onChoose={(chosen) => attaching.run(() => attach(chosen))} />
        <textarea
          aria-label="Message"
          dir="auto"
          placeholder={asking ? 'Your answer' : 'Write a message'}
          rows={1}
          value={text}
          onInput={({ currentTarget }) => setText(() => currentTarget.value || undefined)}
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
  );
}
