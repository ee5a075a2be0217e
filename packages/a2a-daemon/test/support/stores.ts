import type { TestDatabase } from '@a2a-gateway/engine/testing';
import { createDataDirectory } from '@a2a-gateway/testbed/database/data-directory';
import { hasPostgres, type Login, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { expect } from 'vitest';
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

/** The name of the test that made each task. */
const makers = new Map<string, string | undefined>();

/** Tests share a database. An engine would run what an earlier test left unfinished on this test's backend. */
export function withoutLeftovers(store: Store): Store {
  const keyOf = ({ partition, taskId }) => JSON.stringify([partition, taskId]);
  const thisTest = () => expect.getState().currentTestName;
  const log: Store['log'] = {
    ...store.log,
    append(commit) {
      if (commit.seq === 1) makers.set(keyOf(commit), thisTest());
      return store.log.append(commit);
    },
    async claimDue(lease) {
      const due = await store.log.claimDue(lease);
      const left = due.filter((ref) => (makers.get(keyOf(ref)) ?? thisTest()) !== thisTest());
      await Promise.all(left.map((ref) => store.log.dropWork(ref, lease.owner)));
      return due.filter((ref) => !left.includes(ref));
    },
  };
  return { ...store, log };
}

/** For tests that are not about storage: PostgreSQL where it is installed, as it starts sooner. */
export async function openTestStore(): Promise<Store> {
  const database = await (hasPostgres ? postgresDatabase() : embeddedDatabase());
  const store = await database.open();
  return {
    ...withoutLeftovers(store),
    async close() {
      await store.close();
      await database.close();
    },
  };
}
