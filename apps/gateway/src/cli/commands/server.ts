import { createLogger } from '@a2a-gateway/gateway-core';
import type { Command } from 'commander';
import { readDatabase } from '../../config/database.ts';
import { readEnvironment } from '../../config/env-file.ts';
import { readLocation } from '../../config/server.ts';
import { Variables } from '../../config/variables.ts';
import { examples } from '../arguments.ts';
import type { GlobalOptions } from '../connect.ts';
import { CliError } from '../exit.ts';
import { print, printJson } from '../terminal.ts';

async function migrate(_: unknown, command: Command): Promise<void> {
  const { json, url } = command.optsWithGlobals<GlobalOptions>();
  if (url)
    throw new CliError('usage', 'migrate works on the database that the configuration names, not through --url.');
  const variables = new Variables({ ...readEnvironment(), initialize_tables: 'true' });
  const database = readDatabase(variables);
  const { dataDirectory } = readLocation(variables);
  variables.check();
  const { openStore } = await import('../../compose/open-store.ts');
  const store = await openStore(database, dataDirectory, createLogger({ level: 'warn', destination: process.stderr }));
  await store.close();
  if (json) printJson({ database: database.backend, migrated: true });
  else print(`The ${database.backend} database is up to date.`);
}

export function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('run the gateway, configured by the environment and .env')
    .addHelpText(
      'after',
      examples('a2a-gateway serve', 'HERMES_API_URL=http://127.0.0.1:8642 HERMES_API_KEY=$KEY a2a-gateway serve'),
    )
    .action(async () => (await import('../../serve/serve.ts')).serve());
  program
    .command('migrate')
    .description("create or upgrade the database's tables, and exit")
    .addHelpText('after', examples('DATABASE_URL=postgres://owner@db/gateway a2a-gateway migrate'))
    .action(migrate);
}
