import type { Json } from '@a2a-gateway/handler';

/** One source of settings, with keys in snake_case and no empty values. */
export type Level = Readonly<Record<string, Json>>;

/** From the most to the least specific. */
export type Levels = readonly [agent: Level, partition: Level, environment: Level];

/** SilvaEngine's GraphQL hands out `hermesApiKey` for `hermes_api_key`, and clients save it back that way. */
export function settingName(key: string): string {
  return key.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase();
}

export function toLevel(settings: Json | undefined): Level {
  const entries =
    typeof settings === 'object' && settings !== null && !Array.isArray(settings) ? Object.entries(settings) : [];
  const level: Record<string, Json> = Object.create(null);
  for (const [key, value] of entries) if (value !== null && value !== '') level[settingName(key)] = value;
  return level;
}

/** The index of the first level that sets `key`, or the last level when none does. */
export function levelOf(levels: Levels, key: string): number {
  const index = levels.findIndex((level) => settingName(key) in level);
  return index < 0 ? levels.length - 1 : index;
}

export function settingAt(levels: readonly Level[], key: string): Json | undefined {
  return levels.find((level) => settingName(key) in level)?.[settingName(key)];
}
