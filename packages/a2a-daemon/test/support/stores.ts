import type { TestDatabase } from '@a2a-gateway/engine/testing';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, type Login, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { openEmbeddedStore, openPostgresStore, type Store } from '../../src/index.ts';

export async function embeddedDatabase(): Promise<TestDatabase> {
  const directory = await createDataDirectory();
  return { open: () => openEmbeddedStore({ directory: directory.path }), close: directory.remove };
}

export async function postgresDatabase(login?: Login): Promise<TestDatabase> {
  const server = await startPostgres();
  const url = await server.createDatabase(login);
  return { open: () => openPostgresStore({ url }), close: server.close, mayLoseWrites: true };
}

export const databases = [
  { name: 'PGlite', create: embeddedDatabase },
  ...(hasPostgres ? [{ name: 'PostgreSQL', create: () => postgresDatabase() }] : []),
];

/** For tests that are not about storage: PostgreSQL where it is installed, as it starts sooner. */
export async function openTestStore(): Promise<Store> {
  const database = await (hasPostgres ? postgresDatabase() : embeddedDatabase());
  const store = await database.open();
  return {
    ...store,
    async close() {
      await store.close();
      await database.close();
    },
  };
}
