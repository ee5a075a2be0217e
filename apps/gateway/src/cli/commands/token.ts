import { text as readAll } from 'node:stream/consumers';
import { type Role, signToken } from '@a2a-gateway/gateway-core';
import { type Command, Option } from 'commander';
import { readEnvironment } from '../../config/env-file.ts';
import { Variables } from '../../config/variables.ts';
import { examples, lifetime, repeated } from '../arguments.ts';
import { connect, type GlobalOptions, localSigning, partitionOf } from '../connect.ts';
import { CliError } from '../exit.ts';
import { print, printJson, safeLine } from '../terminal.ts';

interface TokenOptions extends GlobalOptions {
  role: Role;
  agent?: string[];
  expires: number | 'never';
  login?: boolean;
}

async function logIn(username: string, command: Command): Promise<string> {
  if (process.stdin.isTTY) throw new CliError('usage', 'Pipe the password in, so that it is not shown.');
  const { client } = await connect(command);
  const body = new URLSearchParams({ username, password: (await readAll(process.stdin)).replace(/\r?\n$/, '') });
  return (await client.json<{ access_token: string }>('/auth/token', { body, token: null })).access_token;
}

async function sign(subject: string, options: TokenOptions): Promise<string> {
  if (options.url)
    throw new CliError('usage', 'A token is signed with the local secret. For the gateway at --url, add --login.');
  const variables = new Variables(readEnvironment());
  const partitions = partitionOf(options, variables)
    .split(',')
    .map((partition) => partition.trim());
  const grant = { subject, partitions, role: options.role, agents: options.agent, expiresInSeconds: options.expires };
  return signToken(grant, await localSigning(variables)).catch((error: Error) => {
    throw new CliError('usage', error.message);
  });
}

export function addToken(program: Command): void {
  program
    .command('token')
    .description('print a token, signed with the local secret')
    .argument('<subject>', 'who it is for')
    .addOption(
      new Option('--role <role>', 'what it may do')
        .choices(['caller', 'approver', 'operator', 'admin'])
        .default('caller'),
    )
    .option('-a, --agent <id>', 'limit it to this agent; may be repeated', repeated)
    .addOption(
      new Option('--expires <duration>', 'such as 15m, 30d or never').argParser(lifetime).default(86_400, '1d'),
    )
    .addOption(
      new Option('--login', 'log in as this user instead, with the password on standard input').conflicts([
        'role',
        'agent',
        'expires',
      ]),
    )
    .addHelpText(
      'after',
      examples(
        'a2a-gateway token alice --partition a2a#acme',
        'a2a-gateway token dana --role approver --partition a2a#acme,a2a#globex --expires 8h',
        'a2a-gateway token admin --login --url https://agents.example.com < password.txt',
      ),
    )
    .action(async (subject: string, _: unknown, command: Command) => {
      const options = command.optsWithGlobals<TokenOptions>();
      const token = options.login ? await logIn(subject, command) : await sign(subject, options);
      if (options.json) printJson({ token });
      else print(safeLine(token));
    });
}
