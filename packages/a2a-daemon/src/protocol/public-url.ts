export type PublicUrl = string | (() => string | undefined);

/** The `publicUrl` option as it stands now, with no trailing slash. */
export function resolvePublicUrl(option: PublicUrl | undefined): string | undefined {
  return (typeof option === 'function' ? option() : option)?.replace(/\/+$/, '');
}
