import type { Budget, BudgetLimits, Key } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge } from '../../ui/badge.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { Problem } from '../../ui/states.tsx';
import { Clock } from '../../ui/time.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { isKey, useWorkspace } from '../../workspace/workspace.ts';
import { formatAmount, measureLabels, measures } from './measures.ts';

/** The partition, or one of its keys. */
interface Owner {
  name: string;
  keyId?: string;
  subject: string | null;
  budget?: Budget;
}

function BudgetDialog({
  owner: { name, keyId: id, subject, budget },
  onClose,
}: {
  owner: Owner;
  onClose(): void;
}): VNode {
  const { api } = useWorkspace();
  const { run, busy, error } = useAction();

  async function save(form: FormData): Promise<void> {
    // A save replaces every limit, so those that were not edited are read again: someone else may have set them.
    const { budgets } = await api.call('GET budgets');
    const current = budgets.find((other) => other.subject === subject);
    const body: BudgetLimits = {};
    for (const measure of measures) {
      const typed = form.get(measure) === '' ? undefined : Number(form.get(measure));
      body[measure] = typed === budget?.limits[measure] ? current?.limits[measure] : typed;
    }
    if (Object.values(body).some((limit) => limit !== undefined))
      await (id ? api.call('PUT keys/{id}/budget', { id, body }) : api.call('PUT budget', { body }));
    else if (current) await (id ? api.call('DELETE keys/{id}/budget', { id }) : api.call('DELETE budget'));
    onClose();
  }

  return (
    <Dialog title={`Budget: ${name}`} onClose={onClose}>
      <form class="stack" onSubmit={onSubmit((form) => run(() => save(form)))}>
        <p class="muted">The most for one month in UTC. An empty field has no limit.</p>
        {measures.map((measure) => (
          <Field key={measure} label={measureLabels[measure]}>
            {(ids) => (
              <input
                {...ids}
                name={measure}
                type="number"
                min={0}
                step={measure === 'cost' ? 'any' : 1}
                defaultValue={String(budget?.limits[measure] ?? '')}
              />
            )}
          </Field>
        ))}
        <Problem message={error} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={busy}>
            Save budget
          </button>
        </div>
      </form>
    </Dialog>
  );
}

function Meters({ limits, used, spent, resetsAt }: Budget): VNode {
  return (
    <>
      {measures.map(
        (measure) =>
          limits[measure] !== undefined && (
            <label key={measure} class={used[measure] >= limits[measure] ? 'meter bad' : 'meter active'}>
              {measureLabels[measure]}: {formatAmount(used[measure])} of {formatAmount(limits[measure])}
              <progress value={limits[measure] ? used[measure] / limits[measure] : 1} />
            </label>
          ),
      )}
      {spent && (
        <p>
          <Badge look={['Spent', 'bad']} /> New tasks are refused until <Clock at={resetsAt} />.
        </p>
      )}
    </>
  );
}

/** This month's, whichever month the page shows. */
export function Budgets({ budgets, keys, onChange }: { budgets: Budget[]; keys: Key[]; onChange(): void }): VNode {
  const { me } = useWorkspace();
  const [editing, setEditing] = useState<Owner>();
  const budgetOf = (subject: string | null): Budget | undefined => budgets.find((budget) => budget.subject === subject);
  const ofKeys: Owner[] = keys
    .filter(({ status }) => status === 'active')
    .map(({ id, name, subject }) => ({ name: `${name} (${id})`, keyId: id, subject, budget: budgetOf(subject) }));
  const unlimited = ofKeys.filter(({ budget }) => !budget);
  // Credentials that are limited to some agents are not told the partition's budget.
  const shown: Owner[] = [
    ...(me.agents ? [] : [{ name: 'The partition', subject: null, budget: budgetOf(null) }]),
    ...ofKeys.filter(({ budget }) => budget),
  ];

  function close(): void {
    setEditing(undefined);
    onChange();
  }

  return (
    <section class="card stack">
      <h2>Budgets this month</h2>
      {shown.map((owner) => (
        <article key={owner.name} class="budget" aria-label={owner.name}>
          <div class="row between">
            <h3>{owner.name}</h3>
            {!isKey(me) && (owner.keyId || me.role === 'admin') ? (
              <button type="button" onClick={() => setEditing(owner)}>
                Set budget
              </button>
            ) : (
              <small>{owner.keyId ? 'A key cannot change it.' : 'Only an admin can change it.'}</small>
            )}
          </div>
          {owner.budget ? <Meters {...owner.budget} /> : <p class="muted">No limit.</p>}
        </article>
      ))}
      {shown.length === 0 && <p class="muted">None of your keys has one.</p>}
      {!isKey(me) && unlimited.length > 0 && (
        <form
          class="copy"
          onSubmit={onSubmit((form) => setEditing(unlimited.find(({ keyId }) => keyId === form.get('key'))))}
        >
          <select name="key" aria-label="A key without a budget">
            {unlimited.map(({ keyId, name }) => (
              <option key={keyId} value={keyId}>
                {name}
              </option>
            ))}
          </select>
          <button type="submit">Add budget</button>
        </form>
      )}
      {editing && <BudgetDialog owner={editing} onClose={close} />}
    </section>
  );
}
