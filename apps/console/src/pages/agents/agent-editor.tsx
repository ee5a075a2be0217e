import type { Agent, AgentChange, Handlers, Health, Settings } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { Field } from '../../ui/field.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Loaded, Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { HealthBadge } from './health.tsx';
import { applyEdits, type Edits, settingsOf } from './settings.ts';
import { type Draft, SettingsFields } from './settings-fields.tsx';
import { type Stored, useStored } from './use-stored.ts';

interface AgentFormProps extends Handlers {
  stored: Stored<Agent>;
  defaults: Settings;
}

const description = settingsOf({
  schema: { properties: { description: { type: 'string', description: 'Shown on the agent’s public card.' } } },
  secrets: [],
});

function AgentForm({ stored: { row: agent, write }, handlers, policy, defaults }: AgentFormProps): VNode {
  const { api, link } = useWorkspace();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const basics = {
    id: agent?.id ?? '',
    name: agent?.name ?? '',
    status: !agent || agent.status === 'active' ? 'active' : 'inactive',
    // A broken agent has no type to report, and must not pass for one of the first handler.
    type: agent ? (agent.type ?? String(agent.metadata?.agent_type ?? '')) : (handlers[0]?.name ?? ''),
    ...typed,
  };
  const [edits, setEdits] = useState<Edits>({});
  const [health, setHealth] = useState<Health>();
  const { run, busy, error } = useAction();

  const id = agent?.id ?? basics.id.trim();
  const handler = handlers.find(({ name }) => name === basics.type);
  const backend = handler ? settingsOf(handler) : [];
  const rules = settingsOf(policy);
  const draft: Draft = {
    stored: agent?.metadata ?? {},
    inherited: defaults,
    edits,
    edit: (key, text) => setEdits((last) => ({ ...last, [key]: text })),
  };
  const bind = (key: keyof typeof basics): { value: string; onInput(event: Event): void } => ({
    value: basics[key],
    onInput: (event) => setTyped({ ...typed, [key]: (event.currentTarget as HTMLInputElement).value }),
  });

  function change(): AgentChange {
    const metadata = applyEdits(draft.stored, [...description, ...backend, ...rules], edits);
    if (handler && handler.name !== agent?.type) metadata.agent_type = handler.name;
    return { name: basics.name.trim() || id, status: basics.status as AgentChange['status'], metadata };
  }

  /** The gateway refuses it too, in words that are meant for programs. */
  async function refuseTakenId(): Promise<void> {
    const { agents } = await api.call('GET agents');
    const taken = agents.some((other) => other.id === id);
    if (taken) throw new Error(`There is already an agent with the ID ${id}. Choose another, or edit that one.`);
  }

  async function save(): Promise<void> {
    if (!agent) await refuseTakenId();
    await write((etag) => api.call('PUT agents/{id}', { id, body: change(), etag }));
    location.hash = link('agents');
  }

  async function test(): Promise<void> {
    setHealth(undefined);
    if (!id) throw new Error('Give the agent an ID first.');
    setHealth(await api.call('POST agents/{id}/test', { id, body: change() }));
  }

  return (
    <form class="stack" onSubmit={onSubmit(() => run(save))} onInput={() => setHealth(undefined)}>
      <section class="card fields">
        <h2>Identity</h2>
        <Field label="ID" hint="Part of the agent’s address. It cannot be changed later.">
          {(ids) => (
            <input
              {...ids}
              {...bind('id')}
              class="mono"
              disabled={!!agent}
              autocapitalize="none"
              required
              pattern=".*\S.*"
            />
          )}
        </Field>
        <Field label="Name">{(ids) => <input {...ids} {...bind('name')} placeholder={id} />}</Field>
        <SettingsFields settings={description} draft={draft} />
        <Field label="Status" hint="An inactive agent takes no tasks.">
          {(ids) => (
            <select {...ids} {...bind('status')}>
              <option value="active">Active</option>
              <option value="inactive">Inactive</option>
            </select>
          )}
        </Field>
      </section>
      <section class="card fields">
        <h2>Backend</h2>
        <p class="muted">An empty field takes the partition’s default, and then the gateway’s environment.</p>
        <Field label="Type" code="agent_type" wide>
          {(ids) => (
            <select {...ids} {...bind('type')}>
              {!handler && <option value={basics.type}>{basics.type || 'Choose a type'}</option>}
              {handlers.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </select>
          )}
        </Field>
        <SettingsFields settings={backend} draft={draft} />
      </section>
      <section class="card fields">
        <h2>Approvals and conversation</h2>
        <SettingsFields settings={rules} draft={draft} />
      </section>
      <div class="form-actions">
        <Problem message={error} />
        <div class="row">
          <p class="outcome" role="status">
            {health && <HealthBadge health={health} />} {health?.detail}
          </p>
          <button type="button" aria-busy={busy} onClick={() => run(test)}>
            Test connection
          </button>
          <button type="submit" class="primary" aria-busy={busy}>
            Save agent
          </button>
        </div>
      </div>
    </form>
  );
}

function consequenceOfDeleting({ overridesBuiltIn }: Agent): string {
  const removal = 'Its settings and secrets are removed for good. Its tasks are kept.';
  if (!overridesBuiltIn) return removal;
  return `This agent is built in, so it does not go away: it will be active and take tasks, without any approval rule that is set here. To switch it off, keep it and make it inactive. ${removal}`;
}

/** Without an `id`, it adds an agent. */
export function AgentEditor({ id }: { id?: string }): VNode {
  const { api, me, link } = useWorkspace();
  const load = useLoad(async () => {
    const [handlers, agent, defaults] = await Promise.all([
      api.call('GET handlers'),
      id === undefined ? undefined : api.call('GET agents/{id}', { id }),
      me.agents ? undefined : api.call('GET defaults'),
    ]);
    return { ...handlers, agent, defaults: defaults?.settings ?? {} };
  });
  const stored = useStored(
    load.data?.agent,
    () => api.call('GET agents/{id}', { id: id ?? '' }),
    ({ name, status, metadata }) => ({ ...metadata, name, status }),
  );
  const agent = stored.row;

  async function remove(agentId: string): Promise<void> {
    await stored.write((etag) => api.call('DELETE agents/{id}', { id: agentId, etag }));
    location.hash = link('agents');
  }

  return (
    <div class="page narrow">
      <PageHeader title={id ? (agent?.name ?? id) : 'Add an agent'} back={{ href: link('agents'), label: 'Agents' }}>
        {agent && !agent.builtIn && (
          <ConfirmButton
            label="Delete agent"
            question={`Delete ${agent.name}?`}
            consequence={consequenceOfDeleting(agent)}
            act={() => remove(agent.id)}
          />
        )}
      </PageHeader>
      <Loaded load={load}>{(props) => <AgentForm {...props} stored={stored} />}</Loaded>
    </div>
  );
}
