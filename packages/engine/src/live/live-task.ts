import { randomUUID } from 'node:crypto';
import { DaemonError } from '../daemon-error.ts';
import { applyEvent, fold } from '../log/fold.ts';
import { type LogPosition, planCommit, type Replica } from '../log/plan-commit.ts';
import type { LogEntry, ProvisionalEvent, TaskEvent } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import type { TaskUpdate } from '../log/task-view.ts';
import { textUpdates, updatesBetween, updatesOf } from '../log/updates.ts';
import type { Logger } from '../logger.ts';
import type { StoredEntry, TaskLogStore, TaskRef } from '../store/store.ts';
import type { TaskObserver } from './task-observer.ts';

export interface LiveTaskHost {
  log: TaskLogStore;
  replica: Replica;
  flushMs: number;
  logger: Logger;
  observer: TaskObserver;
  /** Called after entries were appended or read. */
  changed(task: LiveTask, how: 'appended' | 'read'): void;
}

/** An intent that permits one call to the backend, by the process that stored it. */
type Intent = 'started' | 'delivering';

interface Attempt {
  id: string;
  events: TaskEvent[];
  /** How many of the first events were provisional, and so have been shown. */
  shown: number;
}

/** This process's one copy of a task: its stored log, the owner's provisional events, and its subscribers. */
export class LiveTask {
  readonly ref: TaskRef;
  readonly listeners = new Set<(update: TaskUpdate) => void>();
  /** Set by the task's worker, which looks again at what is due after each entry. */
  onEntry: (() => void) | undefined;
  readonly #host: LiveTaskHost;
  readonly #log: LogPosition = { seq: 0, state: undefined, first: undefined, since: [] };
  #provisional: ProvisionalEvent[] = [];
  /** Provisional events before this index are being written, so later text may not be joined to them. */
  #sealed = 0;
  /** Attempts at the next entry. One whose acknowledgement was lost may still turn up in the log. */
  #attempts: Attempt[] = [];
  #intent: Intent | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queuedSync: Promise<void> | undefined;
  #flushTimer: NodeJS.Timeout | undefined;
  #flushes = 0;
  #length = 0;

  constructor(ref: TaskRef, host: LiveTaskHost) {
    this.ref = ref;
    this.#host = host;
  }

  get seq(): number {
    return this.#log.seq;
  }

  /** Of the entries that this copy has read or written, which stands for the memory that it takes. */
  get length(): number {
    return this.#length;
  }

  /** The task as stored, if it exists. */
  get stored(): TaskState | undefined {
    return this.#log.state;
  }

