import { Command, CommanderError } from 'commander';
import { examples } from './arguments.ts';
import { addAgents } from './commands/agents.ts';
import { addApply } from './commands/apply.ts';
import { addAudit } from './commands/audit.ts';
import { addBudgets } from './commands/budgets.ts';
import { addChat } from './commands/chat.ts';
import { addCheck } from './commands/check.ts';
import { addConnect } from './commands/connect.ts';
import { addKeys } from './commands/keys.ts';
import { addRules } from './commands/rules.ts';
import { addSecrets } from './commands/secrets.ts';
import { addSend } from './commands/send.ts';
import { addTasks } from './commands/tasks.ts';
import { addTenants } from './commands/tenants.ts';
import { addToken } from './commands/token.ts';
import { addUsage } from './commands/usage.ts';
import { exitCodes } from './exit.ts';
import type { Host } from './host.ts';

const commands = [
  addToken,
  addAgents,
  addRules,
  addKeys,
  addSecrets,
  addTenants,
  addApply,
  addTasks,
  addSend,
  addChat,
  addConnect,
  addCheck,
  addAudit,
  addUsage,
  addBudgets,
];

const closingHelp = `${examples(
  'a2a-gateway serve',
  'a2a-gateway chat --agent demo',
  'a2a-gateway token alice --partition a2a#acme',
  'a2a-gateway tasks list --url https://agents.example.com --token $TOKEN',
)}

Exit codes: 0 success, 1 failure, 2 usage or configuration, 3 the task waits for an answer,
4 gateway unavailable, 5 credentials refused, 6 not found, 130 interrupted.`;

/**
 * Runs one command line, and sets the process's exit code. Pass what it throws to `reportFailure`.
 *
 * @example
 * const target = async () => ({ url: 'https://agents.example.com', partition: 'a2a#acme', token });
 * await runProgram(process.argv.slice(2), { version: '1.0.0', target }).catch(reportFailure);
 */
export async function runProgram(args: readonly string[], host: Host): Promise<void> {
  const program = new Command('a2a-gateway')
    .description(
      'Puts agents of any framework on the A2A protocol. With no --url, commands use the gateway of this directory.',
    )
    .version(host.version)
    .option('--url <url>', 'a remote gateway (or A2A_GATEWAY_URL)')
    .option('--token <token>', 'a token or API key (or A2A_GATEWAY_TOKEN); default: an admin token signed here')
    .option('-p, --partition <endpoint#part>', 'the tenant (or A2A_GATEWAY_PARTITION); default: a2a#default')
    .option('--as <name>', 'the subject of the token signed here; default: cli')
    .option('--json', 'print JSON')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('Add --help for examples.')
    .addHelpText('after', closingHelp)
    .exitOverride();
  for (const command of host.commands ?? []) {
    program
      .command(command.name)
      .description(command.description)
      .addHelpText('after', examples(...command.examples))
      .action(() => command.run(program.opts()));
  }
  for (const add of commands) add(program, host);

  // The reader of a pipe may leave early, as `head` does.
  process.stdout.on('error', () => process.exit());
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : exitCodes.usage;
  }
}
