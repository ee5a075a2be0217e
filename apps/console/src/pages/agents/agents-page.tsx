import type { Agent, Health } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Badge } from '../../ui/badge.tsx';
import { CopyField } from '../../ui/copy-field.tsx';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { isManager, useWorkspace } from '../../workspace/workspace.ts';
import { AgentEditor } from './agent-editor.tsx';
import { HealthBadge, PoolMembers, useHealth } from './health.tsx';

const pageSize = 12;

function AgentCard({ agent, health }: { agent: Agent; health: Health | undefined }): VNode {
  const { me, link } = useWorkspace();
  const isActive = agent.status === 'active';
  const problem = (health?.members ? undefined : health?.detail) ?? agent.problem;
  const traits = [
    agent.type,
    agent.isDefault && 'default agent',
    agent.builtIn && 'built in',
    agent.requiresApproval && 'needs approval',
  ];
  return (
    <article class="card agent" aria-label={agent.name}>
      <header>
        <div>
          <h2 dir="auto">{agent.name}</h2>
          <code class="muted">{agent.id}</code>
        </div>
        {isActive ? isManager(me) && <HealthBadge health={health} /> : <Badge look={['Inactive', 'neutral']} />}
      </header>
      <ul class="tags">{traits.map((trait) => trait && <li key={trait}>{trait}</li>)}</ul>
      {agent.description && <p dir="auto">{agent.description}</p>}
      {health?.members && <PoolMembers members={health.members} />}
      {problem && health?.status !== 'unchecked' && <p class="caution">{problem}</p>}
      {agent.warnings?.map((warning) => (
        <p key={warning} class="caution">
          {warning}
        </p>
      ))}
      <CopyField label="card URL" value={agent.cardUrl} />
      <footer class="row">
        {isActive && <a href={link('playground', { agent: agent.id })}>Chat</a>}
        <a href={link('tasks', { agent: agent.id })}>Tasks</a>
        {isManager(me) && <a href={link('agents', { edit: agent.id })}>Edit</a>}
      </footer>
    </article>
  );
}

function AgentGrid({ agents }: { agents: Agent[] }): VNode {
  const { me } = useWorkspace();
  const [search, setSearch] = useState('');
  const [limit, setLimit] = useState(pageSize);
  const found = agents.filter(({ id, name }) => `${id} ${name}`.toLowerCase().includes(search.trim().toLowerCase()));
  const shown = found.toSorted((a, b) => a.name.localeCompare(b.name)).slice(0, limit);
  const health = useHealth(shown.filter(({ status }) => isManager(me) && status === 'active').map(({ id }) => id));

  return (
    <>
      {agents.length > pageSize && (
        <input
          type="search"
          aria-label="Find an agent"
          placeholder="Find an agent"
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      {found.length === 0 && (
        <Empty icon="agents" title="No agents">
          {search ? 'None has that in its name or id.' : 'There is none that you may use in this partition.'}
        </Empty>
      )}
      <div class="grid">
        {shown.map((agent) => (
          <AgentCard key={agent.id} agent={agent} health={health.get(agent.id)} />
        ))}
      </div>
      {found.length > limit && (
        <button type="button" onClick={() => setLimit(limit + pageSize)}>
          Show more ({found.length - limit})
        </button>
      )}
    </>
  );
}

/** They are beside the agents' own addresses, which the gateway makes from its public one. */
function OtherProtocols({ agent: { url } }: { agent: Agent }): VNode {
  const base = url.replace(/agents\/[^/]+\/$/, '');
  return (
    <section class="card fields">
      <h2>Other protocols</h2>
      <div class="field">
        <CopyField label="MCP address" value={`${base}mcp`} />
        <small>Each agent is a tool. Give the client a key that never approves.</small>
      </div>
      <div class="field">
        <CopyField label="OpenAI address" value={`${base}v1`} />
        <small>The base URL of a chat client. An agent’s ID is its model name.</small>
      </div>
    </section>
  );
}

function AgentList({ checkAgain }: { checkAgain(): void }): VNode {
  const { api, me, link } = useWorkspace();
  const load = useLoad(() => api.call('GET agents'));
  return (
    <div class="page">
      <PageHeader title="Agents" about="An A2A client needs only an agent’s card URL and a token.">
        {isManager(me) && (
          <>
            <button type="button" onClick={checkAgain}>
              Check again
            </button>
            <a class="button primary" href={link('agents', { add: '1' })}>
              Add agent
            </a>
          </>
        )}
      </PageHeader>
      <Loaded load={load}>
        {({ agents }) => (
          <>
            <AgentGrid agents={agents} />
            {agents[0] && <OtherProtocols agent={agents[0]} />}
          </>
        )}
      </Loaded>
    </div>
  );
}

export function AgentsPage({ params: { add, edit } }: { params: Params }): VNode {
  const { me } = useWorkspace();
  const [round, setRound] = useState(0);
  if (isManager(me) && (add || edit)) return <AgentEditor key={edit} id={edit} />;
  return <AgentList key={round} checkAgain={() => setRound(round + 1)} />;
}
