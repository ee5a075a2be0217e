import type { Defaults, Handlers } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge } from '../../ui/badge.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { applyEdits, secretsOf, settingsOf } from './settings.ts';
import { type Draft, SettingsFields } from './settings-fields.tsx';
import { Unsaved } from './unsaved.tsx';
import { useEditing } from './use-editing.ts';

function DefaultsForm({ loaded, ...all }: Handlers & { loaded: Defaults }): VNode {
  const { handlers, policy } = all;
  const { api } = useWorkspace();
  const editing = useEditing({
    name: 'defaults',
    loaded,
    read: () => api.call('GET defaults'),
    fieldsOf: ({ settings }) => settings,
    secrets: secretsOf(all),
  });
  const { row = loaded, edits, edit, write } = editing;
  const [saved, setSaved] = useState(false);
  const { run, busy, error } = useAction();
  const draft: Draft = { stored: row.settings, inherited: {}, edits, edit };

  async function save(): Promise<void> {
    const settings = applyEdits(
      draft.stored,
      [policy, ...handlers].flatMap((owner) => settingsOf(owner)),
      edits,
    );
    setSaved(false);
    await write((etag) => api.call('PUT defaults', { body: { settings }, etag }));
    setSaved(true);
  }

  return (
    <form class="stack" onSubmit={onSubmit(() => run(save))}>
      <section class="card fields">
        <h2>Approvals and conversation</h2>
        <SettingsFields settings={settingsOf(policy)} draft={draft} />
      </section>
      {handlers.map((handler) => {
        const own = settingsOf(handler, () => true);
        const count = own.filter(({ key }) => key in draft.stored).length;
        return (
          own.length > 0 && (
            <details key={handler.name} class="card">
              <summary>
                {handler.name} agents {count > 0 && <Badge look={[`${count} set`, 'active']} />}
              </summary>
              <div class="fields">
                <SettingsFields settings={own} draft={draft} />
              </div>
            </details>
          )
        );
      })}
      <div class="form-actions">
        <Problem message={error} />
        <div class="row">
          <p class="outcome" role="status">
            {saved && Object.keys(edits).length === 0 && <Badge look={['Saved', 'good']} />}
            <Unsaved {...editing} />
          </p>
          <button type="submit" class="primary" aria-busy={busy}>
            Save defaults
          </button>
        </div>
      </div>
    </form>
  );
}

export function DefaultsPage(): VNode {
  const { api } = useWorkspace();
  const load = useLoad(() => Promise.all([api.call('GET handlers'), api.call('GET defaults')]));
  return (
    <div class="page narrow">
      <PageHeader title="Defaults" about="Settings for every agent in this partition that does not have its own." />
      <Loaded load={load}>{([handlers, defaults]) => <DefaultsForm {...handlers} loaded={defaults} />}</Loaded>
    </div>
  );
}
