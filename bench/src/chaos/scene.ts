import { setTimeout as sleep } from 'node:timers/promises';
import { type A2aClient, Refusal, type Target } from '../client/a2a-client.ts';
import { type Cluster, type Party, slots } from './cluster.ts';
import type { Findings } from './findings.ts';
import type { Random } from './random.ts';
import type { WebhookReceiver } from './webhook-receiver.ts';

/** What the parties to a run share. */
export interface Scene {
  seed: number;
  cluster: Cluster;
  client: A2aClient;
  webhooks: WebhookReceiver;
  findings: Findings;
  /** Says what the run has come to. */
  tell(step: string): void;
  /** Callers give up at this time. */
  endsAt: number;
}

export const codes = { notFound: -32001, notCancelable: -32002, refused: -32004 };

interface Errand extends Party {
  random: Random;
  /** The refusals that are in order, by JSON-RPC code or by HTTP status. */
  expected?: number[];
  /** Default: every replica. */
  among?: number[];
}

/** Tries random replicas, as behind a load balancer, until one gives a result or one of the `expected` refusals. */
export async function onAnyReplica<T>(
  scene: Scene,
  { random, expected = [], among = slots, ...party }: Errand,
  attempt: (target: Target) => Promise<T>,
): Promise<T | Refusal | undefined> {
  while (Date.now() < scene.endsAt) {
    try {
      return await attempt(scene.cluster.target(random.pick(among), party));
    } catch (error) {
      if (error instanceof Refusal && error.status !== 503) {
        const isInOrder = expected.some((code) => code === error.code || code === error.status);
        scene.findings.require(isInOrder, 'faultless', error.message);
        return error;
      }
      await sleep(100 + random.below(900));
    }
  }
  return undefined;
}

/** A call that the run cannot go on without. */
export async function insist<T>(scene: Scene, errand: Errand, method: string, params: object): Promise<T> {
  const result = await onAnyReplica(scene, errand, (target) => scene.client.call<T>(target, method, params));
  if (result === undefined || result instanceof Refusal) throw result ?? new Error(`No replica answered ${method}.`);
  return result;
}
