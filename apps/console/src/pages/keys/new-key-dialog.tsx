import type { NewKey } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { CopyField } from '../../ui/copy-field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

export function NewKeyDialog({ onCreated, onClose }: { onCreated(): void; onClose(): void }): VNode {
  const { api } = useWorkspace();
  const [secret, setSecret] = useState<string>();
  const { run, busy, error } = useAction();

  async function create(form: FormData): Promise<void> {
    const agents = String(form.get('agents'))
      .split(',')
      .map((id) => id.trim())
      .filter(Boolean);
    const role = form.get('role');
    const body = {
      name: String(form.get('name')).trim(),
      ...(role === 'model' ? { mayApprove: false } : { role: role as NewKey['role'] }),
      agents: agents.length > 0 ? agents : undefined,
      expiresInSeconds: Number(form.get('days')) * 86_400 || undefined,
    };
    setSecret((await api.call('POST keys', { body })).key);
    onCreated();
  }

  if (secret) {
    return (
      <Dialog key="created" title="Copy the key now" onClose={onClose}>
        <p class="muted">It is shown only this once. The gateway keeps just its hash.</p>
        <CopyField label="key" value={secret} />
        <button type="button" class="primary" onClick={onClose}>
          Done
        </button>
      </Dialog>
    );
  }
  return (
    <Dialog title="New API key" onClose={onClose}>
      <form class="stack" onSubmit={onSubmit((form) => run(() => create(form)))}>
        <Field label="Name">{(ids) => <input {...ids} name="name" autocomplete="off" required />}</Field>
        <Field label="Role">
          {(ids) => (
            <select {...ids} name="role">
              <option value="caller">Caller: uses agents</option>
              <option value="model">Caller that never approves: for a model</option>
              <option value="approver">Approver: answers approvals</option>
              <option value="operator">Operator: manages the partition</option>
            </select>
          )}
        </Field>
        <Field label="Agents" hint="IDs with commas between them. Leave it empty for all that you may use.">
          {(ids) => <input {...ids} name="agents" autocomplete="off" autocapitalize="none" />}
        </Field>
        <Field label="Expires">
          {(ids) => (
            <select {...ids} name="days">
              <option value="30">In 30 days</option>
              <option value="90">In 90 days</option>
              <option value="365">In a year</option>
              <option value="">Never</option>
            </select>
          )}
        </Field>
        <Problem message={error} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={busy}>
            Create key
          </button>
        </div>
      </form>
    </Dialog>
  );
}
