import type { Tenant } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../ui/count.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { TextFilter } from '../../ui/filters.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { mayOpen, TenantStatus } from './tenant-status.tsx';

const maxShown = 100;

function TenantRow({
  tenant,
  onlyDeclared,
  onChange,
}: {
  tenant: Tenant;
  onlyDeclared: boolean;
  onChange(): void;
}): VNode {
  const { api, link } = useWorkspace();
  const { partition: id, status, declared, copiedTasks, updatedAt, updatedBy } = tenant;
  const { run, busy, error } = useAction();
  return (
    <tr>
      <td class="mono">
        {mayOpen(tenant, onlyDeclared) ? <a href={link('approvals', { partition: id })}>{id}</a> : id}
      </td>
      <td>
        <TenantStatus {...tenant} /> {!declared && status !== 'deleted' && 'not declared'}
      </td>
      <td>
        {updatedAt && (
          <>
            <Ago at={updatedAt} /> by {updatedBy}
          </>
        )}
      </td>
      <td>
        {status === 'active' && (
          <ConfirmButton
            label="Suspend"
            question={`Suspend ${id}?`}
            consequence="Within two seconds, its tokens and keys are refused. Running tasks go on to the end of their turn, and the rest wait until it is resumed. Its data stays."
            act={() => api.call('POST tenants/{id}/suspend', { id }).then(onChange)}
          />
        )}
        {status === 'suspended' && copiedTasks === 0 && (
          <button
            type="button"
            aria-busy={busy}
            onClick={() => run(() => api.call('POST tenants/{id}/resume', { id }).then(onChange))}
          >
            Resume
          </button>
        )}
        {status === 'suspended' && copiedTasks > 0 && (
          <small>An export file holds {count(copiedTasks, 'open task')} too, so resume it with the command line.</small>
        )}
        <Problem message={error} />
      </td>
    </tr>
  );
}

function DeclareForm({ onDeclared }: { onDeclared(): void }): VNode {
  const { api } = useWorkspace();
  const [typed, setTyped] = useState('');
  const { run, busy, error } = useAction();

  async function declare(): Promise<void> {
    await api.call('PUT tenants/{id}', { id: typed.trim() });
    setTyped((now) => (now === typed ? '' : now));
    onDeclared();
  }

  return (
    <form class="stack" onSubmit={onSubmit(() => run(declare))}>
      <div class="copy">
        <input
          class="mono"
          aria-label="Tenant to declare"
          placeholder="a2a#acme"
          autocapitalize="none"
          required
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <button type="submit" class="primary" aria-busy={busy}>
          Declare
        </button>
      </div>
      <Problem message={error} />
    </form>
  );
}

export function TenantsPage({ params }: { params: Params }): VNode {
  const { api } = useWorkspace();
  const load = useLoad(() => api.call('GET tenants'));
  return (
    <div class="page">
      <PageHeader
        title="Tenants"
        about="Every partition of this gateway. Export, import and delete them with the command line."
      />
      <Loaded load={load}>
        {({ tenants, onlyDeclared }) => {
          const found = tenants.filter(({ partition }) => partition.includes(params.search ?? ''));
          return (
            <>
              <section class="card stack">
                <p class="muted">
                  {onlyDeclared
                    ? 'Only declared tenants are served.'
                    : 'Any partition is served, whether or not it is declared.'}
                </p>
                <DeclareForm onDeclared={load.reload} />
              </section>
              <TextFilter page="tenants" params={params} name="search" label="Find a tenant" />
              <table class="card keys">
                <thead>
                  <tr>
                    <th>Partition</th>
                    <th>Status</th>
                    <th>Changed</th>
                    <th>
                      <span class="spoken">Actions</span>
                    </th>
                  </tr>
                </thead>
                <tbody>
                  {found.slice(0, maxShown).map((tenant) => (
                    <TenantRow key={tenant.partition} {...{ tenant, onlyDeclared }} onChange={load.reload} />
                  ))}
                </tbody>
              </table>
              <p class="muted">
                {count(found.length, 'tenant')}.{found.length > maxShown && ` The first ${maxShown} are shown.`}
              </p>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}
