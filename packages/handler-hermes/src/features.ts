import { HandlerError } from '@a2a-gateway/handler';
import type { HermesConfig } from './config.ts';
import { fieldsOf } from './fields.ts';
import type { HermesApi } from './hermes-api.ts';

/** What must be known about a Hermes before a run starts. The rest shows in the run's own events. */
export interface Features {
  /** Given no history, it loads its own transcript, and lets delegated work go on after the run. */
  fillsEmptyHistory: boolean;
  /** A start that is repeated with its `Idempotency-Key` gets the first one's run, also after a restart. */
  startsOnce: boolean;
}

/** Safe with any release. */
const assumed: Features = { fillsEmptyHistory: true, startsOnce: false };
const freshForMs = 60_000;

export async function readFeatures(api: HermesApi): Promise<Features> {
  const { runs_idempotency, run_steer } = await api.capabilities();
  const { supported, durable } = fieldsOf(runs_idempotency);
  return {
    // It has no flag of its own, and came with these.
    fillsEmptyHistory: runs_idempotency !== undefined || run_steer !== undefined,
    startsOnce: supported === true && durable === true,
  };
}

/** Remembers each Hermes' features for a minute, so that a run costs no extra call. */
export class FeatureCache {
  readonly #known = new Map<string, Promise<Features>>();

  /** If Hermes cannot be asked, the start request that follows reports why. */
  of(api: HermesApi, { hermes_api_url, hermes_api_key }: HermesConfig): Promise<Features> {
    const key = JSON.stringify([hermes_api_url, hermes_api_key]);
    const forget = (): boolean => this.#known.delete(key);
    let features = this.#known.get(key);
    if (features) return features;
    features = readFeatures(api).then(
      (found) => {
        setTimeout(forget, freshForMs).unref();
        return found;
      },
      (error: unknown) => {
        forget();
        if (!HandlerError.is(error)) throw error;
        return assumed;
      },
    );
    this.#known.set(key, features);
    return features;
  }
}
