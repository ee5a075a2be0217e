import { isPlaceholder } from './placeholder.ts';
import type { Variables } from './variables.ts';

export function readEncryptionKeys(variables: Variables): string[] | undefined {
  const expected = 'keys of 32 characters or more, with commas between. Make one with "openssl rand -hex 32"';
  return variables.parse('GATEWAY_ENCRYPTION_KEYS', expected, (text) => {
    const keys = text.match(/[^\s,]+/g);
    return keys?.every((key) => key.length >= 32 && !isPlaceholder(key)) ? [...keys] : undefined;
  });
}
