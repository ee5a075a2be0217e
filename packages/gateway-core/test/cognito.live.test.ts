import { type CognitoLocal, startCognitoLocal } from '@a2a-gateway/testbed/oidc/cognito-local';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createCognitoProvider } from '../src/index.ts';
import { start } from './support.ts';

let cognito: CognitoLocal;
beforeAll(async () => {
  cognito = await startCognitoLocal();
});
afterAll(() => cognito?.close());

test('a pool’s user logs in and gets the role and partitions of their groups', async () => {
  const UserPoolId = (await cognito.call('CreateUserPool', { PoolName: 'pool' })).UserPool.Id;
  const gatewayFor = async (ClientName) => {
    const { UserPoolClient } = await cognito.call('CreateUserPoolClient', {
      UserPoolId,
      ClientName,
      GenerateSecret: true,
    });
    const client = { clientId: UserPoolClient.ClientId, clientSecret: UserPoolClient.ClientSecret };
    return start(await createCognitoProvider({ endpoint: cognito.endpoint, userPoolId: UserPoolId, ...client }));
  };
  const { call, login } = await gatewayFor('gateway');
  const user = { UserPoolId, Username: 'alice' };
  await cognito.call('AdminCreateUser', { ...user, TemporaryPassword: 'Temporary-1', MessageAction: 'SUPPRESS' });
  expect((await login('alice', 'Temporary-1')).body.detail).toContain('NEW_PASSWORD_REQUIRED');
  await cognito.call('AdminSetUserPassword', { ...user, Password: 'Wonderland-1', Permanent: true });
  for (const GroupName of ['approver', 'a2a#acme']) {
    await cognito.call('CreateGroup', { UserPoolId, GroupName });
    await cognito.call('AdminAddUserToGroup', { ...user, GroupName });
  }

  expect((await login('alice', 'wrong')).status).toBe(401);
  expect((await login('nobody', 'wrong')).status).toBe(401);
  const token = (await login('alice', 'Wonderland-1')).body.access_token;
  expect((await call('/a2a/acme/who', { token })).body.principal).toMatchObject({ role: 'approver' });
  expect((await call('/a2a/other/who', { token })).status).toBe(403);
  expect((await (await gatewayFor('another')).call('/me', { token })).body.detail).toContain('another app client');
});
