import { requestJson } from './http.ts';

export interface Tokens {
  token: string;
  refreshToken?: string;
}

/** What the tab must remember while it is at the identity provider. */
interface Journey {
  verifier: string;
  state: string;
  hash: string;
  stays: boolean;
}

const journeyKey = 'a2a-gateway.redirect';

function step<Reply>(name: string, body: object): Promise<Reply> {
  return requestJson(`console/sign-in/${name}`, { method: 'POST', body: JSON.stringify(body) });
}

export function signInMethods(): Promise<{ password: boolean; redirect: boolean }> {
  return requestJson('console/sign-in', {});
}

export async function leaveForProvider(stays: boolean): Promise<void> {
  const address = location.origin + location.pathname;
  const { url, verifier, state } = await step<Journey & { url: string }>('start', { address });
  sessionStorage.setItem(journeyKey, JSON.stringify({ verifier, state, hash: location.hash, stays } satisfies Journey));
  location.assign(url);
}

/** Nothing, unless the provider has just sent the browser back. The address becomes the one that the tab left from. */
export async function returnFromProvider(): Promise<{ tokens: Tokens; stays: boolean } | undefined> {
  const given = new URLSearchParams(location.search).get('state');
  if (given === null) return undefined;
  const address = location.origin + location.pathname + location.search;
  const { verifier, state, hash = '', stays } = JSON.parse(sessionStorage.getItem(journeyKey) ?? '{}') as Journey;
  sessionStorage.removeItem(journeyKey);
  history.replaceState(null, '', location.pathname + hash);
  dispatchEvent(new HashChangeEvent('hashchange'));
  if (given !== state) throw new Error('That sign-in was not started in this tab. Sign in again.');
  return { tokens: await step('finish', { address, verifier, state }), stays };
}

export function renewTokens(refreshToken: string): Promise<Tokens> {
  return step('refresh', { refreshToken });
}

export function revokeTokens(refreshToken: string): Promise<void> {
  return step('revoke', { refreshToken });
}
