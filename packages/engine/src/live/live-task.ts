import { randomUUID } from 'node:crypto';
import { DaemonError } from '../daemon-error.ts';
import { applyEvent } from '../log/fold.ts';
import { LogCopy } from '../log/log-copy.ts';
import { planCommit, type Replica } from '../log/plan-commit.ts';
import { LaterReleaseError, readEntry } from '../log/read-entry.ts';
import type { LogEntry, ProvisionalEvent, TaskEvent } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { textUpdates, updatesBetween, updatesOf, updatesThrough } from '../log/updates.ts';
import type { Logger } from '../logger.ts';
import type { StoredEntry, TaskLogStore, TaskRef } from '../store/store.ts';
import { Audience } from './audience.ts';
import { Draft } from './draft.ts';
import { Flusher } from './flusher.ts';
import { mendLog } from './mend-log.ts';
import type { TaskObserver } from './task-observer.ts';

export interface LiveTaskHost {
  log: TaskLogStore;
  replica: Replica;
  flushMs: number;
  peers: { isFollowed(ref: TaskRef): 'yes' | 'no' | 'perhaps'; isUnread(ref: TaskRef): boolean };
  logger: Logger;
  observer: TaskObserver;
  changed(task: LiveTask, how: 'appended' | 'read'): void;
}

/** The task's worker, as its copy sees it. */
export interface Attendant {
  /** There are new entries. */
  review(): void;
  /** The copy can no longer follow the log. `lost` is its last state, if the store has no such task any more. */
  abandon(lost?: TaskState): void;
}

/** An intent that permits one call to the backend, by the process that stored it. */
type Intent = 'started' | 'delivering';

interface Attempt extends LogEntry {
  /** How many of the first events came from the draft, and so have been shown. */
  shown: number;
}

/** A read fetches the copy's last entry again, to see that the store still has it, unless it is longer than this. */
const maxRereadLength = 16_384;
const lostReason = 'The database no longer has this task: it was deleted, or lost in a failover.';

/** This process's one copy of a task. It takes reads and appends in turn, and tells its audience what they change. */
export class LiveTask {
  readonly ref: TaskRef;
  readonly audience: Audience;
  attendant: Attendant | undefined;
  /** Whether this copy stored an intent after entry 1, which a failover could lose while it keeps the task. */
  hadLaterIntent = false;
  readonly #host: LiveTaskHost;
  readonly #draft = new Draft();
  readonly #flusher: Flusher;
  #log = new LogCopy();
  /** Attempts at the next entry. One whose acknowledgement was lost may still turn up in the log. */
  #attempts: Attempt[] = [];
  #intent: Intent | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queuedSync: Promise<void> | undefined;

