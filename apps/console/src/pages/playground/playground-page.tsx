import type { Agent } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { randomId } from '../../api/credentials.ts';
import { PageHeader } from '../../ui/page-header.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { useLoad } from '../../ui/use-load.ts';
import { useDraft } from '../../workspace/drafts.ts';
import type { Params } from '../../workspace/route.ts';
import { useWorkspace } from '../../workspace/workspace.ts';
import { Chat } from './chat.tsx';
import { EarlierChats } from './earlier-chats.tsx';

/** The console names a conversation before its first message, so that it can find that message if the reply is lost. */
function CurrentChat({ agent, asked }: { agent: Agent; asked: string | undefined }): VNode {
  const { me } = useWorkspace();
  const [last, setLast] = useDraft(`context ${JSON.stringify([me.subject, agent.id])}`, useMemo(randomId, []));
  const contextId = asked ?? last;
  useLayoutEffect(() => setLast(() => contextId), [contextId]);
  return <Chat key={contextId} agent={agent} contextId={contextId} />;
}

function NoAgent({ wanted, agents }: { wanted: string | undefined; agents: Agent[] }): VNode {
  const { link } = useWorkspace();
  if (wanted === undefined) {
    return (
      <Empty icon="agents" title="No agent to chat with">
        This partition has no active agent that you may use. <a href={link('agents')}>See the agents</a>
      </Empty>
    );
  }
  const name = agents.find(({ id }) => id === wanted)?.name;
  return (
    <Empty icon="warning" title={name ? `${name} is inactive` : `${wanted} is not available`}>
      {name ? 'It takes no messages.' : 'It was deleted, or you may not use it.'} Choose another agent above, or{' '}
      <a href={link('tasks', { agent: wanted })}>see its tasks</a>.
    </Empty>
  );
}

export function PlaygroundPage({ params }: { params: Params }): VNode {
  const { api, link } = useWorkspace();
  const load = useLoad(() => api.call('GET agents'));
  const [lastAgent, setLastAgent] = useDraft<string | undefined>('agent to chat with', undefined);
  const [showsEarlier, setShowsEarlier] = useState(false);

  const active = load.data?.agents.filter(({ status }) => status === 'active') ?? [];
  const wanted = params.agent ?? lastAgent ?? (active.find(({ problem }) => !problem) ?? active[0])?.id;
  const agent = active.find(({ id }) => id === wanted);
  useLayoutEffect(() => setLastAgent((last) => agent?.id ?? last), [agent?.id]);

  return (
    <div class="page narrow playground">
      <PageHeader title="Playground" about="Each message is a real task, sent over A2A.">
        {active.length > 0 && (
          <select
            aria-label="Agent"
            value={agent?.id ?? ''}
            onChange={(event) => location.replace(link('playground', { agent: event.currentTarget.value }))}
          >
            {!agent && <option value="">Choose an agent</option>}
            {active.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
        )}
        {agent && (
          <>
            <button type="button" onClick={() => setShowsEarlier(true)}>
              Earlier chats
            </button>
            <button
              type="button"
              onClick={() => location.assign(link('playground', { agent: agent.id, context: randomId() }))}
            >
              New chat
            </button>
          </>
        )}
      </PageHeader>
      <Loaded load={load}>
        {({ agents }) =>
          agent ? (
            <CurrentChat key={agent.id} agent={agent} asked={params.context} />
          ) : (
            <NoAgent {...{ wanted, agents }} />
          )
        }
      </Loaded>
      {agent && showsEarlier && <EarlierChats agentId={agent.id} onClose={() => setShowsEarlier(false)} />}
    </div>
  );
}
