import { useEffect, useRef, useState } from 'preact/hooks';
import { type Me, whoIs } from '../api/account.ts';
import { Credentials, noticeSignOut, signOutEverywhere } from '../api/credentials.ts';
import { hasStatus, messageOf } from '../api/http.ts';
import { returnFromProvider, type Tokens } from '../api/redirect.ts';
import { forgetDrafts } from '../workspace/drafts.ts';
import { hrefOf, type Route } from '../workspace/route.ts';

export type Session =
  | { state: 'checking' }
  | { state: 'unreachable'; problem: string }
  | { state: 'signed-out'; notice?: string }
  | { state: 'signed-in' | 'expired'; credentials: Credentials; me: Me };

export interface SessionControl {
  session: Session;
  signIn(tokens: Tokens, stays: boolean): Promise<void>;
  signOut(): void;
  /** A late refusal of earlier credentials does nothing. */
  expire(credentials: Credentials): void;
  retry(): void;
}

const loopbackHosts = ['127.0.0.1', 'localhost', '[::1]'];

export function useSession({ page, params }: Route): SessionControl {
  const [session, setSession] = useState<Session>({ state: 'checking' });
  const current = useRef(session);
  current.current = session;

  async function signIn(tokens: Tokens, stays: boolean): Promise<void> {
    const me = await whoIs(tokens.token);
    const credentials = new Credentials(tokens);
    credentials.keep(stays);
    setSession({ state: 'signed-in', credentials, me });
  }

  async function restore(): Promise<void> {
    try {
      const returned = await returnFromProvider();
      if (returned) return await signIn(returned.tokens, returned.stays);
    } catch (error) {
      const notice = hasStatus(error, 401)
        ? 'You signed in, but this gateway does not accept the token that you were given. An admin should check its issuer and audience.'
        : messageOf(error);
      return setSession({ state: 'signed-out', notice });
    }
    const credentials = Credentials.restore();
    if (!credentials) return setSession({ state: 'signed-out' });
    setSession({ state: 'checking' });
    try {
      const me = await credentials.use(whoIs);
      if (current.current.state !== 'signed-out' || Credentials.restore())
        setSession({ state: 'signed-in', credentials, me });
    } catch (error) {
      if (!hasStatus(error, 401)) return setSession({ state: 'unreachable', problem: messageOf(error) });
      credentials.forget();
      setSession({ state: 'signed-out', notice: 'Your session has ended. Sign in again to continue.' });
    }
  }

  function followSignOut(): void {
    if (!noticeSignOut()) return;
    if ('credentials' in current.current) current.current.credentials.revoke();
    forgetDrafts();
    setSession({ state: 'signed-out' });
    location.replace('#/');
  }

  useEffect(() => {
    followSignOut();
    // A tab that was frozen, or kept for Back, gets no storage events.
    const events = ['storage', 'focus', 'pageshow'];
    for (const name of events) addEventListener(name, followSignOut);
    return () => {
      for (const name of events) removeEventListener(name, followSignOut);
    };
  }, []);

  // The link that the gateway prints at its first start carries a token, which must not stay in the address bar.
  useEffect(() => {
    if (params.token) {
      // Elsewhere, a stranger's link could sign someone in as that stranger.
      if (loopbackHosts.includes(location.hostname)) new Credentials({ token: params.token }).keepForTab();
      location.replace(hrefOf(page, { ...params, token: undefined }));
    } else {
      void restore();
    }
  }, [params.token]);

  return {
    session,
    signIn,
    retry: restore,
    signOut() {
      Credentials.restore()?.revoke();
      signOutEverywhere();
      followSignOut();
    },
    expire(credentials) {
      credentials.forget();
      setSession((now) =>
        now.state === 'signed-in' && now.credentials === credentials ? { ...now, state: 'expired' } : now,
      );
    },
  };
}
