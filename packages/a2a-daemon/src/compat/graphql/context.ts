import { type Access, DaemonError, type Engine } from '@a2a-gateway/engine';
import { splitPartition } from '@a2a-gateway/gateway-core';
import type { Json } from '@a2a-gateway/handler';
import type { GraphQLResolveInfo } from 'graphql';
import type { Budget } from './budget.ts';

/** What every resolver of one request shares. */
export interface Context {
  engine: Engine;
  access: Access;
  budget: Budget;
}

/** A query or mutation. The schema has checked the arguments' types. */
export type Operation = (args: never, context: Context, info: GraphQLResolveInfo) => Promise<unknown>;

export interface Operations {
  queries: Record<string, Operation>;
  mutations: Record<string, Operation>;
}

/** An argument that may be left out or be null. */
export type Optional<T = string> = T | null | undefined;

export interface PartitionArgs {
  endpointId: string;
  partId: string;
}

export function checkPartition({ endpointId, partId }: PartitionArgs, { partition }: Access): void {
  if (`${endpointId}#${partId}` === partition) return;
  const message = `endpointId and partId must name ${partition}, the partition of the URL and the Part-Id header.`;
  throw new DaemonError('forbidden', message);
}

export function tenantFields({ access: { partition } }: Context): object {
  const { endpoint, part } = splitPartition(partition);
  return { partitionKey: partition, endpointId: endpoint, partId: part };
}

/** Each alias of a JSON field is another copy in the reply. */
export function jsonField({ budget }: Context, load: () => Json | Promise<Json>): () => Promise<Json> {
  let loading: Json | Promise<Json> | undefined;
  return async () => {
    loading ??= load();
    return budget.weigh(await loading);
  };
}
