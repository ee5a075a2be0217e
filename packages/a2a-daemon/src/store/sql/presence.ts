import { type Database, gatewayTenant } from './database.ts';

/** Leases are renewed every quarter of their length, so a living owner has renewed within this share of one. */
const absenceShare = 1 / 3;
const listNames = `select distinct application_name from pg_stat_activity
  where datname = current_database() and application_name like 'a2a-gateway %'`;

/** In `a2a_work.owner`, it stands between the owner and the name of its connection. */
export const via = ' via ';

/** Which leases may be claimed before they expire. */
export interface EarlyClaims {
  earlyMs: number;
  /** The connections whose leases may not. */
  present: string[];
}

/**
 * A killed process's connections close at once, long before its leases expire. So each replica keeps a named connection
 * open and signs its leases with that name. A signed lease ends early when, for a third of its length, it was not renewed
 * and its connection was not seen. The first release signs nothing, so its leases always run their full length.
 */
export class Presence {
  readonly #database: Database;
  readonly #name: string;
  /** By the monotonic clock. */
  readonly #lastSeen = new Map<string, number>();
  #lookedAt = Number.NEGATIVE_INFINITY;
  #watchingSince = 0;
  #isVisible = false;

  constructor(database: Database, name: string) {
    this.#database = database;
    this.#name = name;
  }

  /** Only a name that shows is used: a pooler can hide it, and a URL can replace it. */
  sign(owner: string): string {
    return this.#isVisible ? owner + via + this.#name : owner;
  }

  async look(leaseMs: number): Promise<EarlyClaims> {
    const absenceMs = leaseMs * absenceShare;
    const askedAt = performance.now();
    const names = (await this.#database.rows(gatewayTenant, { sql: listNames, params: [] })).map(String);
    const now = performance.now();
    // Whoever was not looking, as in an outage, cannot tell how long another has been away.
    if (now - this.#lookedAt > absenceMs / 2) this.#watchingSince = now;
    this.#lookedAt = now;
    this.#isVisible = names.includes(this.#name);
    for (const name of names) this.#lastSeen.set(name, now);
    for (const [name, at] of this.#lastSeen) if (askedAt - at > absenceMs) this.#lastSeen.delete(name);
    const hasWatched = askedAt - this.#watchingSince > absenceMs;
    return { earlyMs: hasWatched ? leaseMs - absenceMs : 0, present: [...this.#lastSeen.keys()] };
  }
}
