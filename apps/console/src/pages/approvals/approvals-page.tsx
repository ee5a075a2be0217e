import type { Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ApprovalCard } from './approval-card.tsx';
import { Decisions } from './decisions.tsx';
import { Inbox, type InboxView, isOutOfOrder, keyOf } from './inbox.ts';

function NothingWaits({ task }: { task?: Task }): VNode {
  const { me, link } = useWorkspace();
  if (task) {
    return (
      <section class="card stack">
        <h2>This task no longer waits for approval</h2>
        <p class="muted">It is {task.status}.</p>
        <Decisions decisions={task.decisions} />
      </section>
    );
  }
  return (
    <Empty icon="approvals" title="Nothing is waiting">
      When an agent asks before it acts, its request appears here.{' '}
      {me.role !== 'approver' && <a href={link('playground')}>Try an agent in the playground</a>}
    </Empty>
  );
}

/** With `task`, as in a webhook's link, it shows that task alone, so that no other can be mistaken for it. */
export function ApprovalsPage({ params: { task: taskId } }: { params: Params }): VNode {
  const { api, me, revision, link } = useWorkspace();
  const inbox = useMemo(() => new Inbox(), [taskId]);
  const load = useLoad<InboxView & { task?: Task }>(
    () => (taskId ? inbox.refreshTask(api, taskId) : inbox.refresh(api)),
    taskId,
    revision,
  );
  const shown = load.data?.entries ?? [];

  /** An unseen button keeps its place, so that the cards stay where they are when it appears. */
  const button = (label: string, isOffered: boolean, change: () => void): VNode => (
    <button
      type="button"
      class={isOffered ? undefined : 'unseen'}
      onClick={() => {
        change();
        load.reload();
      }}
    >
      {label}
    </button>
  );

  return (
    <div class="page narrow">
      {taskId ? (
        <PageHeader title="Approval" back={{ href: link('approvals'), label: 'All approvals' }} />
      ) : (
        <PageHeader title="Approvals" about="Actions that wait for a person’s decision.">
          {button('Most urgent first', isOutOfOrder(shown), () => inbox.clear())}
          {button(
            'Clear settled',
            shown.some(({ outcome }) => outcome),
            () => inbox.clearSettled(),
          )}
        </PageHeader>
      )}
      <Loaded load={load}>
        {({ entries, more, task }) => (
          <>
            {entries.length === 0 && <NothingWaits task={task} />}
            {entries.map((entry) => (
              <ApprovalCard key={keyOf(entry.approval)} {...entry} linksToTask={me.role !== 'approver'} />
            ))}
            {more > 0 && button(`Show less urgent approvals (${more.toLocaleString()})`, true, () => inbox.showMore())}
          </>
        )}
      </Loaded>
    </div>
  );
}
