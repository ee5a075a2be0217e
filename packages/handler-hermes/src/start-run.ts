import { setTimeout as sleep } from 'node:timers/promises';
import { HandlerError, type Turn } from '@a2a-gateway/handler';
import type { HermesConfig } from './config.ts';
import { type FeatureCache, readFeatures } from './features.ts';
import { type HermesApi, isUnreachable } from './hermes-api.ts';
import { toRunRequest } from './to-request.ts';

const repeatDelaysMs = [0, 250, 1000, 2000, 4000];

/** Starts the turn's run, and returns its id. */
export async function startRun(api: HermesApi, turn: Turn<HermesConfig>, cache: FeatureCache): Promise<string> {
  const features = await cache.of(api, turn.config);
  const body = toRunRequest(turn, features);
  turn.signal.throwIfAborted();
  try {
    return await api.createRun(body, turn);
  } catch (error) {
    if (!features.startsOnce || !isUnreachable(error) || error.notStarted) throw error;
    return repeatStart(api, turn, body);
  }
}

/** The id of the run that another process set out to start, if this Hermes can tell. */
export async function recoverRun(api: HermesApi, turn: Turn<HermesConfig>): Promise<string | undefined> {
  const features = await readFeatures(api).catch(() => undefined);
  return features?.startsOnce ? repeatStart(api, turn, toRunRequest(turn, features)) : undefined;
}

/** An earlier request may have arrived, so no error from here says that nothing was started. */
async function repeatStart(api: HermesApi, turn: Turn<HermesConfig>, body: object): Promise<string> {
  let reason = '';
  for (const delayMs of repeatDelaysMs) {
    await sleep(delayMs, undefined, { signal: turn.signal });
    try {
      return await api.createRun(body, turn);
    } catch (error) {
      if (!HandlerError.is(error)) throw error;
      reason = error.message;
      if (error.code !== 'unreachable' && error.code !== 'busy') break;
    }
  }
  throw new HandlerError(`${reason} The run may have started; check before sending again.`);
}
