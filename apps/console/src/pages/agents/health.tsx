import type { Health } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { hasStatus, isOutage, messageOf } from '../../api/http.ts';
import { Badge, type Look } from '../../ui/badge.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';

const looks: Record<Health['status'], Look> = {
  ok: ['Healthy', 'good'],
  unreachable: ['Unreachable', 'bad'],
  unauthorized: ['Key refused', 'bad'],
  misconfigured: ['Needs settings', 'waiting'],
  failed: ['Check failed', 'bad'],
  unchecked: ['No health check', 'neutral'],
};

/** A backend that hangs holds one of the browser's six connections for the whole check. */
const checksAtOnce = 2;

export function HealthBadge({ health }: { health: Health | undefined }): VNode {
  return <Badge look={health ? looks[health.status] : ['Checking…', 'neutral']} />;
}

export function PoolMembers({ members }: { members: NonNullable<Health['members']> }): VNode {
  return (
    <ul class="members" aria-label="Pool members">
      {members.map((member) => (
        <li key={member.id} class="row">
          <code>{member.id}</code> <HealthBadge health={member} />
          {member.draining && <Badge look={['Draining', 'neutral']} />}
          {member.status !== 'unchecked' && <small>{member.detail}</small>}
        </li>
      ))}
    </ul>
  );
}

/** Checks each agent once. A check that an outage stopped says nothing of the agent, and is made again later. */
export function useHealth(agentIds: string[]): ReadonlyMap<string, Health> {
  const { api, revision } = useWorkspace();
  const asked = useRef(new Set<string>()).current;
  const [results, setResults] = useState(new Map<string, Health>());

  const [stopped, setStopped] = useState(false);

  useEffect(() => {
    const queue = agentIds.filter((id) => !asked.has(id));
    async function work(): Promise<void> {
      for (let id = queue.shift(); id !== undefined; id = queue.shift()) {
        asked.add(id);
        const health = await api
          .call('GET agents/{id}/health', { id, query: { timeout: 5 } })
          .catch((error): Health | undefined =>
            isOutage(error) || hasStatus(error, 401) ? undefined : { status: 'failed', detail: messageOf(error) },
          );
        if (health) setResults((last) => new Map(last).set(id, health));
        else asked.delete(id);
        if (!health) setStopped(true);
      }
    }
    for (let count = 0; count < checksAtOnce; count += 1) void work();
    return () => void queue.splice(0);
  }, [api, JSON.stringify(agentIds), stopped && revision]);

  return results;
}
