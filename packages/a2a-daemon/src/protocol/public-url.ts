import type { DaemonOptions } from '../daemon-options.ts';

/** The `publicUrl` option as it stands now, with no trailing slash. */
export function resolvePublicUrl(option: DaemonOptions['publicUrl']): string | undefined {
  return (typeof option === 'function' ? option() : option)?.replace(/\/+$/, '');
}