  /** The task with its provisional events. */
  get state(): TaskState {
    if (!this.#log.state) throw this.#notFound();
    return fold(this.#log.state, this.#provisional);
  }

  /** Whether this process stored that intent and has not yet acted on it. */
  hasIntent(intent: Intent): boolean {
    return this.#intent === intent;
  }

  /** Like `hasIntent`, and true at most once. Call it right before acting. */
  takeIntent(intent: Intent): boolean {
    if (this.#intent !== intent) return false;
    this.#intent = undefined;
    return true;
  }

  /** Shows an event at once and stores it with the next entry. Only the owner may. */
  stage(event: ProvisionalEvent): void {
    const stored = this.#log.state;
    if (stored?.owner !== this.#host.replica.id || (isFinished(stored) && event.type !== 'checkpoint')) return;
    const last = this.#provisional.length > this.#sealed ? this.#provisional.at(-1) : undefined;
    if (event.type === 'text') {
      if (last?.type === 'text') last.text += event.text;
      else this.#provisional.push({ type: 'text', text: event.text });
      this.#show(event);
    } else {
      const before = this.state;
      const after = applyEvent(before, event);
      this.#provisional.push(event);
      for (const update of updatesOf(this.ref, event, before, after)) this.#show(update);
    }
    this.#flushLater();
  }

  /** Stores the provisional events now. If that fails, they wait for the next try. */
  flush(): void {
    this.#flushes++;
    this.commit(() => [])
      .finally(() => this.#flushes--)
      .then(
        () => this.#flushLater(),
        (error: unknown) => {
          if (DaemonError.is(error, 'unavailable')) this.#flushLater();
          else this.#host.logger.error({ ...this.ref, err: error }, "Could not store a task's progress");
        },
      );
  }

  /** Stores entry 1, unless the task exists; then it reads the task instead. */
  create(events: TaskEvent[]): Promise<void> {
    return this.#enqueue(async () => {
      if (!this.#log.state && (await this.#append(events, 0))) return;
      await this.#read();
    });
  }

  /** Appends what `decide` returns. When another writer gets in first, it decides again on the new state. */
  commit(decide: (state: TaskState) => TaskEvent[]): Promise<void> {
    return this.#enqueue(async () => {
      // Looking for the last attempt first keeps attempts from piling up while the store is away.
      if (this.#attempts.length > 0) await this.#read();
      for (;;) {
        const events = [...this.#provisional, ...decide(this.state)];
        if (events.length === 0 || (await this.#append(events, this.#provisional.length))) return;
        if (!(await this.#read())) throw this.#notFound();
      }
    });
  }

  /** Reads what other replicas have appended. */
  sync(): Promise<void> {
    this.#queuedSync ??= this.#enqueue(async () => {
      this.#queuedSync = undefined;
      await this.#read();
    });
    return this.#queuedSync;
  }

  /** Forgets what was not stored, when this process stops working on the task. */
  discardProvisional(): void {
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    this.#keepProvisional([]);
  }

  #changed(how: 'appended' | 'read'): void {
    this.onEntry?.();
    this.#host.changed(this, how);
  }

  #notFound(): DaemonError {
    return new DaemonError('task-not-found', `Task ${this.ref.taskId} was not found.`);
  }

  #enqueue(step: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(step);
    this.#queue = result.catch(() => {});
    return result;
  }

  #flushLater(): void {
    // On a store that hangs, queued flushes would each wait out a timeout, ahead of every caller.
    if (this.#provisional.length === 0 || this.#flushes > 0 || this.#flushTimer) return;
    const { flushMs } = this.#host;
    // Flushes fall on four beats of the interval, so that many tasks share each round trip and each WAL write.
    const waitMs = flushMs - (Date.now() % Math.ceil(flushMs / 4));
    this.#flushTimer = setTimeout(() => {
      this.#flushTimer = undefined;
      this.flush();
    }, waitMs);
  }

  async #append(proposed: TaskEvent[], shown: number): Promise<boolean> {
    const id = randomUUID().slice(-12);
    const { commit, events } = planCommit(this.ref, this.#log, { id, events: proposed }, this.#host.replica);
    const attempt = { id, events, shown };
    this.#sealed = shown;
    this.#attempts.push(attempt);
    if (!(await this.#host.log.append(commit))) return false;
    this.#length += commit.body.length;
    this.#applyOwn(commit.seq, attempt);
    this.#changed('appended');
    return true;
  }

  async #read(): Promise<boolean> {
    const entries = await this.#host.log.read(this.ref, this.#log.seq);
    for (const entry of entries) this.#applyStored(entry);
    if (entries.length > 0) this.#changed('read');
    return entries.length > 0;
  }

  #applyStored({ seq, body }: StoredEntry): void {
    const entry: LogEntry = JSON.parse(body);
    this.#length += body.length;
    const own = this.#attempts.find(({ id }) => id === entry.id);
    if (own) {
      this.#applyOwn(seq, own);
      return;
    }
    const { first, state } = this.#log;
    const restated = entry.compacts && first && fold(first, entry.events);
    const after = restated || fold(state, entry.events);
    if (after?.owner !== this.#host.replica.id) this.#intent = undefined;
    this.#dropOvertaken(after, 0);
    if (restated && state) {
      this.#advance(seq, restated, []);
      for (const update of updatesBetween(this.ref, state, restated)) this.#show(update);
    } else {
      this.#apply(seq, entry.events, 0);
    }
  }

  #applyOwn(seq: number, { events, shown }: Attempt): void {
    for (const { type } of events) {
      if (type === 'started' || type === 'delivering') this.#intent = type;
      if (type === 'requeued') this.#intent = undefined;
    }
    // What was staged while this entry was on its way may have been overtaken by it.
    if (this.#provisional.length > shown) this.#dropOvertaken(fold(this.#log.state, events), shown);
    this.#provisional.splice(0, shown);
    const before = this.#log.state;
    this.#apply(seq, events, shown);
    this.#host.observer.committed(before, this.#log.state as TaskState);
  }

  /** Drops the provisional events, from `start` on, that cannot follow `next`. */
  #dropOvertaken(next: TaskState | undefined, start: number): void {
    const owned = next?.owner === this.#host.replica.id;
    if (owned && !isFinished(next) && next.run.phase === 'started') return;
    // The run's id is still needed to stop a canceled run.
    this.#keepProvisional(
      this.#provisional.filter(({ type }, index) => index < start || (owned && type === 'checkpoint')),
    );
  }

  #apply(seq: number, events: TaskEvent[], shown: number): void {
    const updates: TaskUpdate[] = [];
    let state = this.#log.state;
    for (const [index, event] of events.entries()) {
      const before = state;
      state = applyEvent(before, event);
      if (before && index >= shown && this.listeners.size > 0)
        updates.push(...updatesOf(this.ref, event, before, state));
    }
    this.#advance(seq, state, events);
    for (const update of updates) this.#show(update);
  }

  #advance(seq: number, state: TaskState | undefined, events: TaskEvent[]): void {
    Object.assign(this.#log, { seq, state });
    if (seq === 1) this.#log.first = state;
    else for (const event of events) this.#log.since.push(event);
    this.#attempts = [];
    this.#sealed = 0;
  }

  /** Drops the other provisional events, and takes back the text that subscribers saw in them. */
  #keepProvisional(kept: ProvisionalEvent[]): void {
    if (kept.length === this.#provisional.length) return;
    const before = this.state;
    this.#provisional = kept;
    for (const update of textUpdates(before, this.state)) this.#show(update);
  }

  #show(update: TaskUpdate): void {
    for (const listener of this.listeners) {
      try {
        listener(update);
      } catch (error) {
        this.#host.logger.error({ ...this.ref, err: error }, 'A subscriber failed');
      }
    }
  }
}
