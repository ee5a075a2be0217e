/** Everything that is wrong with the configuration, so that one edit can fix it all. */
export class ConfigError extends Error {
  override readonly name: string = 'ConfigError';

  constructor(problems: readonly string[]) {
    super(['The configuration needs fixing:', ...problems.map((problem) => `  - ${problem}`)].join('\n'));
  }
}

/** A failed connection to several addresses has no message of its own. */
export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.message || (error instanceof AggregateError ? messageOf(error.errors[0]) : error.name);
}
