import { randomBytes } from 'node:crypto';
import type { Store } from '@a2a-gateway/engine/store';
import type { Logger } from '@a2a-gateway/gateway-core';
import postgres from 'postgres';
import { readConnectionUrl } from './connection-url.ts';
import { Reconnector } from './reconnector.ts';
import { ChangeChannel } from './sql/change-channel.ts';
import { isReadOnly } from './sql/database-error.ts';
import { type Driver, type Rows, textTypeIds } from './sql/driver.ts';
import { openSqlStore } from './sql/sql-store.ts';

/** Settings for `openPostgresStore`. */
export interface PostgresStoreOptions {
  url: string;
  /** Default: 10. */
  maxConnections?: number;
  /**
   * `url` is a pooler in transaction mode, such as PgBouncer: nothing is prepared, and nothing listens through it.
   * Default: whether the URL has `pgbouncer=true`.
   */
  pooled?: boolean;
  /** A direct connection on which to hear of other replicas' changes. A pooled store without one polls. */
  listenUrl?: string;
  /** Whether to create and upgrade the tables. Default: true. */
  migrate?: boolean;
  logger?: Logger;
}

const queryTimeoutSeconds = 10;
/** Asks the server to infer a parameter's type. */
const unknownTypeId = 705;
const asText = (value: string): string => value;

function connect(
  url: string,
  options: Pick<postgres.Options<never>, 'max' | 'prepare' | 'query_timeout' | 'max_pipeline'>,
  name = 'a2a-gateway',
): postgres.Sql {
  return postgres(url, {
    ...options,
    connect_timeout: 5,
    // The default backs off for up to 20 s, which would outlast a lease.
    backoff: () => 0.25,
    fetch_types: false,
    onnotice: () => {},
    connection: { application_name: name },
    types: Object.fromEntries(
      textTypeIds.map((id) => [`text${id}`, { to: id, from: [id], serialize: asText, parse: asText }]),
    ),
  }) as unknown as postgres.Sql;
}

function createDriver(url: string, pool: postgres.Sql, prepare: boolean, onReadOnly: () => void): Driver {
  // Left to itself, the library stops in mid-transaction to ask for types. A replica that froze there would keep its locks.
  const untyped = (value: unknown): postgres.Parameter<string> => pool.typed(value as string, unknownTypeId);
  return {
    connections: pool.options.max,
    async batch(statements) {
      const queries = statements.map(({ sql, params, replan }) =>
        pool.unsafe(sql, params.map(untyped), { prepare: prepare && !replan }).values(),
      );
      try {
        // The library's types leave `values()` queries out of `batch`, which runs them.
        return (await pool.batch(queries as never[])) as Rows[];
      } catch (error) {
        if (isReadOnly(error)) onReadOnly();
        throw error;
      }
    },
    async script(sql) {
      const untimed = connect(url, { max: 1, prepare: false });
      try {
        await untimed.unsafe(sql).simple();
      } finally {
        await untimed.end();
      }
    },
    close: () => pool.end({ timeout: 2 }),
  };
}

/**
 * Opens a store on PostgreSQL, which any number of replicas may share. It throws unless row-level security holds.
 *
 * @example
 * const store = await openPostgresStore({ url: 'postgres://gateway@127.0.0.1/gateway' });
 */
export async function openPostgresStore(options: PostgresStoreOptions): Promise<Store> {
  const { url, pooled: saysPooled } = readConnectionUrl(options.url);
  const { pooled = saysPooled, maxConnections = 10, migrate = true } = options;
  const listenUrl = options.listenUrl === undefined ? undefined : readConnectionUrl(options.listenUrl).url;
  const pool = connect(url, {
    max: maxConnections,
    prepare: !pooled,
    query_timeout: queryTimeoutSeconds,
    // PgBouncer 1.18 loses the answer to a transaction that is sent before the last one has been answered.
    ...(pooled && { max_pipeline: 1 }),
  });
  const presenceName = `a2a-gateway ${randomBytes(6).toString('hex')}`;
  const canListen = !pooled || listenUrl !== undefined;
  const connectListener = (): postgres.Sql => connect(listenUrl ?? url, { max: 1, prepare: false }, presenceName);
  const changes = new ChangeChannel(pool, canListen ? connectListener : undefined, options.logger);

  const reconnector = new Reconnector(pool, () => changes.listenAnew());
  const driver = createDriver(url, pool, !pooled, () => reconnector.start());
  const store = await openSqlStore(driver, { migrate, exclusive: false, presenceName }).catch((error: unknown) => {
    reconnector.close();
    throw error;
  });

  return {
    ...store,
    log: {
      ...store.log,
      async append(commit) {
        const won = await store.log.append(commit);
        if (won && !commit.isUnread) changes.announce(commit);
        return won;
      },
    },
    watch: canListen ? (onChange) => changes.watch(onChange) : undefined,
    joinSignals: canListen ? (listener) => changes.join(listener) : undefined,
    async close() {
      reconnector.close();
      await changes.close();
      await store.close();
    },
  };
}
