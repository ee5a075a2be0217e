import {
  type CognitoProviderOptions,
  type GroupGrants,
  type LocalProviderOptions,
  loadUsers,
  type OidcProviderOptions,
  type SigningOptions,
} from '@a2a-gateway/gateway-core';
import { isPlaceholder } from './placeholder.ts';
import type { Variables } from './variables.ts';

export type AuthConfig =
  /** Without a `secret`, one is generated. */
  | { provider: 'local'; options: Partial<LocalProviderOptions> }
  | { provider: 'cognito'; options: CognitoProviderOptions }
  | { provider: 'oidc'; options: OidcProviderOptions };

export function readProvider(variables: Variables): AuthConfig['provider'] {
  return variables.choice(['GATEWAY_AUTH_PROVIDER', 'AUTH_PROVIDER'], ['local', 'cognito', 'oidc']) ?? 'local';
}

function readSecret(variables: Variables, name: string): string | undefined {
  const expected = 'a secret of your own, not a placeholder. Make one with "openssl rand -hex 32"';
  return variables.parse(name, expected, (text) => (isPlaceholder(text) ? undefined : text));
}

export function readSigning(variables: Variables): Partial<SigningOptions> {
  return {
    secret: readSecret(variables, 'JWT_SECRET_KEY'),
    algorithm: variables.choice('JWT_ALGORITHM', ['HS256', 'HS384', 'HS512']),
  };
}

async function readLocal(variables: Variables): Promise<Partial<LocalProviderOptions>> {
  const signing = readSigning(variables);
  if (signing.secret && signing.secret.length < 32) {
    variables.warnings.push('JWT_SECRET_KEY is under 32 characters, so anyone with a token may be able to guess it.');
  }
  const username = variables.text('ADMIN_USERNAME') ?? 'admin';
  const password = readSecret(variables, 'ADMIN_PASSWORD') ?? '';
  const usersFile = variables.text('LOCAL_USER_FILE');
  return {
    ...signing,
    otherSecret: readSecret(variables, 'JWT_OTHER_SECRET_KEY'),
    admin: { username, password, staticToken: variables.text('ADMIN_STATIC_TOKEN') },
    users: usersFile ? await variables.attempt('LOCAL_USER_FILE', () => loadUsers(usersFile)) : undefined,
    tokenLifetimeSeconds: (variables.integer('ACCESS_TOKEN_EXP', { max: 5_256_000 }) ?? 15) * 60,
  };
}

/** The providers check the roles and partitions. */
function readGroups(variables: Variables): GroupGrants | undefined {
  const isObject = (value: unknown): value is object => typeof value === 'object' && !!value && !Array.isArray(value);
  const expected = 'JSON such as {"finance": {"role": "approver", "partitions": ["a2a#books"]}}';
  return variables.parse('GATEWAY_AUTH_GROUPS', expected, (text) => {
    try {
      const groups: unknown = JSON.parse(text);
      return isObject(groups) && Object.values(groups).every(isObject) ? (groups as GroupGrants) : undefined;
    } catch {
      return undefined;
    }
  });
}

function readCognito(variables: Variables): CognitoProviderOptions {
  return {
    userPoolId: variables.required('COGNITO_USER_POOL_ID', 'for Cognito sign-in'),
    clientId: variables.required('COGNITO_APP_CLIENT_ID', 'for Cognito sign-in'),
    clientSecret: variables.text('COGNITO_APP_SECRET'),
    endpoint: variables.httpUrl('COGNITO_ENDPOINT'),
    jwksUrl: variables.httpUrl('COGNITO_JWKS_URL'),
    jwksCacheSeconds: variables.integer('JWKS_CACHE_TTL'),
    groups: readGroups(variables),
  };
}

function readOidc(variables: Variables): OidcProviderOptions {
  variables.required('OIDC_ISSUER', 'for OIDC sign-in');
  variables.required('OIDC_AUDIENCE', 'for OIDC sign-in, or tokens meant for any other app would work here');
  return {
    issuer: variables.httpUrl('OIDC_ISSUER') ?? '',
    audience: variables.list('OIDC_AUDIENCE') ?? [],
    jwksUrl: variables.httpUrl('OIDC_JWKS_URL'),
    jwksCacheSeconds: variables.integer('JWKS_CACHE_TTL'),
    claims: {
      roles: variables.text('OIDC_ROLES_CLAIM'),
      partitions: variables.text('OIDC_PARTITIONS_CLAIM'),
      agents: variables.text('OIDC_AGENTS_CLAIM'),
      groups: variables.text('OIDC_GROUPS_CLAIM'),
    },
    groups: readGroups(variables),
  };
}

/** Only the chosen provider's variables are read, so a template's placeholders for another do no harm. */
export async function readAuth(variables: Variables): Promise<AuthConfig> {
  const provider = readProvider(variables);
  if (provider === 'cognito') return { provider, options: readCognito(variables) };
  if (provider === 'oidc') return { provider, options: readOidc(variables) };
  return { provider, options: await readLocal(variables) };
}
