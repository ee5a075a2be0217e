import type { Approval } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { hasStatus, isOutage } from '../../api/http.ts';
import { Clamp } from '../../ui/clamp.tsx';
import { ExactText } from '../../ui/exact-text.tsx';
import { Icon } from '../../ui/icon.tsx';
import { hasHidden } from '../../ui/split-exactly.ts';
import { Problem } from '../../ui/states.tsx';
import { Clock, duration, useNow } from '../../ui/time.tsx';
import { useAction } from '../../ui/use-action.ts';
import { useDraft } from '../../workspace/drafts.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { type Outcome, OutcomeLine, outcomeOf, readStanding } from './outcome.tsx';
import { useRefusal } from './use-refusal.ts';
import { useSteady } from './use-steady.ts';

interface ApprovalCardProps {
  approval: Approval;
  outcome?: Outcome;
  linksToTask?: boolean;
}

function TimeLeft({ until }: { until: string }): VNode {
  const left = Date.parse(until) - useNow(1000);
  return (
    <span class={left < 60_000 ? 'time-left short' : 'time-left'} title={`Until ${new Date(until).toLocaleString()}`}>
      <Icon name="clock" /> {left > 0 ? `${duration(left)} left` : 'Time is up'}
    </span>
  );
}

export function ActionText({ action }: { action: string }): VNode {
  return (
    <>
      <pre class="action">
        <ExactText text={action} />
      </pre>
      {hasHidden(action) && (
        <p class="caution">
          <Icon name="warning" /> This action holds invisible or direction-changing characters, shown by their codes.
        </p>
      )}
    </>
  );
}

function ToolCall({ tool, arguments: given }: Approval): VNode {
  return (
    <>
      {tool !== undefined && (
        <p class="muted">
          Tool:{' '}
          <code>
            <ExactText text={tool} />
          </code>
        </p>
      )}
      {given !== undefined && <ActionText action={JSON.stringify(given, null, 2)} />}
    </>
  );
}

function Votes({ approvers, approvedBy = [] }: Approval): VNode | null {
  if (approvers === undefined || approvers < 2) return null;
  return (
    <p>
      <strong>
        {approvedBy.length} of {approvers} approvals
      </strong>
      {approvedBy.length > 0 && <ExactText text={`: ${approvedBy.join(', ')}`} />}
    </p>
  );
}

/** Key it by its approval, so that a typed reason never passes to another. Settling it does not change its size. */
export function ApprovalCard({ approval: listed, outcome: known, linksToTask }: ApprovalCardProps): VNode {
  const { api, link } = useWorkspace();
  const footer = useRef<HTMLElement>(null);
  const steady = useSteady(footer);
  const [reason, setReason] = useDraft(`reason ${listed.taskId} ${listed.id}`, '');
  const [decided, setDecided] = useState<{ approval?: Approval | null; outcome?: Outcome; isLate?: boolean }>({});
  const { run, busy, error } = useAction();
  const outcome = known ?? decided.outcome;
  const hasVoted = !decided.outcome && (decided.approval?.approvedBy?.length ?? 0) > (listed.approvedBy?.length ?? 0);
  const approval = (hasVoted && decided.approval) || listed;
  const refusal = useRefusal(approval, footer, !outcome);
  // Not before the card goes, since a long reason gives it its height.
  useEffect(() => outcome && (() => setReason(() => undefined)), [outcome === undefined]);

  async function decide(verb: 'approve' | 'deny'): Promise<void> {
    const body = { approvalId: approval.id, reason: reason.trim() };
    try {
      const task = await api.call(`POST tasks/{id}/${verb}`, { id: approval.taskId, body });
      setDecided({ approval: task.approval, outcome: outcomeOf(task, approval.id) });
    } catch (failure) {
      if (isOutage(failure) || hasStatus(failure, 401)) throw failure;
      const standing = await readStanding(api, approval);
      if (!standing.outcome) throw failure;
      setDecided({ ...standing, isLate: true });
    }
    footer.current?.focus({ preventScroll: true });
  }

  const button = (verb: 'approve' | 'deny', label: string, style: string, works = true): VNode => (
    <button
      type="button"
      class={style}
      aria-disabled={!steady || busy || !works}
      onClick={() => steady && works && run(() => decide(verb))}
    >
      {label}
    </button>
  );

  return (
    <article class={outcome ? 'card approval settled' : 'card approval'} aria-label={`Approval ${approval.id}`}>
      <header>
        <h2>
          <ExactText text={approval.agentId} />
        </h2>
        <TimeLeft until={approval.expiresAt} />
        <p class="muted">
          Asked by{' '}
          <strong>
            <ExactText text={approval.caller} />
          </strong>
          {approval.approvedBy?.length ? ', last approved on ' : ' on '}
          <Clock at={approval.requestedAt} />
          {linksToTask && (
            <>
              {' '}
              · <a href={link('tasks', { task: approval.taskId })}>View task</a>
            </>
          )}
        </p>
      </header>
      <p class="text" dir="auto">
        <ExactText text={approval.description} prose />
      </p>
      <ActionText action={approval.action} />
      <ToolCall {...approval} />
      <Votes {...approval} />
      {refusal && <p class="caution refusal">You cannot approve it. {refusal}</p>}
      <footer ref={footer} tabIndex={-1}>
        <div class="decide">
          <textarea
            rows={1}
            dir="auto"
            aria-label="Reason"
            placeholder="Reason (optional)"
            maxLength={4000}
            value={reason}
            onInput={({ currentTarget }) => setReason(() => currentTarget.value || undefined)}
          />
          {button('deny', 'Deny', 'danger')}
          {button('approve', 'Approve', 'primary', refusal === null)}
        </div>
        <div role="status">
          {outcome && (
            <Clamp>
              <OutcomeLine {...outcome} isLate={decided.isLate} />
            </Clamp>
          )}
        </div>
      </footer>
      {!outcome && <Problem message={error} />}
    </article>
  );
}
