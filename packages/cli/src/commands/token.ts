import { text as readAll } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import type { Role } from '../api.ts';
import { examples, lifetime, repeated } from '../arguments.ts';
import { CliError } from '../exit.ts';
import type { GlobalOptions, Host } from '../host.ts';
import { connect } from '../session.ts';
import { print, printJson, safeLine } from '../terminal.ts';

interface TokenOptions extends GlobalOptions {
  role: Role;
  agent?: string[];
  approve: boolean;
  expires: number | 'never';
  login?: boolean;
}

async function logIn(host: Host, username: string, options: GlobalOptions): Promise<string> {
  if (process.stdin.isTTY) throw new CliError('usage', 'Pipe the password in, so that it is not shown.');
  const { client } = await connect(host, options);
  const body = new URLSearchParams({ username, password: (await readAll(process.stdin)).replace(/\r?\n$/, '') });
  return (await client.json<{ access_token: string }>('/auth/token', { body, token: null })).access_token;
}

async function sign(host: Host, subject: string, options: TokenOptions): Promise<string> {
  if (options.url)
    throw new CliError('usage', 'A token is signed with the local secret. For the gateway at --url, add --login.');
  if (!host.sign) throw new CliError('usage', 'There is no secret to sign with here. Add --login.');
  const { role, agent: agents, approve: mayApprove, expires: expiresInSeconds } = options;
  return host.sign({ subject, role, agents, mayApprove, expiresInSeconds }, options);
}

export function addToken(program: Command, host: Host): void {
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
    .option('--no-approve', 'for a model: a plain caller that can deny but never approve')
    .addOption(
      new Option('--expires <duration>', 'such as 15m, 30d or never').argParser(lifetime).default(86_400, '1d'),
    )
    .addOption(
      new Option('--login', 'log in as this user instead, with the password on standard input').conflicts([
        'role',
        'agent',
        'approve',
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
      const token = await (options.login ? logIn : sign)(host, subject, options);
      if (options.json) printJson({ token });
      else print(safeLine(token));
    });
}
