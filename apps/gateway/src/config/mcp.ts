import type { McpOptions } from '@a2a-gateway/protocol-mcp';
import type { AuthConfig } from './auth.ts';
import type { Variables } from './variables.ts';

export function issuerOf(auth: Exclude<AuthConfig, { provider: 'local' }>): string {
  if (auth.provider === 'oidc') return auth.options.issuer;
  const { userPoolId, endpoint = `https://cognito-idp.${userPoolId.replace(/_[^_]*$/, '')}.amazonaws.com` } =
    auth.options;
  return `${endpoint.replace(/\/$/, '')}/${userPoolId}`;
}

export function readMcp(variables: Variables, auth: AuthConfig): Pick<McpOptions, 'oauth' | 'waitMs'> {
  const waitMs = (variables.integer('GATEWAY_MCP_WAIT', { min: 0, max: 3_600 }) ?? 45) * 1000;
  if (auth.provider === 'local') return { waitMs };
  const issuer = variables.httpUrl('GATEWAY_MCP_ISSUER') ?? issuerOf(auth);
  const isScope = (text: string): boolean => /^[!#-[\]-~]+$/.test(text);
  return { waitMs, oauth: { issuer, scopes: variables.list('GATEWAY_MCP_SCOPES', 'a list of OAuth scopes', isScope) } };
}
