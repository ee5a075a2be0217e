import type { Command } from 'commander';
import { examples, repeated } from '../arguments.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import type { ApplyOptions } from '../tenant-file/apply.ts';

/** The YAML parser is loaded only by the commands that need it. */
async function apply(session: Session, options: ApplyOptions): Promise<void> {
  await (await import('../tenant-file/apply.ts')).applyFiles(session, options);
}

export function addApply(program: Command, host: Host): void {
  program
    .command('apply')
    .description("make tenants' defaults, agents and budgets match a file, as an admin")
    .requiredOption('-f, --file <path>', 'YAML or JSON, or - for standard input; may be repeated', repeated)
    .option('--dry-run', 'check the file and print the difference, but change nothing')
    .option('--prune', "also remove what the file's tenants have and it lacks; never a tenant or a key")
    .addHelpText(
      'after',
      examples('a2a-gateway tenants show a2a#acme > tenants.yaml', 'a2a-gateway apply -f tenants.yaml --dry-run'),
    )
    .action(connected(host, apply));
}
