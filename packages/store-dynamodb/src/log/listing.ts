import type { TaskLogStore, TaskPosition, TaskQuery } from '@a2a-gateway/engine/store';
import { between, type Item } from '../dynamo/expression.ts';
import { type IndexSchema, listings } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { decodePosition, encodePosition, listingScope } from './head.ts';

function narrowestIndex({ contextId, awaitingApproval, caller }: TaskQuery): { index: IndexSchema; scope: string[] } {
  if (contextId !== undefined) return { index: listings.context, scope: listingScope(contextId) };
  if (awaitingApproval) return { index: listings.approval, scope: [] };
  if (caller !== undefined) return { index: listings.caller, scope: listingScope(caller) };
  return { index: listings.all, scope: [] };
}

function matches(item: Item, { caller, agentIds, status, awaitingApproval }: TaskQuery): boolean {
  return (
    (caller === undefined || item.caller === caller) &&
    (agentIds === undefined || agentIds.includes(item.agent_id as string)) &&
    (status === undefined || item.status === status) &&
    (!awaitingApproval || item.awaiting_approval === true)
  );
}

export function createListing(gateway: Table): Pick<TaskLogStore, 'list' | 'count'> {
  const list: TaskLogStore['list'] = async (partition, query, { after, limit }) => {
    const low = encodePosition({ updatedAt: query.updatedSince ?? new Date(0), id: '' });
    const high = after ? encodePosition(after) : '~';
    // DynamoDB refuses a range that runs backwards.
    if (low > high || limit === 0 || query.agentIds?.length === 0) return [];
    const { index, scope } = narrowestIndex(query);
    const items = gateway
      .within(partition, ...scope)
      .queryIndex(index, between('position', low, high), { descending: true, expected: limit + 1 });
    // A task that moves can be in the index twice for a moment.
    const found = new Map<string, TaskPosition>();
    for await (const item of items) {
      const position = decodePosition(String(item.position));
      if (item.position !== high && matches(item, query) && !found.has(position.id)) found.set(position.id, position);
      if (found.size === limit) break;
    }
    return [...found.values()];
  };
  return { list, count: async (partition, query, atMost) => (await list(partition, query, { limit: atMost })).length };
}
