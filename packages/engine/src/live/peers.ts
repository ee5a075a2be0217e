import { randomUUID } from 'node:crypto';
import type { Logger } from '../logger.ts';
import { repeat } from '../repeat.ts';
import type { Signal, SignalLink, Store, TaskRef } from '../store/store.ts';
import type { LiveTask } from './live-task.ts';

interface Parts {
  store: Store;
  replicaId: string;
  logger: Logger;
  held(ref: TaskRef): LiveTask | undefined;
  followed(): LiveTask[];
  /** Reads the task's new entries, and reports a failure itself. */
  sync(task: LiveTask): void;
}

/** Starts the id of an owner that stores and reports only what it is asked for. Any other need not be asked. */
const quietMark = '~';
const watchEveryMs = 3_000;
const followEveryMs = 21_000;
/** A wish lasts for this many of its periods, so that one lost signal does no harm. */
const periodsKept = 2.5;
/** An owner that takes longer to answer is taken for dead, and not waited for during the next second. */
const answerMs = 250;
const silenceMs = 1_000;
/** A peer that cannot ask is heard of only when it writes. */
const deafPeerMs = 600_000;

const keyOf = ({ partition, taskId }: TaskRef): string => `${partition}\n${taskId}`;

function canSignal({ exclusive, watch, joinSignals }: Store): boolean {
  return !exclusive && watch !== undefined && joinSignals !== undefined;
}

/** A process that is frozen between requests could not answer, so it keeps nothing back. */
export function newReplicaId(store: Store, onDemand: boolean): string {
  return `${canSignal(store) && !onDemand ? quietMark : ''}${randomUUID()}`;
}

/**
 * Tells other replicas which of their tasks are read here, and knows which of this one's are read there. Usually none
 * is, and then text need not be stored often, nor any commit reported.
 */
export class Peers {
  readonly #parts: Parts;
  readonly #link: SignalLink | undefined;
  /** Until when other replicas follow each task, and watch each partition. */
  readonly #followedUntil = new Map<string, number>();
  readonly #watchedUntil = new Map<string, number>();
  #deafPeerUntil = 0;
  readonly #watching = new Set<string>();
  readonly #toldOwner = new WeakMap<LiveTask, string | undefined>();
  readonly #asked = new Map<string, { answered: Promise<void>; end(): void }>();
  readonly #silentUntil = new Map<string, number>();
  readonly #stops: (() => Promise<void>)[] = [];

  constructor(parts: Parts) {
    this.#parts = parts;
    if (!canSignal(parts.store)) return;
    this.#link = parts.store.joinSignals?.((signal) => this.#receive(signal));
    this.#stops.push(
      repeat(watchEveryMs, async () => this.#renewWatches(), parts.logger),
      repeat(
        followEveryMs,
        async () => {
          for (const task of parts.followed()) this.remind(task);
        },
        parts.logger,
      ),
    );
  }

  /** Whether another replica follows the task: `perhaps` if one could without this one's knowing. */
  isFollowed(ref: TaskRef): 'yes' | 'no' | 'perhaps' {
    const now = performance.now();
    if (this.#followedUntil.size > 0 && (this.#followedUntil.get(keyOf(ref)) ?? 0) > now) return 'yes';
    const knows = this.#link?.canHear() && this.#parts.replicaId.startsWith(quietMark) && now > this.#deafPeerUntil;
    return knows ? 'no' : 'perhaps';
  }

  /** Whether no other replica needs to hear of its owner's commits to the task. */
  isUnread(ref: TaskRef): boolean {
    return this.isFollowed(ref) === 'no' && (this.#watchedUntil.get(ref.partition) ?? 0) <= performance.now();
  }

  /**
   * Has the partition's commits reported here, until the result is called. Those that other replicas make before they
   * hear of this go unreported, so `onceHeard` is called when they should have heard.
   */
  watch(partition: string, onceHeard: () => void): () => void {
    this.#watching.add(partition);
    this.#link?.send({ kind: 'watch', partition });
    const timer = this.#link && setTimeout(onceHeard, 2 * answerMs).unref();
    return () => {
      clearTimeout(timer);
      this.#watching.delete(partition);
    };
  }

  /** Tells the owner of a task that has subscribers here, unless it knows. Call it when either may have changed. */
  follow(task: LiveTask): void {
    if (task.audience.size === 0) return;
    const owner = this.#quietOwnerOf(task);
    if (owner === this.#toldOwner.get(task)) return;
    this.#toldOwner.set(task, owner);
    if (owner === undefined) return;
    this.remind(task);
    // What it stored before it heard went unreported.
    void this.ask(task)?.then(() => this.#parts.sync(task));
  }

  /** Says again that the task is followed here, if it is. */
  remind(task: LiveTask): void {
    const owner = this.#quietOwnerOf(task);
    if (owner !== undefined && task.audience.size > 0) this.#link?.send({ kind: 'follow', ...task.ref, owner });
  }

  /** Has the task's owner store what it has kept back. Gives nothing if there is nobody to wait for. */
  ask(task: LiveTask): Promise<void> | undefined {
    const owner = this.#quietOwnerOf(task);
    if (owner === undefined) return undefined;
    const key = keyOf(task.ref);
    const open = this.#asked.get(key);
    if (open) return open.answered;
    this.#link?.send({ kind: 'ask', ...task.ref, owner });
    if ((this.#silentUntil.get(owner) ?? 0) > performance.now()) return Promise.resolve();
    const { promise: answered, resolve } = Promise.withResolvers<void>();
    const end = (): void => {
      clearTimeout(timer);
      this.#asked.delete(key);
      resolve();
    };
    const timer = setTimeout(() => {
      this.#silentUntil.set(owner, performance.now() + silenceMs);
      end();
    }, answerMs);
    this.#asked.set(key, { answered, end });
    return answered;
  }

  async close(): Promise<void> {
    this.#link?.leave();
    await Promise.all(this.#stops.map((stop) => stop()));
  }

  #quietOwnerOf({ stored }: LiveTask): string | undefined {
    const owner = stored?.owner;
    return this.#link && owner !== this.#parts.replicaId && owner?.startsWith(quietMark) ? owner : undefined;
  }

  #receive(signal: Signal): void {
    const now = performance.now();
    if (signal.kind === 'deaf-peer') this.#deafPeerUntil = now + deafPeerMs;
    else if (signal.kind === 'watch') this.#watchedUntil.set(signal.partition, now + watchEveryMs * periodsKept);
    else if (signal.kind === 'stored') {
      this.#silentUntil.delete(signal.owner);
      this.#asked.get(keyOf(signal))?.end();
    } else if (signal.owner !== this.#parts.replicaId) return;
    else if (signal.kind === 'follow') {
      if (this.isFollowed(signal) === 'no') void this.#parts.held(signal)?.flush();
      this.#followedUntil.set(keyOf(signal), now + followEveryMs * periodsKept);
    } else {
      const stored = this.#parts.held(signal)?.flush() ?? Promise.resolve();
      void stored.then(() => this.#link?.send({ ...signal, kind: 'stored' }));
    }
  }

  #renewWatches(): void {
    for (const partition of this.#watching) this.#link?.send({ kind: 'watch', partition });
    const now = performance.now();
    for (const times of [this.#followedUntil, this.#watchedUntil, this.#silentUntil])
      for (const [key, until] of times) if (until < now) times.delete(key);
  }
}
