import { CliError, type GlobalOptions, type HostCommand } from '@a2a-gateway/cli';
import { createLogger } from '@a2a-gateway/gateway-core';
import { readDatabase } from '../config/database.ts';
import { readEnvironment } from '../config/env-file.ts';
import { readLocation } from '../config/server.ts';
import { Variables } from '../config/variables.ts';

async function migrate({ json, url }: GlobalOptions): Promise<void> {
  if (url)
    throw new CliError('usage', 'migrate works on the database that the configuration names, not through --url.');
  const variables = new Variables({ ...readEnvironment(), initialize_tables: 'true' });
  const database = readDatabase(variables);
  const { dataDirectory } = readLocation(variables);
  variables.check();
  const { openStore } = await import('../compose/open-store.ts');
  const store = await openStore(database, dataDirectory, createLogger({ level: 'warn', destination: process.stderr }));
  await store.close();
  const done = { database: database.backend, migrated: true };
  console.log(json ? JSON.stringify(done) : `The ${database.backend} database is up to date.`);
}

export const serverCommands: readonly HostCommand[] = [
  {
    name: 'serve',
    description: 'run the gateway, configured by the environment and .env',
    examples: ['a2a-gateway serve', 'HERMES_API_URL=http://127.0.0.1:8642 HERMES_API_KEY=$KEY a2a-gateway serve'],
    run: async () => (await import('../serve/serve.ts')).serve(),
  },
  {
    name: 'migrate',
    description: "create or upgrade the database's tables, and exit",
    examples: ['DATABASE_URL=postgres://owner@db/gateway a2a-gateway migrate'],
    run: migrate,
  },
];
