import type { Approval } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { ExactText } from '../../ui/exact-text.tsx';
import { Icon } from '../../ui/icon.tsx';
import { hasHidden } from '../../ui/split-exactly.ts';
import { Problem } from '../../ui/states.tsx';
import { Clock, duration, useNow } from '../../ui/time.tsx';
import { useAction } from '../../ui/use-action.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { type Outcome, OutcomeLine, outcomeOf } from './outcome.tsx';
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

/** Key it by its approval, so that a typed reason never passes to another. Settling it does not change its size. */
export function ApprovalCard({ approval, outcome: known, linksToTask }: ApprovalCardProps): VNode {
  const { api, link } = useWorkspace();
  const footer = useRef<HTMLElement>(null);
  const steady = useSteady(footer);
  const [reason, setReason] = useState('');
  const [decided, setDecided] = useState<Outcome>();
  const { run, busy, error } = useAction();
  const outcome = known ?? decided;

  async function decide(verb: 'approve' | 'deny'): Promise<void> {
    const body = { approvalId: approval.id, reason: reason.trim() };
    const task = await api.call(`POST tasks/{id}/${verb}`, { id: approval.taskId, body });
    footer.current?.focus({ preventScroll: true });
    setDecided(outcomeOf(task, approval.id));
  }

  const button = (verb: 'approve' | 'deny', label: string, style: string): VNode => (
    <button
      type="button"
      class={style}
      aria-disabled={!steady || busy}
      onClick={() => steady && run(() => decide(verb))}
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
          </strong>{' '}
          at <Clock at={approval.requestedAt} />
          {linksToTask && (
            <>
              {' '}
              · <a href={link('tasks', { task: approval.taskId })}>View task</a>
            </>
          )}
        </p>
      </header>
      <p class="text">
        <ExactText text={approval.description} />
      </p>
      <ActionText action={approval.action} />
      <ToolCall {...approval} />
      <footer ref={footer} tabIndex={-1}>
        <div class="decide">
          <input
            aria-label="Reason"
            placeholder="Reason (optional)"
            maxLength={4000}
            value={reason}
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          {button('deny', 'Deny', 'danger')}
          {button('approve', 'Approve', 'primary')}
        </div>
        <div role="status">{outcome && <OutcomeLine {...outcome} />}</div>
      </footer>
      <Problem message={error} />
    </article>
  );
}
