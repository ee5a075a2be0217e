import type { SQL } from 'drizzle-orm';
import type { PgRemoteDatabase } from 'drizzle-orm/pg-proxy';
import { toStoreError } from './database-error.ts';
import type { Driver, Rows, Statement } from './driver.ts';
import { DrizzleQueryError, drizzle, is, PgDialect, Placeholder } from './drizzle.ts';
import { PoolShares } from './pool-shares.ts';

/** The tenant for the gateway's own rows. No request can name it, as a partition's halves are never empty. */
export const gatewayTenant = '#gateway';

export interface TenantStatement extends Statement {
  partition: string;
}

interface RunOptions {
  /** Soon gives up on a lock, so that writes to one stuck row cannot keep every connection. */
  impatient?: boolean;
}

const lockWaitMs = 250;

export type Template = (values: Record<string, unknown>) => Statement;

/** Builds a query's text once, for the paths where Drizzle's per-call cost shows. */
export function compile(query: SQL): Template {
  const { sql, params } = new PgDialect().sqlToQuery(query);
  const names = params.map((param) => (is(param, Placeholder) ? param.name : undefined));
  return (values) => ({ sql, params: names.map((name, index) => (name === undefined ? params[index] : values[name])) });
}

/** The one place where queries are bound to a tenant. */
export class Database {
  readonly #driver: Driver;
  readonly #role: string | undefined;
  readonly #shares: PoolShares;

  /** `role` is taken for every query, when the login itself would bypass row-level security. */
  constructor(driver: Driver, role: string | undefined) {
    this.#driver = driver;
    this.#role = role;
    this.#shares = new PoolShares(Math.max(2, Math.floor((driver.connections ?? 1) / 2)));
  }

  /** Runs the statements as one transaction, each seeing only its own partition. */
  async run(statements: readonly TenantStatement[], { impatient = false }: RunOptions = {}): Promise<Rows[]> {
    const batch: Statement[] = [];
    const positions = statements.map((statement, index) => {
      const { partition } = statement;
      if (partition !== statements[index - 1]?.partition) batch.push(this.#enter(partition, impatient && index === 0));
      return batch.push(statement) - 1;
    });
    try {
      const results = await this.#driver.batch(batch);
      return positions.map((position) => results[position] ?? []);
    } catch (error) {
      throw toStoreError(error);
    }
  }

  async rows(partition: string, statement: Statement, options?: RunOptions): Promise<Rows> {
    const run = (): Promise<Rows[]> => this.run([{ ...statement, partition }], options);
    const [rows = []] = await (partition === gatewayTenant ? run() : this.#shares.run(partition, run));
    return rows;
  }

  /** Runs one Drizzle query in a partition. */
  async query<T>(partition: string, build: (db: PgRemoteDatabase) => PromiseLike<T>, options?: RunOptions): Promise<T> {
    try {
      return await build(
        drizzle(async (sql, params) => ({ rows: await this.rows(partition, { sql, params, replan: true }, options) })),
      );
    } catch (error) {
      // Drizzle's wrapper quotes the parameters, which hold prompts and secrets.
      throw error instanceof DrizzleQueryError ? error.cause : error;
    }
  }

  #enter(partition: string, impatient: boolean): Statement {
    const patience = impatient ? `, set_config('lock_timeout', '${lockWaitMs}', true)` : '';
    const tenant = `select set_config('app.tenant_id', $1, true)${patience}`;
    return this.#role === undefined
      ? { sql: tenant, params: [partition] }
      : { sql: `${tenant}, set_config('role', $2, true)`, params: [partition, this.#role] };
  }
}
