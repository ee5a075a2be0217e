import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Me } from '../api/account.ts';
import { Field } from '../ui/field.tsx';
import { Icon } from '../ui/icon.tsx';
import { Problem } from '../ui/states.tsx';
import { onSubmit } from '../ui/use-action.ts';
import { hrefOf, type Route } from '../workspace/route.ts';
import { Door } from './door.tsx';
import { isPartition, mayUse, recentPartitions, typesPartition } from './partitions.ts';

function whyNot(me: Me, partition: string | undefined): string | undefined {
  if (partition === undefined || mayUse(me, partition)) return undefined;
  return isPartition(partition)
    ? `${me.subject} may not use ${partition}.`
    : 'A partition is an endpoint and a part with # between them, such as a2a#default.';
}

export function PartitionChooser({ me, route, signOut }: { me: Me; route: Route; signOut(): void }): VNode {
  const [typed, setTyped] = useState<string>();
  const known = [...new Set([...recentPartitions(me), ...me.partitions.filter(isPartition)])];
  const suggestion = mayUse(me, 'a2a#default')
    ? 'a2a#default'
    : me.partitions.find((p) => p.endsWith('#*'))?.slice(0, -1);
  const page = route.page === 'partition' ? (route.params.from ?? '') : route.page;

  function open(form: FormData): void {
    const partition = String(form.get('partition')).trim();
    setTyped(partition);
    if (mayUse(me, partition)) location.hash = hrefOf(page, { partition });
  }

  return (
    <Door title="Choose a partition">
      <p class="muted">Each partition has its own agents, tasks and approvals.</p>
      <Problem message={whyNot(me, typed ?? route.params.partition)} />
      {known.length > 0 && (
        <ul class="choices">
          {known.map((partition) => (
            <li key={partition}>
              <a href={hrefOf(page, { partition })}>
                <code>{partition}</code> <Icon name="next" />
              </a>
            </li>
          ))}
        </ul>
      )}
      {typesPartition(me) && (
        <form class="stack" onSubmit={onSubmit(open)}>
          <Field label="Partition" hint="Written as endpoint#part. A new one needs no setting up.">
            {(ids) => (
              <input {...ids} name="partition" class="mono" defaultValue={suggestion} autocapitalize="none" required />
            )}
          </Field>
          <button type="submit" class="primary">
            Open
          </button>
        </form>
      )}
      {known.length === 0 && !typesPartition(me) && (
        <p class="notice">These credentials name no partition. Ask an admin for some that do.</p>
      )}
      <button type="button" class="quiet" onClick={signOut}>
        Sign out {me.subject}
      </button>
    </Door>
  );
}
