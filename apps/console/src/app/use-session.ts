import { useEffect, useState } from 'preact/hooks';
import type { Me } from '../api/account.ts';
import { whoIs } from '../api/account.ts';
import { hasStatus, messageOf } from '../api/http.ts';
import { hrefOf, type Route } from '../workspace/route.ts';

export type Session =
  | { state: 'checking' }
  | { state: 'unreachable'; problem: string }
  | { state: 'signed-out'; notice?: string }
  | { state: 'signed-in' | 'expired'; token: string; me: Me };

export interface SessionControl {
  session: Session;
  signIn(token: string, remember: boolean): Promise<void>;
  signOut(): void;
  /** A late refusal of an earlier token does nothing. */
  expire(token: string): void;
  retry(): void;
}

const tokenKey = 'a2a-gateway.token';
const loopbackHosts = ['127.0.0.1', 'localhost', '[::1]'];

function forgetToken(token: string | null): void {
  for (const storage of [sessionStorage, localStorage]) {
    if (token === null || storage.getItem(tokenKey) === token) storage.removeItem(tokenKey);
  }
}

export function useSession({ page, params }: Route): SessionControl {
  const [session, setSession] = useState<Session>({ state: 'checking' });

  async function restore(): Promise<void> {
    const token = sessionStorage.getItem(tokenKey) ?? localStorage.getItem(tokenKey);
    if (token === null) return setSession({ state: 'signed-out' });
    setSession({ state: 'checking' });
    try {
      setSession({ state: 'signed-in', token, me: await whoIs(token) });
    } catch (error) {
      if (!hasStatus(error, 401)) return setSession({ state: 'unreachable', problem: messageOf(error) });
      forgetToken(token);
      setSession({ state: 'signed-out', notice: 'Your session has ended. Sign in again to continue.' });
    }
  }

  // The link that the gateway prints at its first start carries a token, which must not stay in the address bar.
  useEffect(() => {
    if (params.token) {
      // Elsewhere, a stranger's link could sign someone in as that stranger.
      if (loopbackHosts.includes(location.hostname)) sessionStorage.setItem(tokenKey, params.token);
      location.replace(hrefOf(page, { ...params, token: undefined }));
    } else {
      void restore();
    }
  }, [params.token]);

  return {
    session,
    retry: restore,
    async signIn(token, remember) {
      const me = await whoIs(token);
      forgetToken(null);
      (remember ? localStorage : sessionStorage).setItem(tokenKey, token);
      setSession({ state: 'signed-in', token, me });
    },
    signOut() {
      forgetToken(null);

      setSession({ state: 'signed-out' });
    },
    expire(token) {
      forgetToken(token);
      setSession((now) => (now.state === 'signed-in' && now.token === token ? { ...now, state: 'expired' } : now));
    },
  };
}
