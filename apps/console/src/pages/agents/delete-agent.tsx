import type { Agent } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { count } from '../../ui/count.ts';
import { ConfirmButton } from '../../ui/dialog.tsx';
import { useLoad } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

const openStatuses = ['submitted', 'working', 'input-required'] as const;

function Consequence({ agent: { id: agentId, overridesBuiltIn, isDefault } }: { agent: Agent }): VNode {
  const { api, revision } = useWorkspace();
  const { data: open } = useLoad(
    async () => {
      const lists = openStatuses.map((status) => api.call('GET tasks', { query: { agentId, status, limit: 1 } }));
      return (await Promise.all(lists)).reduce((sum, { total }) => sum + total, 0);
    },
    '',
    revision,
  );
  return (
    <>
      <p>
        {overridesBuiltIn
          ? `This agent is built in, so it does not go away: it will be active and take tasks${isDefault ? ', as the default agent' : ''}, without the settings, secrets and approval rules that are set here. To switch it off, keep it and make it inactive.`
          : 'The agent goes, with its settings and secrets. This cannot be undone.'}
      </p>
      <p>
        {open === undefined ? 'It may have open tasks.' : `It has ${count(open, 'open task')}.`}{' '}
        {open !== 0 &&
          'Those that have not started will fail, even if they wait for approval. Those that have can finish or be canceled, and take no more messages.'}{' '}
        Finished tasks are kept.
      </p>
    </>
  );
}

export function DeleteAgent({ agent, remove }: { agent: Agent; remove(): Promise<void> }): VNode {
  const whyNot = agent.builtIn ? 'It is built in. To switch it off, make it inactive.' : agent.undeletable;
  if (whyNot) return <small>You cannot delete this agent. {whyNot}</small>;
  return (
    <ConfirmButton
      label="Delete agent"
      question={`Delete ${agent.name}?`}
      consequence={<Consequence agent={agent} />}
      act={remove}
    />
  );
}
