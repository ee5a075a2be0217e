import { A2aError } from './a2a-error.ts';

export type Version = '1.0' | '0.3';

/** Reads an `A2A-Version` value. The patch number does not count, and an empty value names no version (section 3.6). */
export function readVersion(value: string | undefined, supported: readonly Version[]): Version | undefined {
  if (!value) return undefined;
  const majorMinor = /^(\d+\.\d+)(?:\.\d+)?$/.exec(value)?.[1];
  const version = supported.find((candidate) => candidate === majorMinor);
  if (version) return version;
  const message = `A2A-Version ${JSON.stringify(value.slice(0, 20))} is not supported here. Use ${supported.join(' or ')}.`;
  throw new A2aError('VERSION_NOT_SUPPORTED', message);
}
