import type { Health } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../api/http.ts';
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

/** Checks each agent once. */
export function useHealth(agentIds: string[]): ReadonlyMap<string, Health> {
  const { api } = useWorkspace();
  const [results, setResults] = useState(new Map<string, Health>());

  useEffect(() => {
    const queue = agentIds.filter((id) => !results.has(id));
    async function work(): Promise<void> {
      for (let id = queue.shift(); id !== undefined; id = queue.shift()) {
        const health = await api
          .call('GET agents/{id}/health', { id, query: { timeout: 5 } })
          .catch((error): Health => ({ status: 'failed', detail: messageOf(error) }));
        setResults((last) => new Map(last).set(id, health));
      }
    }
    for (let count = 0; count < checksAtOnce; count += 1) void work();
    return () => void queue.splice(0);
  }, [api, JSON.stringify(agentIds)]);

  return results;
}
