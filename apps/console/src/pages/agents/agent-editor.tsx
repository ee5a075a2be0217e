import type { Agent, AgentChange, Handlers, Health, Settings } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { unlessMissing } from '../../api/http.ts';
import { Field } from '../../ui/field.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded, Problem } from '../../ui/states.tsx';
import { onSubmit, useAction } from '../../ui/use-action.ts';
import { useLoad } from '../../ui/use-load.ts';
import { renameDraft } from '../../workspace/drafts.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { DeleteAgent } from './delete-agent.tsx';
import { HealthBadge, PoolMembers, useHealth } from './health.tsx';
import { applyEdits, secretsOf, settingsOf } from './settings.ts';
import { type Draft, SettingsFields } from './settings-fields.tsx';
import { Unsaved } from './unsaved.tsx';
import { type Editing, useEditing } from './use-editing.ts';

interface AgentFormProps extends Handlers {
  editing: Editing<Agent>;
  defaults: Settings;
}

const description = settingsOf({
  schema: { properties: { description: { type: 'string', description: 'Shown on the agent’s public card.' } } },
  secrets: [],
});
const ownLabels = ['ID', 'Name', 'Description', 'Status', 'Type'];

function draftName(id: string | undefined): string {
  return id === undefined ? 'new agent' : `agent/${id}`;
}

/** A reply can come after the person has gone elsewhere, and must not fetch them back. */
function leaveAfter(work: Promise<string>): Promise<void> {
  const from = location.hash;
  return work.then((to) => {
    if (location.hash === from) location.hash = to;
  });
}

function Pool({ agentId, tested }: { agentId: string; tested: Health | undefined }): VNode | null {
  const stored = useHealth([agentId]).get(agentId);
  const members = (tested ?? stored)?.members;
  if (!members) return null;
  return (
    <section class="card stack">
      <h2>Pool</h2>
      <p class="muted">
        Each member has its own address and secrets, so the agent’s are not used. Change <code>backends</code> with the
        command line.
      </p>
      <PoolMembers members={members} />
    </section>
  );
}

function AgentForm({ editing, handlers, policy, defaults }: AgentFormProps): VNode {
  const { row: agent, edits, edit, write } = editing;
  const { api, partition, link } = useWorkspace();
  const basics = {
    id: edits['.id'] ?? agent?.id ?? '',
    name: edits['.name'] ?? agent?.name ?? '',
    status: edits['.status'] ?? (!agent || agent.status === 'active' ? 'active' : 'inactive'),
    // A broken agent has no type to report, and must not pass for one of the first handler.
    type:
      edits['.type'] ?? (agent ? (agent.type ?? String(agent.metadata?.agent_type ?? '')) : (handlers[0]?.name ?? '')),
  };
  // A result holds only for what was tested, however the form has changed since, or meanwhile.
  const version = JSON.stringify([agent?.etag, edits]);
  const [tested, setTested] = useState<{ version: string; health: Health }>();
  const health = tested?.version === version ? tested.health : undefined;
  const { run, busy, error } = useAction();

  const id = agent?.id ?? basics.id.trim();
  const handler = handlers.find(({ name }) => name === basics.type);
  const rules = settingsOf(policy);
  const taken = [...ownLabels, ...rules.map(({ label }) => label)];
  const backend = handler ? settingsOf(handler, (label) => taken.includes(label)) : [];
  const draft: Draft = { stored: agent?.metadata ?? {}, inherited: defaults, edits, edit, agentId: id };
  const bind = (key: keyof typeof basics): { value: string; onInput(event: Event): void } => ({
    value: basics[key],
    onInput: (event) => edit(`.${key}`, (event.currentTarget as HTMLInputElement).value),
  });

  function change(): AgentChange {
    const metadata = applyEdits(draft.stored, [...description, ...backend, ...rules], edits);
    if (handler && handler.name !== agent?.type) metadata.agent_type = handler.name;
    return { name: basics.name.trim() || id, status: basics.status as AgentChange['status'], metadata };
  }

  /** The gateway refuses it too, in words that are meant for programs. */
  async function refuseTakenId(): Promise<void> {
    const { agents } = await api.call('GET agents');
    const isTaken = agents.some((other) => other.id === id);
    if (isTaken) throw new Error(`There is already an agent with the ID ${id}. Choose another, or edit that one.`);
  }

  /** Gives the address to go on to. */
  async function save(): Promise<string> {
    if (!agent) await refuseTakenId();
    const { hasMore } = await write((etag) => api.call('PUT agents/{id}', { id, body: change(), etag }));
    if (!hasMore) return link('agents');
    if (!agent) renameDraft(partition, draftName(undefined), draftName(id));
    return link('agents', { edit: id });
  }

  async function test(): Promise<void> {
    setTested(undefined);
    if (!id) throw new Error('Give the agent an ID first.');
    setTested({ version, health: await api.call('POST agents/{id}/test', { id, body: change() }) });
  }

  return (
    <form class="stack" onSubmit={onSubmit(() => run(() => leaveAfter(save())))}>
      <section class="card fields">
        <h2>Identity</h2>
        <Field label="ID" hint="Part of the agent’s address. It cannot be changed later.">
          {(ids) => (
            <input
              {...ids}
              {...bind('id')}
              class="mono"
              disabled={!!agent}
              readOnly={busy}
              autocapitalize="none"
              required
              pattern=".*\S.*"
            />
          )}
        </Field>
        <Field label="Name">{(ids) => <input {...ids} {...bind('name')} dir="auto" placeholder={id} />}</Field>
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
      {agent?.metadata?.backends && <Pool agentId={id} tested={health} />}
      <section class="card fields">
        <h2>Approvals and conversation</h2>
        <SettingsFields settings={rules} draft={draft} />
      </section>
      <div class="form-actions">
        <Problem message={error} />
        <div class="row">
          <p class="outcome" role="status">
            {health && <HealthBadge health={health} />} {health?.detail} <Unsaved {...editing} />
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

/** Without an `id`, it adds an agent. */
export function AgentEditor({ id }: { id?: string }): VNode {
  const { api, link } = useWorkspace();
  const read = (): Promise<Agent> => api.call('GET agents/{id}', { id: id ?? '' });
  const load = useLoad(async () => {
    const [handlers, agent, defaults] = await Promise.all([
      api.call('GET handlers'),
      id === undefined ? undefined : read().catch(unlessMissing),
      api.call('GET defaults'),
    ]);
    return { ...handlers, agent, defaults: defaults.settings };
  });
  const editing = useEditing({
    name: draftName(id),
    loaded: load.data?.agent,
    read,
    fieldsOf: ({ name, status, metadata }) => ({ ...metadata, '.name': name, '.status': status }),
    secrets: secretsOf(load.data),
  });
  const agent = editing.row;

  async function remove(agentId: string): Promise<string> {
    await editing.write((etag) => api.call('DELETE agents/{id}', { id: agentId, etag }));
    return link('agents');
  }

  return (
    <div class="page narrow">
      <PageHeader title={id ? (agent?.name ?? id) : 'Add an agent'} back={{ href: link('agents'), label: 'Agents' }}>
        {agent && <DeleteAgent agent={agent} remove={() => leaveAfter(remove(agent.id))} />}
      </PageHeader>
      <Loaded load={load}>
        {(props) =>
          id === undefined || agent ? (
            <AgentForm {...props} editing={editing} />
          ) : (
            <Empty icon="agents" title="There is no such agent">
              It was deleted, or you may not use it.
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
