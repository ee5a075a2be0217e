import type { AuditRecord, FieldChange } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Clamp } from '../../ui/clamp.tsx';
import { ExactText } from '../../ui/exact-text.tsx';
import { ChoiceFilter, TextFilter } from '../../ui/filters.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { cursorsOf, Pager } from '../../ui/pager.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Moment } from '../../ui/time.tsx';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ActionText } from '../approvals/approval-card.tsx';

const knownActions = Object.entries({
  approval: 'approved denied voted lapsed withdrawn',
  request: 'allowed denied',
  task: 'canceled deleted',
  agent: 'created updated deleted',
  setting: 'created updated deleted',
  key: 'created rotated revoked',
  budget: 'set removed',
  tenant: 'declared suspended resumed exported imported',
}).flatMap(([kind, verbs]) => verbs.split(' ').map((verb) => `${kind}.${verb}`));

const keptLength = 2000;

function describeChange({ before, after }: FieldChange): string {
  const [from, to] = [before, after].map((value) => JSON.stringify(value));
  if (before === undefined || after === undefined)
    return before === undefined ? `set to ${to}` : `removed; it was ${from}`;
  // Both sides of a secret are masked.
  return from === to ? 'replaced' : `${from} → ${to}`;
}

function Details({ changes = [], action, approvalId: _a, actionSha256: _b, ...rest }: AuditRecord['details']): VNode {
  const facts = [
    ...changes.map((change) => [change.field, describeChange(change)]),
    ...Object.entries(rest).map(([name, value]) => {
      // The console counts rules from 1.
      const shown = name === 'rule' && typeof value === 'number' ? value + 1 : value;
      return [name, typeof shown === 'string' ? shown : JSON.stringify(shown)];
    }),
  ];
  return (
    <Clamp>
      {typeof action === 'string' && <ActionText action={action} />}
      {action && action.length >= keptLength && <small>The trail keeps only the start of a long action.</small>}
      {facts.map(([name, text = '']) => (
        <p key={name} class="text">
          <code class="muted">{name}</code>{' '}
          <bdi>
            <ExactText text={text} prose />
          </bdi>
        </p>
      ))}
    </Clamp>
  );
}

function Entry({ at, actor, action, target, agentId, details, unconfirmed }: AuditRecord): VNode {
  const { link } = useWorkspace();
  const isOfTask = /^(approval\.|request\.|task\.canceled)/.test(action);
  return (
    <li class="card stack">
      <div class="row between">
        <p>
          <strong>{action}</strong>{' '}
          <code>{isOfTask ? <a href={link('tasks', { task: target })}>{target}</a> : <ExactText text={target} />}</code>
          {agentId && agentId !== target && <ExactText text={` on ${agentId}`} />}{' '}
          <ExactText text={`by ${actor ?? (details.rule === undefined ? 'the gateway' : 'a rule')}`} />
        </p>
        <small>
          <Moment at={at} />
        </small>
      </div>
      {unconfirmed && <p class="caution">This was attempted, and the gateway did not learn whether it took effect.</p>}
      {Object.keys(details).length > 0 && <Details {...details} />}
    </li>
  );
}

export function AuditPage({ params }: { params: Params }): VNode {
  const { api } = useWorkspace();
  const { actor, action, target } = params;
  const query = { actor, action, target, limit: 25, cursor: cursorsOf(params).at(-1) };
  const load = useLoad(() => api.call('GET audit', { query }), JSON.stringify(query));
  // A host, or a later release, records actions of its own.
  const actions = new Set([
    ...knownActions,
    ...(load.data?.records.map((record) => record.action) ?? []),
    action ?? '',
  ]);
  const options = [['', 'Any action'], ...[...actions].filter(Boolean).map((name) => [name])];
  const list = { page: 'audit', params };
  return (
    <div class="page narrow">
      <PageHeader title="Audit" about="Who decided or changed what, the newest first.">
        <button type="button" onClick={load.reload}>
          Refresh
        </button>
      </PageHeader>
      <div class="filters">
        <ChoiceFilter {...list} name="action" label="Action" options={options} />
        <TextFilter {...list} name="actor" label="Who, in full" />
        <TextFilter {...list} name="target" label="Agent, key or task ID" />
      </div>
      <Loaded load={load}>
        {({ records, nextCursor }) => (
          <>
            {records.length === 0 && (
              <Empty icon="audit" title="No records">
                {actor || action || target
                  ? 'None matches. A name or an ID must be whole.'
                  : 'Decisions and changes appear here.'}
              </Empty>
            )}
            <ol class="stack">
              {records.map((record) => (
                <Entry key={record.id} {...record} />
              ))}
            </ol>
            {(nextCursor || params.after) && <Pager page="audit" params={params} next={nextCursor} />}
          </>
        )}
      </Loaded>
    </div>
  );
}
