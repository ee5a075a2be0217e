import type { Agent } from './api.ts';
import { CliError } from './exit.ts';
import type { GatewayClient } from './gateway-client.ts';

/** The named agent, or the default one. No other stands in for it: a script would take that one's answer for real. */
export async function chooseAgent(client: GatewayClient, id: string | undefined): Promise<Agent> {
  const { agents } = await client.api('GET agents');
  const agent = agents.find((candidate) => (id === undefined ? candidate.isDefault : candidate.id === id));
  if (agent && !agent.problem) return agent;
  const usable = agents.filter(({ problem, status }) => !problem && status === 'active').map((other) => other.id);
  const others = usable.length > 0 ? ` With --agent you can choose: ${usable.slice(0, 20).join(', ')}.` : '';
  if (agent) throw new CliError('failed', `The agent "${agent.id}" cannot run. ${agent.problem}${others}`);
  throw new CliError('notFound', `There is no ${id === undefined ? 'default agent' : `agent "${id}"`} here.${others}`);
}
