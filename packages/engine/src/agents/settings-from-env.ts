import type { AgentHandler } from '@a2a-gateway/handler';

/** Picks the handlers' settings out of an environment, for the daemon's `settings`. An empty variable is unset. */
export function settingsFromEnv(
  handlers: readonly AgentHandler[],
  env: Readonly<Record<string, string | undefined>>,
): Record<string, string> {
  const entries = handlers.flatMap(({ config }) => Object.entries(config.env ?? {}));
  return Object.fromEntries(
    entries.flatMap(([key, names]) => {
      const value = [names]
        .flat()
        .map((name) => env[name])
        .find(Boolean);
      return value ? [[key, value]] : [];
    }),
  );
}