  constructor(ref: TaskRef, host: LiveTaskHost) {
    this.ref = ref;
    this.#host = host;
    this.audience = new Audience((err) => host.logger.error({ ...ref, err }, 'A subscriber failed'));
    this.#flusher = new Flusher({
      flushMs: host.flushMs,
      draft: this.#draft,
      isFollowed: () => host.peers.isFollowed(ref),
      store: () => this.commit(() => []),
      onError: (err) => {
        if (this.stored) host.logger.error({ ...ref, err }, "Could not store a task's progress");
      },
    });
  }

  get seq(): number {
    return this.#log.seq;
  }

  /** Of the entries that this copy has read or written, which stands for the memory that it takes. */
  get length(): number {
    return this.#log.length;
  }

  /** The task as stored, if it exists. */
  get stored(): TaskState | undefined {
    return this.#log.state;
  }

  /** The task with its draft. */
  get state(): TaskState {
    if (!this.#log.state) throw new DaemonError('task-not-found', `Task ${this.ref.taskId} was not found.`);
    return this.#draft.over(this.#log.state);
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
    if (event.type === 'text') {
      this.#draft.addText(event.text);
      this.audience.show(event);
    } else {
      const before = this.state;
      this.#draft.add(stored, event);
      this.audience.showAll(updatesOf(this.ref, event, before, this.state));
    }
    this.#flusher.later();
  }

  /** Stores the draft now, if it can. It never rejects. */
  flush(): Promise<void> {
    return this.#flusher.now();
  }

  /** Forgets what was not stored, when this process stops working on the task. */
  discardDraft(): void {
    this.#flusher.cancel();
    this.#keepDraft([]);
  }

  /** Stores entry 1, unless the task exists; then it reads the task instead. */
  create(events: TaskEvent[]): Promise<void> {
    return this.#enqueue(async () => {
      if (this.#log.state) await this.#read();
      if (!this.#log.state && !(await this.#append(events))) await this.#read();
    });
  }

  /** Appends what `decide` returns. When another writer gets in first, it decides again on the new state. */
  commit(decide: (state: TaskState) => TaskEvent[]): Promise<void> {
    return this.#enqueue(async () => {
      // Looking for the last attempt first keeps attempts from piling up while the store is away.
      if (this.#attempts.length > 0) await this.#read();
      for (let isMended = false; ; ) {
        const events = [...this.#draft.events, ...decide(this.state)];
        if (events.length === 0 || (await this.#append(events))) return;
        const hasChanged = (await this.#read()) || (await this.#mend());
        // Mending can change the store and leave the copy as it was, which is worth one more try.
        if (!hasChanged && isMended) throw new Error("The store refuses a task's next entry");
        isMended = !hasChanged;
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

  /** For a copy that is ahead of the store. */
  mend(): Promise<void> {
    return this.#enqueue(async () => void (await this.#mend()));
  }

  #enqueue(step: () => Promise<void>): Promise<void> {
    const result = this.#queue.then(step);
    this.#queue = result.catch((error: unknown) => {
      if (!(error instanceof LaterReleaseError)) return;
      this.attendant?.abandon();
      this.audience.end();
    });
    return result;
  }

  async #append(proposed: TaskEvent[]): Promise<boolean> {
    const id = randomUUID().slice(-12);
    const { commit, events } = planCommit(this.ref, this.#log, { id, events: proposed }, this.#host.replica);
    const attempt = { id, events, shown: this.#draft.events.length };
    const isOwn = this.#log.seq === 0 || this.#log.state?.owner === this.#host.replica.id;
    commit.isUnread = isOwn && this.#host.peers.isUnread(this.ref);
    this.#draft.seal();
    this.#attempts.push(attempt);
    if (!(await this.#host.log.append(commit))) return false;
    this.#applyOwn(commit, attempt);
    this.#changed('appended');
    return true;
  }

  /** Says whether the copy changed. */
  async #read(): Promise<boolean> {
    const { seq, opening, lastLength } = this.#log;
    const rereads = opening !== undefined && lastLength <= maxRereadLength;
    const found = await this.#host.log.read(this.ref, rereads ? seq - 1 : seq);
    const [first] = found;
    if (rereads && (!first || (first.seq === seq && !first.body.startsWith(opening)))) return this.#mend();
    const entries = found.filter((entry) => entry.seq > seq);
    for (const entry of entries) this.#applyStored(entry);
    if (entries.length > 0) this.#changed('read');
    return entries.length > 0;
  }

  /** Says whether the copy changed. */
  async #mend(): Promise<boolean> {
    const { log, replica, logger } = this.#host;
    const mended = await mendLog(log, this.ref, this.#log, replica);
    const { seq, opening, entries, state } = this.#log;
    if (state && mended.entries[0]?.id !== entries[0]?.id) this.#endAsLost(state);
    else if (state) logger.warn({ ...this.ref }, "The database had lost the end of a task's log");
    const shown = this.#log.state && this.state;
    const landed = this.#attempts.find(({ id }) => mended.entries.some((entry) => entry.id === id));
    if (landed) this.#noteIntents(landed);
    this.#draft.keep(this.#following(mended.state, this.#draft.events.slice(landed?.shown)));
    this.#log = mended;
    this.#attempts = [];
    if (mended.state?.owner !== replica.id) this.#intent = undefined;
    if (shown) this.audience.showAll(updatesBetween(this.ref, shown, this.state));
    this.#changed('read');
    return mended.seq !== seq || mended.opening !== opening;
  }

  #endAsLost(stored: TaskState): void {
    this.attendant?.abandon(this.state);
    this.discardDraft();
    if (!isFinished(stored)) {
      const ended = applyEvent(stored, { type: 'finished', status: 'failed', reason: lostReason, at: Date.now() });
      this.#log.state = ended;
      this.audience.showAll(updatesBetween(this.ref, stored, ended));
    }
    this.#log = new LogCopy();
  }

  #applyStored(stored: StoredEntry): void {
    const entry = readEntry(stored.body);
    const own = this.#attempts.find(({ id }) => id === entry.id);
    if (own) {
      this.#applyOwn(stored, own);
      return;
    }
    const after = this.#log.stateAfter(entry);
    if (after.owner !== this.#host.replica.id) this.#intent = undefined;
    this.#keepDraft(this.#following(after, this.#draft.events));
    this.#advance(stored, entry, after, 0);
  }

  #applyOwn(stored: StoredEntry, attempt: Attempt): void {
    const { id, events, shown } = attempt;
    const [before, after] = [this.#log.state, this.#log.stateAfter(attempt)];
    this.#noteIntents(attempt);
    // What was staged while this entry was on its way may have been overtaken by it.
    const staged = this.#following(after, this.#draft.events.slice(shown));
    this.#keepDraft([...this.#draft.events.slice(0, shown), ...staged]);
    this.#draft.keep(staged);
    this.#advance(stored, { id, events }, after, shown);
    this.#host.observer.committed(before, after);
  }

  #noteIntents({ events }: Attempt): void {
    for (const { type } of events) {
      if (type === 'requeued') this.#intent = undefined;
      if (type !== 'started' && type !== 'delivering') continue;
      this.#intent = type;
      this.hadLaterIntent ||= this.#log.seq > 0;
    }
  }

  /** Those of the draft's events that can follow `next`. The run's id is still needed to stop a canceled run. */
  #following(next: TaskState | undefined, events: readonly ProvisionalEvent[]): readonly ProvisionalEvent[] {
    if (next?.owner !== this.#host.replica.id) return [];
    if (!isFinished(next) && next.run.phase === 'started') return events;
    return events.filter(({ type }) => type === 'checkpoint');
  }

  /** Drops the draft's other events, and takes back the text that subscribers saw in them. */
  #keepDraft(kept: readonly ProvisionalEvent[]): void {
    if (kept.length === this.#draft.events.length) return;
    const before = this.state;
    this.#draft.keep(kept);
    this.audience.showAll(textUpdates(before, this.state));
  }

  #advance({ seq, body }: StoredEntry, entry: LogEntry, after: TaskState, shown: number): void {
    const before = this.#log.state;
    this.#log.add(seq, entry, body.length, after);
    this.#attempts = [];
    if (!before || this.audience.size === 0 || shown === entry.events.length) return;
    this.audience.showAll(
      entry.compacts ? updatesBetween(this.ref, before, after) : updatesThrough(this.ref, before, entry.events, shown),
    );
  }

  #changed(how: 'appended' | 'read'): void {
    this.attendant?.review();
    this.#host.changed(this, how);
  }
}
