import { runCli } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startCognitoLocal } from '@a2a-gateway/testbed/oidc/cognito-local';
import { expect, onTestFinished, test } from 'vitest';
import { startForTest } from './support/helpers.ts';

test("Cognito's variables give a pool's user a login, and their group's role and partition", async () => {
  const cognito = await startCognitoLocal();
  onTestFinished(cognito.close);
  const UserPoolId = (await cognito.call('CreateUserPool', { PoolName: 'pool' })).UserPool.Id;
  const client = { UserPoolId, ClientName: 'gateway', GenerateSecret: true };
  const { ClientId, ClientSecret } = (await cognito.call('CreateUserPoolClient', client)).UserPoolClient;
  const user = { UserPoolId, Username: 'olga' };
  await cognito.call('AdminCreateUser', { ...user, TemporaryPassword: 'Temporary-1', MessageAction: 'SUPPRESS' });
  await cognito.call('AdminSetUserPassword', { ...user, Password: 'Wonderland-1', Permanent: true });
  await cognito.call('CreateGroup', { UserPoolId, GroupName: 'platform' });
  await cognito.call('AdminAddUserToGroup', { ...user, GroupName: 'platform' });

  const gateway = await startForTest({
    env: {
      GATEWAY_AUTH_PROVIDER: 'cognito',
      COGNITO_ENDPOINT: cognito.endpoint,
      COGNITO_USER_POOL_ID: UserPoolId,
      COGNITO_APP_CLIENT_ID: ClientId,
      COGNITO_APP_SECRET: ClientSecret,
      GATEWAY_AUTH_GROUPS: '{"platform": {"role": "operator", "partitions": ["a2a#acme"]}}',
    },
  });
  const run = (line: string, input?: string) => runCli([...line.split(' '), '--url', gateway.url], { input });
  const token = (await run('token olga --login', 'Wonderland-1\n')).stdout.trim();
  const { key } = JSON.parse((await run(`keys create billing --json -p a2a#acme --token ${token}`)).stdout);
  expect(await run(`send Hi --agent demo -p a2a#acme --token ${key}`)).toMatchObject({ code: 0 });
  expect((await run(`tasks list -p a2a#globex --token ${token}`)).stderr).toContain('HTTP 403');
  const locallySigned = gateway.token({ role: 'admin' });
  expect((await run(`tasks list -p a2a#acme --token ${locallySigned}`)).stderr).toContain('HTTP 401');
});
