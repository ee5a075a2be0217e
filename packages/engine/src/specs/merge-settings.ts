import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@a2a-gateway/handler';
import { type AgentSource, parseCapabilities } from '../agents/agent-registry.ts';
import { settingName, toLevel } from '../agents/levels.ts';
import { isJsonObject } from '../storable.ts';
import type { AgentSpec } from './tenant-spec.ts';

export type Settings = Record<string, Json>;

/** A setting that is null or empty has no effect, so it counts as absent. */
export function settingsIn(stored: Json | undefined): Settings {
  const entries = Object.entries(isJsonObject(stored) ? stored : {});
  return Object.fromEntries(entries.filter(([, value]) => value !== null && value !== ''));
}

/** The stored settings that are not given, in any spelling. Those that are as in `builtIn` are not among them. */
export function unlistedKeys(stored: Json | undefined, given: Settings, builtIn?: Json): string[] {
  const [listed, original] = [new Set(Object.keys(given).map(settingName)), toLevel(builtIn)];
  return Object.entries(settingsIn(stored))
    .filter(([key, value]) => !listed.has(settingName(key)) && !isDeepStrictEqual(value, original[settingName(key)]))
    .map(([key]) => key);
}

export function mergeSettings(stored: Json | undefined, given: Settings, dropped: readonly string[]): Settings {
  const replaced = new Set([...Object.keys(given), ...dropped].map(settingName));
  const kept = Object.entries(settingsIn(stored)).filter(([key]) => !replaced.has(settingName(key)));
  return Object.fromEntries([...kept, ...Object.entries(given)]);
}

export function changedSettings(stored: Json | undefined, given: Settings): [string, Json][] {
  const level = toLevel(stored);
  return Object.entries(given).filter(([key, value]) => !isDeepStrictEqual(level[settingName(key)], value));
}

/** An agent's fields but its settings, without those that have their default. */
export function fieldsOf(source: Partial<AgentSource> = {}): Omit<AgentSpec, 'settings'> {
  const { name, status, endpointUrl } = source;
  const capabilities = parseCapabilities(source.capabilities);
  return {
    ...(name && { name }),
    ...((status ?? 'active').toLowerCase() !== 'active' && { status: 'inactive' }),
    ...(capabilities.length > 0 && { capabilities }),
    ...(endpointUrl && { endpointUrl }),
  };
}
