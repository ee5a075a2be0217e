import { randomUUID } from 'node:crypto';
import type { Signal, SignalLink, TaskRef } from '@a2a-gateway/engine/store';
import type { Logger } from '@a2a-gateway/gateway-core';
import type { Sql } from 'postgres';
import { z } from 'zod';
import { Outbox } from './outbox.ts';

const changesChannel = 'a2a_task_changes';
const signalsChannel = 'a2a_task_signals';
/** Starts the id of a sender that takes part in signals. */
const signalsMark = 's:';
const refSchema = z.tuple([z.string(), z.string()]);
const signalSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['follow', 'ask', 'stored']), partition: z.string(), taskId: z.string(), owner: z.string() }),
  z.object({ kind: z.literal('watch'), partition: z.string() }),
]);

/** Tells other replicas which tasks changed, and carries signals. Channels ignore row-level security: send only ids. */
export class ChangeChannel {
  readonly #connectListener: (() => Sql) | undefined;
  readonly #watchers: ((changed: TaskRef[]) => void)[] = [];
  readonly #members = new Set<(signal: Signal) => void>();
  readonly #logger: Logger | undefined;
  readonly #id: string;
  readonly #changes: Outbox;
  readonly #signals: Outbox;
  #listener: Sql | undefined;
  #hearsSignals = false;
  #isClosed = false;

  /** Without `connectListener` it only sends. */
  constructor(sender: Sql, connectListener: (() => Sql) | undefined, logger: Logger | undefined) {
    this.#connectListener = connectListener;
    this.#logger = logger;
    this.#id = `${connectListener ? signalsMark : ''}${randomUUID()}`;
    this.#changes = new Outbox(sender, changesChannel, this.#id);
    this.#signals = new Outbox(sender, signalsChannel, this.#id);
  }

  announce({ partition, taskId }: TaskRef): void {
    this.#changes.add([partition, taskId]);
  }

  watch(watcher: (changed: TaskRef[]) => void): void {
    this.#watchers.push(watcher);
    if (!this.#listener) this.listenAnew();
  }

  join(member: (signal: Signal) => void): SignalLink {
    this.#members.add(member);
    if (!this.#listener) this.listenAnew();
    return {
      canHear: () => this.#hearsSignals,
      send: (signal) => {
        if (!this.#isClosed) this.#signals.add(signal);
        // Engines may share a store, which ignores its own notifications.
        for (const other of this.#members) if (other !== member) queueMicrotask(() => other(signal));
      },
      leave: () => void this.#members.delete(member),
    };
  }

  /** Listens on a new connection, since the old one may lead to a server that is no longer the primary. */
  listenAnew(): void {
    if (!this.#connectListener || this.#watchers.length + this.#members.size === 0 || this.#isClosed) return;
    void this.#listener?.end({ timeout: 0 });
    const listener = this.#connectListener();
    this.#listener = listener;
    this.#hearsSignals = false;
    const hears = (isHearing: boolean) => (): void => {
      if (listener === this.#listener) this.#hearsSignals = isHearing;
    };
    Promise.all([
      listener.listen(changesChannel, this.#receiveChanges),
      listener.listen(signalsChannel, this.#receiveSignals, hears(true), hears(false)),
    ]).catch((error: Error) => {
      if (listener !== this.#listener || this.#isClosed) return;
      this.#logger?.warn(
        { reason: error.message },
        'Cannot listen for changes; other replicas are followed by polling',
      );
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#changes.flush(), this.#signals.flush(), this.#listener?.end({ timeout: 2 })]);
  }

  readonly #receiveChanges = (payload: string): void => {
    if (!payload.startsWith(signalsMark)) for (const member of this.#members) member({ kind: 'deaf-peer' });
    const refs = this.#read(payload, refSchema).map(([partition, taskId]) => ({ partition, taskId }));
    if (refs.length > 0) for (const watcher of this.#watchers) watcher(refs);
  };

  readonly #receiveSignals = (payload: string): void => {
    for (const signal of this.#read(payload, signalSchema)) for (const member of this.#members) member(signal);
  };

  /** A line of another shape may be a later release's. */
  #read<T>(payload: string, schema: z.ZodType<T>): T[] {
    if (payload.startsWith(this.#id)) return [];
    try {
      const lines = payload.split('\n').slice(1);
      return lines.map((line) => schema.safeParse(JSON.parse(line)).data).filter((value) => value !== undefined);
    } catch (error) {
      this.#logger?.warn({ err: error }, 'Ignored a malformed change notification');
      return [];
    }
  }
}
