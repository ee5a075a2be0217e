import { createHmac } from 'node:crypto';
import type { Login } from '../access/authenticator.ts';
import { HttpError, unauthorized } from '../http/http-error.ts';
import { describeError } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import { issuerTimeoutMs } from './key-set.ts';

interface CognitoClient {
  endpoint: string;
  clientId: string;
  clientSecret: string | undefined;
}

interface InitiateAuthReply {
  AuthenticationResult?: { AccessToken?: string };
  ChallengeName?: string;
  __type?: string;
  message?: string;
}

export function createCognitoLogin(client: CognitoClient, logger: Logger): Login {
  return async (username, password) => {
    const reply = await initiateAuth(client, username, password).catch((error: unknown) => {
      logger.error({ error: describeError(error) }, 'could not reach Cognito');
      throw new HttpError(502, 'Cognito could not be reached.');
    });
    if (reply.AuthenticationResult?.AccessToken) return reply.AuthenticationResult.AccessToken;
    if (reply.ChallengeName) throw unauthorized(`Finish the step ${reply.ChallengeName} with Cognito first.`);
    const type = reply.__type?.split('#').at(-1);
    // Cognito reports a wrong client secret with the type of a wrong password, but it is the operator's to fix.
    const clientRefused = /secret.?hash/i.test(reply.message ?? '');
    switch (clientRefused ? undefined : type) {
      case 'NotAuthorizedException':
      case 'UserNotFoundException':
      case 'InvalidPasswordException':
        throw unauthorized('Invalid credentials');
      case 'UserNotConfirmedException':
        throw new HttpError(403, 'This user is not confirmed yet.');
      case 'PasswordResetRequiredException':
        throw new HttpError(403, 'This user must reset their password first.');
      case 'TooManyRequestsException':
        throw new HttpError(429, 'Rate limit exceeded', { headers: { 'Retry-After': '5' } });
      default:
        logger.error({ type, reason: reply.message }, 'Cognito refused a login');
        throw new HttpError(
          502,
          'Cognito refused the login. Check the app client’s id and secret, and that it allows USER_PASSWORD_AUTH.',
        );
    }
  };
}

/** This one call needs no AWS signature, so it needs no AWS SDK either. */
async function initiateAuth(client: CognitoClient, username: string, password: string): Promise<InitiateAuthReply> {
  const { endpoint, clientId, clientSecret } = client;
  const secretHash = clientSecret && createHmac('sha256', clientSecret).update(`${username}${clientId}`);
  const response = await fetch(`${endpoint}/`, {
    method: 'POST',
    headers: {
      'Content-Type': 'application/x-amz-json-1.1',
      'X-Amz-Target': 'AWSCognitoIdentityProviderService.InitiateAuth',
    },
    body: JSON.stringify({
      AuthFlow: 'USER_PASSWORD_AUTH',
      ClientId: clientId,
      AuthParameters: {
        USERNAME: username,
        PASSWORD: password,
        SECRET_HASH: secretHash ? secretHash.digest('base64') : undefined,
      },
    }),
    redirect: 'error',
    signal: AbortSignal.timeout(issuerTimeoutMs),
  });
  return { ...((await response.json()) as InitiateAuthReply) };
}
