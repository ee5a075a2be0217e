import type { Sql } from 'postgres';

/** Notifying commits serialise across the whole server, so they are few and stay out of the write's transaction. */
const leastGapMs = 20;
/** PostgreSQL takes under 8,000 bytes. */
const maxPayloadBytes = 7_000;

/** Sends lines on one notification channel, in batches that start with the sender's id. */
export class Outbox {
  readonly #sql: Sql;
  readonly #channel: string;
  readonly #senderId: string;
  readonly #lines = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #sentAt = Number.NEGATIVE_INFINITY;

  constructor(sql: Sql, channel: string, senderId: string) {
    this.#sql = sql;
    this.#channel = channel;
    this.#senderId = senderId;
  }

  add(value: unknown): void {
    this.#lines.add(JSON.stringify(value));
    this.#timer ??= setTimeout(() => void this.flush(), Math.max(0, this.#sentAt + leastGapMs - performance.now()));
  }

  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#sentAt = performance.now();
    const payloads: string[][] = [];
    let bytes = Number.POSITIVE_INFINITY;
    for (const line of this.#lines) {
      const size = Buffer.byteLength(line) + 1;
      if (bytes + size > maxPayloadBytes) {
        payloads.push([this.#senderId]);
        bytes = 0;
      }
      payloads.at(-1)?.push(line);
      bytes += size;
    }
    this.#lines.clear();
    // A lost notification costs only time: the poll finds the change.
    await Promise.allSettled(
      payloads.map((lines) => this.#sql`select pg_notify(${this.#channel}, ${lines.join('\n')})`),
    );
  }
}
