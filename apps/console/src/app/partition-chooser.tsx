import type { Reply } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Me } from '../api/account.ts';
import type { Credentials } from '../api/credentials.ts';
import { PartitionApi } from '../api/partition-api.ts';
import { mayOpen } from '../pages/tenants/tenant-status.tsx';
import { Badge } from '../ui/badge.tsx';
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

interface ChooserProps {
  me: Me;
  credentials: Credentials;
  route: Route;
  signOut(): void;
}

const maxListed = 50;

/** An admin's. If the gateway cannot list them, a partition can still be typed. */
function useTenants({ me, credentials }: ChooserProps): Reply<'GET tenants'> {
  const [listed, setListed] = useState<Reply<'GET tenants'>>({ tenants: [], onlyDeclared: false });
  useEffect(() => {
    // This route answers under any partition.
    if (me.role === 'admin')
      new PartitionApi('a2a#default', credentials, () => {}).call('GET tenants').then(setListed, () => {});
  }, [credentials]);
  return listed;
}

export function PartitionChooser(props: ChooserProps): VNode {
  const { me, route, signOut } = props;
  const [typed, setTyped] = useState<string>();
  const [search, setSearch] = useState('');
  const { tenants, onlyDeclared } = useTenants(props);
  const byName = new Map(tenants.map((tenant) => [tenant.partition, tenant]));
  const known = [...new Set([...recentPartitions(me), ...me.partitions.filter(isPartition), ...byName.keys()])].filter(
    (partition) => {
      const tenant = byName.get(partition);
      return (tenant ? mayOpen(tenant, onlyDeclared) : !onlyDeclared) && partition.includes(search);
    },
  );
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
      {typesPartition(me) && (
        <form class="stack" onSubmit={onSubmit(open)}>
          <Field
            label="Partition"
            hint={`Written as endpoint#part. ${onlyDeclared ? 'A new one must first be declared, on the Tenants page.' : ''}`}
          >
            {(ids) => (
              <input
                {...ids}
                name="partition"
                class="mono"
                defaultValue={suggestion}
                autocapitalize="none"
                required
                onInput={(event) => setSearch(event.currentTarget.value.trim())}
              />
            )}
          </Field>
          <button type="submit" class="primary">
            Open
          </button>
        </form>
      )}
      {known.length > 0 && (
        <ul class="choices">
          {known.slice(0, maxListed).map((partition) => (
            <li key={partition}>
              <a href={hrefOf(page, { partition })}>
                <code>{partition}</code>{' '}
                {byName.get(partition)?.status === 'suspended' && <Badge look={['Suspended', 'waiting']} />}
                <Icon name="next" />
              </a>
            </li>
          ))}
        </ul>
      )}
      {known.length > maxListed && <small>Type part of a name to find the other {known.length - maxListed}.</small>}
      {known.length === 0 && !typesPartition(me) && (
        <p class="notice">These credentials name no partition. Ask an admin for some that do.</p>
      )}
      <button type="button" class="quiet" onClick={signOut}>
        Sign out {me.subject}
      </button>
    </Door>
  );
}
