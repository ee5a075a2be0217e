import type { NewKey } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { CopyField } from '../../ui/copy-field.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { AgentPicker } from './agent-picker.tsx';
import type { MakeKey } from './use-key-maker.ts';

export function NewKeyDialog({ makeKey, onClose }: { makeKey: MakeKey; onClose(): void }): VNode {
  const [secret, setSecret] = useState<string>();
  const { run, busy, error } = useAction();
  const isOpen = useRef(true);
  useLayoutEffect(
    () => () => {
      isOpen.current = false;
    },
    [],
  );

  async function create(form: FormData): Promise<void> {
    const agents = form.getAll('agents').map(String);
    const role = form.get('role');
    const body = {
      name: String(form.get('name')).trim(),
      ...(role === 'model' ? { mayApprove: false } : { role: role as NewKey['role'] }),
      agents: agents.length > 0 ? agents : undefined,
      expiresInSeconds: Number(form.get('days')) * 86_400 || undefined,
    };
    setSecret(await makeKey(body, () => isOpen.current));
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
        <AgentPicker />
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
