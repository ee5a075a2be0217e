import { randomUUID } from 'node:crypto';
import type { TaskRef } from '@a2a-gateway/engine/store';
import type { Logger } from '@a2a-gateway/gateway-core';
import type { Sql } from 'postgres';
import { z } from 'zod';

const channel = 'a2a_task_changes';
/** Notifying commits serialise across the whole server, so they are few and stay out of the write's transaction. */
const batchMs = 25;
/** PostgreSQL takes under 8,000 bytes. */
const maxPayloadBytes = 7_000;
const refSchema = z.tuple([z.string(), z.string()]);

/** Tells other replicas which tasks changed. Channels ignore row-level security, so only ids are sent. */
export class ChangeChannel {
  readonly #sender: Sql;
  readonly #connectListener: () => Sql;
  readonly #watchers: ((changed: TaskRef[]) => void)[] = [];
  readonly #logger: Logger | undefined;
  readonly #id = randomUUID();
  readonly #changed = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #listener: Sql | undefined;
  #isClosed = false;

  constructor(sender: Sql, connectListener: () => Sql, logger: Logger | undefined) {
    this.#sender = sender;
    this.#connectListener = connectListener;
    this.#logger = logger;
  }

  announce({ partition, taskId }: TaskRef): void {
    this.#changed.add(JSON.stringify([partition, taskId]));
    this.#timer ??= setTimeout(() => void this.#flush(), batchMs);
  }

  watch(watcher: (changed: TaskRef[]) => void): void {
    if (this.#watchers.push(watcher) === 1) this.listenAnew();
  }

  /** Listens on a new connection, since the old one may lead to a server that is no longer the primary. */
  listenAnew(): void {
    if (this.#watchers.length === 0 || this.#isClosed) return;
    void this.#listener?.end({ timeout: 0 });
    const listener = this.#connectListener();
    this.#listener = listener;
    listener.listen(channel, this.#receive).catch((error: Error) => {
      if (listener !== this.#listener || this.#isClosed) return;
      this.#logger?.warn(
        { reason: error.message },
        'Cannot listen for changes; other replicas are followed by polling',
      );
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#flush(), this.#listener?.end({ timeout: 2 })]);
  }

  readonly #receive = (payload: string): void => {
    if (payload.startsWith(this.#id)) return;
    try {
      const lines = payload.split('\n').slice(1);
      const refs = lines.map((line) => refSchema.parse(JSON.parse(line)));
      for (const watcher of this.#watchers) watcher(refs.map(([partition, taskId]) => ({ partition, taskId })));
    } catch (error) {
      this.#logger?.warn({ err: error }, 'Ignored a malformed change notification');
    }
  };

  async #flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const payloads: string[][] = [];
    let bytes = Number.POSITIVE_INFINITY;
    for (const line of this.#changed) {
      const size = Buffer.byteLength(line) + 1;
      if (bytes + size > maxPayloadBytes) {
        payloads.push([this.#id]);
        bytes = 0;
      }
      payloads.at(-1)?.push(line);
      bytes += size;
    }
    this.#changed.clear();
    // A lost notification costs only time: the poll finds the change.
    await Promise.allSettled(payloads.map((lines) => this.#sender`select pg_notify(${channel}, ${lines.join('\n')})`));
  }
}
