import { isIPv6 } from 'node:net';
import { CliError, type GlobalOptions, type Grant, type Target } from '@a2a-gateway/cli';
import { type SigningOptions, signToken, splitPartition } from '@a2a-gateway/gateway-core';
import { readGeneratedSecret } from '../compose/generated-secret.ts';
import { readProvider, readSigning } from '../config/auth.ts';
import { messageOf } from '../config/config-error.ts';
import { readEnvironment } from '../config/env-file.ts';
import { readLocation } from '../config/server.ts';
import { isHttpUrl, Variables } from '../config/variables.ts';
import { recordedAddress } from '../serve/address-file.ts';

function partitionOf(options: GlobalOptions, variables: Variables): string {
  return options.partition ?? variables.text('A2A_GATEWAY_PARTITION') ?? 'a2a#default';
}

/** The secret of the gateway that `serve` would run from this directory. */
async function localSigning(variables: Variables): Promise<SigningOptions> {
  const provider = readProvider(variables);
  const { dataDirectory } = readLocation(variables);
  if (provider !== 'local') throw new CliError('usage', `Tokens come from ${provider} here. Pass one with --token.`);
  const { secret: given, algorithm } = readSigning(variables);
  variables.check();
  const secret = given ?? (await readGeneratedSecret(dataDirectory));
  if (secret) return { secret, algorithm };
  throw new CliError(
    'usage',
    `There is no JWT_SECRET_KEY, and no generated secret in ${dataDirectory}. Run this where "a2a-gateway serve" runs, or pass --token.`,
  );
}

async function localUrl(variables: Variables): Promise<string> {
  const { host, port, dataDirectory } = readLocation(variables);
  const recorded = port !== 0 && variables.nameOf('GATEWAY_PORT') ? undefined : await recordedAddress(dataDirectory);
  const name = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  return recorded ?? `http://${isIPv6(name) ? `[${name}]` : name}:${port}`;
}

function checkPartition(partition: string): void {
  try {
    splitPartition(partition);
  } catch (error) {
    throw new CliError('usage', `--partition: ${messageOf(error)}`);
  }
}

/** The gateway that the options or the variables name, or else the one of this directory. */
export async function findTarget(options: GlobalOptions): Promise<Target> {
  const variables = new Variables(readEnvironment());
  const givenUrl = options.url ?? variables.httpUrl('A2A_GATEWAY_URL');
  const givenToken = (options.token ?? variables.text('A2A_GATEWAY_TOKEN'))?.trim();
  const url = givenUrl?.replace(/\/+$/, '') ?? (await localUrl(variables));
  const partition = partitionOf(options, variables);
  checkPartition(partition);
  variables.check();
  if (!isHttpUrl(url)) throw new CliError('usage', '--url must start with http:// or https://.');
  if (givenToken !== undefined && !/^[!-~]+$/.test(givenToken)) {
    throw new CliError('usage', 'The token must be one word, without "Bearer".');
  }
  if (givenToken && options.as)
    throw new CliError('usage', '--as has no effect with a token, which names its own subject.');

  async function sign(grant: Grant): Promise<string> {
    // A mistyped address must not be handed an admin token for the local gateway.
    if (givenUrl && !['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname)) {
      throw new CliError('usage', 'A remote gateway needs a token. Pass --token, or set A2A_GATEWAY_TOKEN.');
    }
    return signToken(grant, await localSigning(variables));
  }
  if (givenToken) return { url, partition, token: givenToken };
  return { url, partition, sign, token: () => sign({ subject: options.as ?? 'cli', role: 'admin' }) };
}

/** A token for the partition, or the list of them, that the options or the variables name. */
export async function signLocally(grant: Grant, options: GlobalOptions): Promise<string> {
  const variables = new Variables(readEnvironment());
  const partitions = partitionOf(options, variables)
    .split(',')
    .map((partition) => partition.trim());
  return signToken({ ...grant, partitions }, await localSigning(variables)).catch((error: Error) => {
    throw new CliError('usage', error.message);
  });
}
