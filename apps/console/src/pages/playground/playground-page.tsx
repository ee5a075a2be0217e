import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useLoad } from '../../ui/use-load.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { Chat } from './chat.tsx';

export function PlaygroundPage({ params }: { params: Params }): VNode {
  const { api, me, partition, link } = useWorkspace();
  const load = useLoad(() => api.call('GET agents'));
  const [round, setRound] = useState(0);
  const agents = load.data?.agents.filter(({ status }) => status === 'active') ?? [];

  // The tab keeps ids only, so that a conversation outlasts a visit to the inbox, and a reload.
  const lastAgentKey = `a2a-gateway.chat.${JSON.stringify([me.subject, partition])}`;
  const wanted = params.agent ?? sessionStorage.getItem(lastAgentKey);
  const agent = agents.find(({ id }) => id === wanted) ?? agents.find(({ problem }) => !problem) ?? agents[0];
  const chatKey = `${lastAgentKey}.${agent?.id}`;
  if (agent) sessionStorage.setItem(lastAgentKey, agent.id);

  function startAgain(): void {
    sessionStorage.removeItem(chatKey);
    setRound(round + 1);
  }

  return (
    <div class="page narrow playground">
      <PageHeader title="Playground" about="Each message is a real task, sent over A2A.">
        {agent && (
          <>
            <select
              aria-label="Agent"
              value={agent.id}
              onChange={(event) => location.replace(link('playground', { agent: event.currentTarget.value }))}
            >
              {agents.map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
            </select>
            <button type="button" onClick={startAgain}>
              New chat
            </button>
          </>
        )}
      </PageHeader>
      <Loaded load={load}>
        {() =>
          agent ? (
            <Chat key={`${chatKey} ${round}`} agent={agent} storageKey={chatKey} />
          ) : (
            <Empty icon="agents" title="No agent to chat with">
              This partition has no active agent that you may use. <a href={link('agents')}>See the agents</a>
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
