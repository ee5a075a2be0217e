import type { AgentRecord } from '@a2a-gateway/engine/store';
import type { Store } from '../../src/index.ts';

/** Writes a row as another replica or an older gateway would, with no validation. */
export async function saveAgent(store: Store, agent: Partial<AgentRecord> & { id: string }, partition = 'a2a#acme') {
  const now = new Date();
  const empty = { name: null, capabilities: null, endpointUrl: null, status: 'active', metadata: {}, updatedBy: null };
  await store.agents.put(partition, { ...empty, createdAt: now, updatedAt: now, ...agent });
}
