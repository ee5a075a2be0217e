import { splitPartition } from '@a2a-gateway/gateway-core';

export const agentRoute = '/{endpoint_id}/{part_id}/agents/{agent_id}';

/** `{endpoint}/{part}/agents/{agent}`: the agent's path under the public URL, and its `tenant` on gRPC. */
export function agentPath(partition: string, agentId: string): string {
  const { endpoint, part } = splitPartition(partition);
  return [endpoint, part, 'agents', agentId].map(encodeURIComponent).join('/');
}

/** It ends in a slash because the JavaScript client resolves the card's path against it. */
export function agentUrl(publicUrl: string, partition: string, agentId: string): string {
  return `${publicUrl}/${agentPath(partition, agentId)}/`;
}
