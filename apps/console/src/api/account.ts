import type { Role } from '@a2a-gateway/cli/api';
import { requestJson } from './http.ts';

export interface Me {
  subject: string;
  role: Role;
  partitions: string[];
  agents?: string[] | null;
}

export async function tokenFor(username: string, password: string): Promise<string> {
  const body = new URLSearchParams({ username, password });
  return (await requestJson<{ access_token: string }>('auth/token', { method: 'POST', body })).access_token;
}

export function whoIs(token: string): Promise<Me> {
  return requestJson('me?resolved', { headers: { Authorization: `Bearer ${token}` } });
}

/** Takes a token as people copy it: with `TOKEN=`, `Bearer`, quotes, or a terminal's line breaks. */
export function cleanToken(pasted: string): string {
  return pasted.replace(/^\s*["']?((export\s+)?[A-Z_]*TOKEN=|(Authorization:\s*)?Bearer\s)/, '').replace(/[\s"']/g, '');
}
