import { setTimeout as sleep } from 'node:timers/promises';
import { type PostgresPair, startPostgresPair } from '@a2a-gateway/testbed/database/postgres-pair';
import { freePort, type PostgresServer, runSql } from '@a2a-gateway/testbed/database/postgres-server';

/** A primary and its asynchronous standby. It fails over once, and knows what that lost. */
export class Database {
  /** The ids of the tasks that the failover took whole. */
  readonly lost = new Set<string>();
  /** Those that it set back to an earlier entry of their log. */
  readonly setBack = new Set<string>();
  primary: PostgresServer;
  readonly #pair: PostgresPair;
  readonly #url: string;

  private constructor(pair: PostgresPair, url: string) {
    this.#pair = pair;
    this.#url = url;
    this.primary = pair.primary;
  }

  static async start(closing: AsyncDisposableStack): Promise<Database> {
    const pair = closing.adopt(await startPostgresPair({ durable: true }), (started) => started.close());
    return new Database(pair, await pair.createDatabase());
  }

  /** It names both servers, so that no proxy in this process stands between the replicas and their database. */
  get url(): string {
    return this.#urlAt(this.#pair.primary.port, this.#pair.standby.port);
  }

  get primaryUrl(): string {
    return this.#urlAt(this.primary.port);
  }

  query(sql: string): Promise<Record<string, unknown>[]> {
    return runSql(this.primaryUrl, sql);
  }

  /** Ends every replica's connections, as a proxy that restarts does. */
  async dropConnections(): Promise<void> {
    await this.query(
      "select pg_terminate_backend(pid) from pg_stat_activity where application_name like 'a2a-gateway%'",
    );
  }

  /** Promotes the standby, which lacks the last `lagMs` of commits. */
  async failOver(lagMs: number): Promise<void> {
    const { primary, standby } = this.#pair;
    await this.#pair.lag();
    await sleep(lagMs);
    await primary.stop('crash');
    const kept = await this.#heads(standby.port);
    await this.#pair.failOver();
    this.primary = standby;

    // On another port, no replica can find the old primary.
    const port = await freePort();
    await primary.start(port);
    for (const [id, seq] of await this.#heads(port)) {
      if (kept.get(id) !== seq) (kept.has(id) ? this.setBack : this.lost).add(id);
    }
    await primary.stop('crash');
  }

  async #heads(port: number): Promise<Map<string, unknown>> {
    const rows = await runSql(this.#urlAt(port), 'select task_id, last_seq from a2a_tasks');
    return new Map(rows.map((row) => [String(row.task_id), row.last_seq]));
  }

  #urlAt(...ports: number[]): string {
    return this.#url.replace(/127\.0\.0\.1:\d+/, ports.map((port) => `127.0.0.1:${port}`).join());
  }
}
