import type { RedirectOptions } from '../console/redirect-sign-in.ts';
import type { AuthConfig } from './auth.ts';
import { issuerOf } from './mcp.ts';
import type { Variables } from './variables.ts';

/** It is off until it is asked for, since the issuer must first be told the console's address. */
export function readRedirectSignIn(variables: Variables, auth: AuthConfig): RedirectOptions | undefined {
  if (auth.provider === 'local') return undefined;
  const isCognito = auth.provider === 'cognito';
  const { clientId, clientSecret } = isCognito
    ? auth.options
    : { clientId: variables.text('OIDC_CLIENT_ID'), clientSecret: variables.text('OIDC_CLIENT_SECRET') };
  if (clientId === undefined || (isCognito && !variables.flag('COGNITO_REDIRECT_SIGN_IN'))) return undefined;
  const given = variables.parse('GATEWAY_SIGN_IN_PARAMS', 'a query such as scope=openid+api&prompt=consent', (text) =>
    text.split('&').every((pair) => /^\w+=/.test(pair)) ? Object.fromEntries(new URLSearchParams(text)) : undefined,
  );
  // Cognito refuses offline_access, and gives a refresh token without it.
  const scope = isCognito ? 'openid' : 'openid offline_access';
  return { issuer: issuerOf(auth), clientId, clientSecret, parameters: { scope, ...given } };
}
