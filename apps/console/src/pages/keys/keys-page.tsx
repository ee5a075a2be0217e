import type { Key } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge, type Look } from '../../ui/badge.tsx';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { Ago } from '../../ui/time.tsx';
import { useLoad } from '../../ui/use-load.ts';
import { isKey, useWorkspace } from '../../workspace/workspace.ts';
import { NewKeyDialog } from './new-key-dialog.tsx';
import { useKeyMaker } from './use-key-maker.ts';

const looks: Record<Key['status'], Look> = {
  active: ['Active', 'good'],
  expired: ['Expired', 'neutral'],
  revoked: ['Revoked', 'neutral'],
};

function KeyRow({ item, onRevoked }: { item: Key; onRevoked(): void }): VNode {
  const { api } = useWorkspace();
  const expiry = item.expiresAt && new Date(item.expiresAt).toLocaleDateString([], { dateStyle: 'medium' });
  return (
    <tr>
      <td>
        <bdi>{item.name}</bdi>
        <small class="mono">{item.id}</small>
      </td>
      <td>
        <Badge look={looks[item.status]} />
      </td>
      <td>
        {item.role}
        {item.mayApprove === false && ' that never approves'}, {item.agents?.join(', ') ?? 'all agents'}
      </td>
      <td>
        <Ago at={item.createdAt} /> by {item.createdBy}
      </td>
      <td>{expiry ? `Until ${expiry}` : 'No expiry'}</td>
      <td>
        {item.status === 'active' && (
          <ConfirmButton
            label="Revoke"
            question={`Revoke ${item.name}?`}
            consequence={`Whatever uses the key ${item.id} is refused within two seconds. This cannot be undone.`}
            act={() => api.call('DELETE keys/{id}', { id: item.id }).then(onRevoked)}
          />
        )}
      </td>
    </tr>
  );
}

export function KeysPage(): VNode {
  const { api, me } = useWorkspace();
  const load = useLoad(() => api.call('GET keys'));
  const makeKey = useKeyMaker(load);
  const [creating, setCreating] = useState(false);
  return (
    <div class="page">
      <PageHeader title="API keys" about="For callers that cannot refresh a token. A key works in this partition only.">
        {isKey(me) ? (
          <small>A key cannot make keys.</small>
        ) : (
          <button type="button" class="primary" onClick={() => setCreating(true)}>
            New key
          </button>
        )}
      </PageHeader>
      <Loaded load={load}>
        {({ keys }) =>
          keys.length === 0 ? (
            <Empty icon="keys" title="No keys yet">
              Make one for each application, so that you can revoke it alone.
            </Empty>
          ) : (
            <table class="card keys">
              <thead>
                <tr>
                  <th>Name</th>
                  <th>Status</th>
                  <th>Access</th>
                  <th>Created</th>
                  <th>Valid</th>
                  <th>
                    <span class="spoken">Actions</span>
                  </th>
                </tr>
              </thead>
              <tbody>
                {keys.map((item) => (
                  <KeyRow key={item.id} item={item} onRevoked={load.reload} />
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
      {creating && <NewKeyDialog makeKey={makeKey} onClose={() => setCreating(false)} />}
    </div>
  );
}
