import { isIPv6 } from 'node:net';
import { type SigningOptions, signToken, splitPartition, type TokenGrant } from '@a2a-gateway/gateway-core';
import type { Command } from 'commander';
import { readGeneratedSecret } from '../compose/generated-secret.ts';
import { readProvider, readSigning } from '../config/auth.ts';
import { messageOf } from '../config/config-error.ts';
import { readEnvironment } from '../config/env-file.ts';
import { readLocation } from '../config/server.ts';
import { isHttpUrl, Variables } from '../config/variables.ts';
import { recordedAddress } from '../serve/address-file.ts';
import { CliError } from './exit.ts';
import { GatewayClient } from './gateway-client.ts';
import { shellWord } from './terminal.ts';

/** The options that every command takes. */
export interface GlobalOptions {
  url?: string;
  token?: string;
  partition?: string;
  as?: string;
  json?: boolean;
}

/** What a command that talks to a gateway works with. */
export interface Session {
  client: GatewayClient;
  json: boolean;
  /** A command to suggest, aimed at the same gateway and partition. */
  suggest(...words: string[]): string;
}

export function partitionOf(options: GlobalOptions, variables: Variables): string {
  return options.partition ?? variables.text('A2A_GATEWAY_PARTITION') ?? 'a2a#default';
}

/** The secret of the gateway that `serve` would run from this directory. */
export async function localSigning(variables: Variables): Promise<SigningOptions> {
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

function readPartition(partition: string): { endpoint: string; part: string } {
  try {
    return splitPartition(partition);
  } catch (error) {
    throw new CliError('usage', `--partition: ${messageOf(error)}`);
  }
}

export async function connect(command: Command): Promise<Session> {
  const options = command.optsWithGlobals<GlobalOptions>();
  const variables = new Variables(readEnvironment());
  const givenUrl = options.url ?? variables.httpUrl('A2A_GATEWAY_URL');
  const givenToken = (options.token ?? variables.text('A2A_GATEWAY_TOKEN'))?.trim();
  const url = givenUrl?.replace(/\/+$/, '') ?? (await localUrl(variables));
  const partition = readPartition(partitionOf(options, variables));
  variables.check();
  if (!isHttpUrl(url)) throw new CliError('usage', '--url must start with http:// or https://.');
  if (givenToken !== undefined && !/^[!-~]+$/.test(givenToken)) {
    throw new CliError('usage', 'The token must be one word, without "Bearer".');
  }
  if (givenToken && options.as)
    throw new CliError('usage', '--as has no effect with a token, which names its own subject.');

  async function sign(grant: TokenGrant): Promise<string> {
    // A mistyped address must not be handed an admin token for the local gateway.
    if (givenUrl && !['localhost', '127.0.0.1', '[::1]'].includes(new URL(url).hostname)) {
      throw new CliError('usage', 'A remote gateway needs a token. Pass --token, or set A2A_GATEWAY_TOKEN.');
    }
    return signToken(grant, await localSigning(variables));
  }
  const credentials = givenToken
    ? { token: async () => givenToken }
    : { sign, token: () => sign({ subject: options.as ?? 'cli', role: 'admin' }) };
  const aim = (['url', 'partition'] as const).flatMap((name) =>
    options[name] ? `--${name} ${shellWord(options[name])}` : [],
  );
  return {
    client: new GatewayClient({ url, ...partition, ...credentials }),
    json: options.json ?? false,
    suggest: (...words) => ['a2a-gateway', ...words.map(shellWord), ...aim].join(' '),
  };
}
