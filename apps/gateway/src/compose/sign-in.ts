import type { Store } from '@a2a-gateway/a2a-daemon';
import {
  type AuthProvider,
  createCognitoProvider,
  createLocalProvider,
  createOidcProvider,
  type Logger,
} from '@a2a-gateway/gateway-core';
import type { Config } from '../config/config.ts';
import { ConfigError, messageOf } from '../config/config-error.ts';
import { agreeOnSecret, ensureGeneratedSecret } from './generated-secret.ts';

function blame(variables: string): (error: unknown) => never {
  return (error) => {
    throw new ConfigError([`${variables}: ${messageOf(error)}`]);
  };
}

export async function createSignIn({ auth, server }: Config, store: Store, logger: Logger): Promise<AuthProvider> {
  if (auth.provider === 'cognito') {
    return createCognitoProvider({ ...auth.options, logger }).catch(blame('COGNITO_* or GATEWAY_AUTH_GROUPS'));
  }
  if (auth.provider === 'oidc') {
    return createOidcProvider({ ...auth.options, logger }).catch(blame('OIDC_* or GATEWAY_AUTH_GROUPS'));
  }
  const secret = auth.options.secret ?? (await ensureGeneratedSecret(server.dataDirectory));
  const provider = await createLocalProvider({ ...auth.options, secret }).catch(blame('ADMIN_STATIC_TOKEN'));
  if (!store.exclusive) await agreeOnSecret(store, auth.options.secret ? undefined : secret, logger);
  return provider;
}
