import type { Role } from '@a2a-gateway/cli/api';
import { request } from './http.ts';

export interface Me {
  subject: string;
  role: Role;
  partitions: string[];
  agents?: string[] | null;
}

export async function tokenFor(username: string, password: string): Promise<string> {
  const response = await request('auth/token', { method: 'POST', body: new URLSearchParams({ username, password }) });
  return (await response.json()).access_token;
}

export async function whoIs(token: string): Promise<Me> {
  return (await request('me?resolved', { headers: { Authorization: `Bearer ${token}` } })).json();
}

/** Takes a token as people copy it: with `TOKEN=`, `Bearer`, quotes, or a terminal's line breaks. */
export function cleanToken(pasted: string): string {
  return pasted.replace(/^\s*["']?((export\s+)?[A-Z_]*TOKEN=|(Authorization:\s*)?Bearer\s)/, '').replace(/[\s"']/g, '');
}
