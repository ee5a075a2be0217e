import { DaemonError } from '../daemon-error.ts';
import type { Replica } from '../log/plan-commit.ts';
import { exchangeLength } from '../log/projection.ts';
import type { TaskEvent } from '../log/task-event.ts';
import type { Logger } from '../logger.ts';
import { bytesPerCharacter, type Memory, type MemoryHold, smallTaskLength } from '../memory.ts';
import { repeat } from '../repeat.ts';
import type { Store, TaskRef } from '../store/store.ts';
import type { TaskTiming } from '../timing.ts';
import { CutInput } from './cut-input.ts';
import { LiveTask, type LiveTaskHost } from './live-task.ts';
import { Peers } from './peers.ts';
import { ReadingRoom } from './reading-room.ts';
import type { TaskObserver } from './task-observer.ts';

/** A hold on a task's live copy, which is dropped when its last hold is released. */
export interface Hold extends Disposable {
  task: LiveTask;
}

interface Held {
  task: LiveTask;
  holds: number;
  memory: MemoryHold;
  /** Holders that show the first message, or may. */
  wholeHolds: number;
  /** Its handler has no more use for the first message. */
  isInputSpent: boolean;
  cut: CutInput | undefined;
}

function count(held: Held): void {
  if (held.cut?.holds === false) held.cut = undefined;
  held.memory.resize((held.task.length - (held.cut?.saved ?? 0)) * bytesPerCharacter);
}

interface Parts {
  store: Store;
  replica: Replica;
  memory: Memory;
  timing: TaskTiming;
  logger: Logger;
  observer: TaskObserver;
}

const lingerMs = 60_000;
/** Of all the copies that linger. Each counts as at least `minLingerLength`. */
const maxLingerLength = 20_000_000;
const minLingerLength = 10_000;

/** Keeps one copy of each task in use here, and keeps it up with what other replicas append. */
export class LiveTasks {
  /** Told of every task that was appended to or read here. */
  readonly onChange = new Set<(task: LiveTask) => void>();
  /** Told of every task that had new entries when it was read here. */
  readonly onRead = new Set<(task: LiveTask) => void>();
  /** Told of tasks that other replicas appended to. */
  readonly onRemoteChange = new Set<(ref: TaskRef) => void>();
  /** Undefined when no other process can write. */
  readonly pollMs: number | undefined;
  readonly peers: Peers;
  readonly #partitions = new Map<string, Map<string, Held>>();
  readonly #host: LiveTaskHost;
  readonly #memory: Memory;
  readonly #room: ReadingRoom;
  readonly #stopPolling: (() => Promise<void>) | undefined;
  /** Oldest first. */
  readonly #lingering = new Map<LiveTask, () => void>();
  #lingerLength = 0;

  constructor({ store, replica, memory, timing, logger, observer }: Parts) {
    const peers = new Peers({
      ...{ store, replicaId: replica.id, logger },
      held: (ref) => this.#held(ref)?.task,
      followed: () => this.followed(),
      sync: (task) => this.#inBackground(task, task.sync()),
    });
    this.peers = peers;
    const changed = (task: LiveTask, how: 'appended' | 'read'): void => {
      const held = this.#held(task.ref);
      // A read or write can outlast its copy's last hold. A listener would then hold one copy and use another.
      if (held?.task !== task) return;
      count(held);
      peers.follow(task);
      if (how === 'read') for (const listener of this.onRead) listener(task);
      for (const listener of this.onChange) listener(task);
    };
    this.#host = { log: store.log, replica, flushMs: timing.flushMs, peers, logger, observer, changed };
    this.#memory = memory;
    this.#room = new ReadingRoom(store.log, memory);
    if (store.exclusive) return;
    store.watch?.((refs) => {
      for (const ref of refs) this.#notice(ref);
    });
    this.pollMs = timing.pollMs ?? (store.watch ? 3_000 : 250);
    this.#stopPolling = repeat(this.pollMs, () => this.poll(), logger);
  }

  /** The copy may be empty or behind until it is synced. Its first message is not cut while any hold is `whole`. */
  hold({ partition, taskId }: TaskRef, { whole = false } = {}): Hold {
    const tasks = this.#partitions.get(partition) ?? new Map<string, Held>();
    const held = tasks.get(taskId) ?? {
      task: new LiveTask({ partition, taskId }, this.#host),
      holds: 0,
      memory: this.#memory.hold(partition, 0),
      wholeHolds: 0,
      isInputSpent: false,
      cut: undefined,
    };
    this.#partitions.set(partition, tasks.set(taskId, held));
    held.holds++;
    if (whole) held.wholeHolds++;
    let released = false;
    return {
      task: held.task,
      [Symbol.dispose]: () => {
        if (released) return;
        released = true;
        if (whole && --held.wholeHolds === 0) this.#cutSoon(held);
        if (--held.holds > 0) return;
        held.memory.release();
        tasks.delete(taskId);
        if (tasks.size === 0) this.#partitions.delete(partition);
      },
    };
  }

  /**
   * Holds the task and reads it. A large one for which its partition has no room is `overloaded`, unless the read is
   * `urgent`: then it waits until no other such task of the partition is held.
   */
  async open(ref: TaskRef, { urgent = false } = {}): Promise<Hold> {
    using opening = new DisposableStack();
    const before = this.#held(ref);
    const isHere = before !== undefined && before.task.seq > 0 && !before.cut;
    const seat = isHere ? undefined : opening.use(await this.#room.enter(ref, urgent));
    const { task } = opening.use(this.hold(ref, { whole: true }));
    await task.sync();
    await this.#undoCut(task);
    seat?.finishReading();
    const opened = opening.move();
    return { task, [Symbol.dispose]: () => opened.dispose() };
  }

  /** Brings an open copy up to what its owner on another replica has shown, and not only stored. */
  async catchUp(task: LiveTask): Promise<void> {
    const asked = this.peers.ask(task);
    if (asked) await asked.then(() => task.sync());
  }

  /** The task's handler is done with its first message. A large one then leaves memory whenever nobody is reading it. */
  spendInput(task: LiveTask): void {
    const held = this.#held(task.ref);
    if (held?.task !== task) return;
    held.isInputSpent = true;
    this.#cutSoon(held);
  }

  /** Ends what `spendInput` allowed. If the message has to be read again, the result holds the room for it. */
  async needInput(task: LiveTask): Promise<Disposable | undefined> {
    const held = this.#held(task.ref);
    if (held?.task !== task) return undefined;
    held.isInputSpent = false;
    return held.cut && this.open(task.ref, { urgent: true });
  }

  /**
   * Stores a new task. If the store fails, the entry may still have landed, so the copy that can recognise it
   * lingers: this process then starts the task, where any other could only fail it.
   */
  async create(task: LiveTask, events: TaskEvent[]): Promise<void> {
    try {
      await task.create(events);
    } catch (error) {
      if (DaemonError.is(error, 'unavailable')) this.linger(task, JSON.stringify(events).length);
      throw error;
    }
  }

  /** Keeps a copy that knows what the store may not, for a minute or until newer ones need its place. */
  linger(task: LiveTask, length = task.length): void {
    const counted = Math.max(length, minLingerLength);
    if (this.pollMs === undefined || counted > maxLingerLength / 4) return;
    const hold = this.hold(task.ref);
    const end = (): void => {
      clearTimeout(timer);
      this.#lingering.delete(task);
      this.#lingerLength -= counted;
      hold[Symbol.dispose]();
    };
    const timer = setTimeout(end, lingerMs).unref();
    this.#lingering.get(task)?.();
    this.#lingering.set(task, end);
    this.#lingerLength += counted;
    for (const endOldest of this.#lingering.values()) {
      if (this.#lingerLength <= maxLingerLength) break;
      endOldest();
    }
  }

  /** The tasks that have subscribers here. */
  followed(): LiveTask[] {
    const held = [...this.#partitions.values()].flatMap((tasks) => [...tasks.values()]);
    return held.map(({ task }) => task).filter(({ audience }) => audience.size > 0);
  }

  /** Compares every copy with the store, and starts to catch up those that are behind and mend those that are ahead. */
  async poll(): Promise<void> {
    const check = async ([partition, tasks]: [string, Map<string, Held>]): Promise<void> => {
      const asked = [...tasks.values()].map(({ task }) => ({ task, seq: task.seq }));
      const heads = await this.#host.log.heads(partition, [...tasks.keys()]);
      for (const { task, seq } of asked) {
        const head = heads.get(task.ref.taskId) ?? 0;
        if (head > task.seq) {
          // Nobody reported this entry, so its owner may have missed a signal.
          this.peers.remind(task);
          this.#inBackground(task, task.sync());
        } else if (head < seq) this.#inBackground(task, task.mend());
      }
    };
    await Promise.all([...this.#partitions].map(check));
  }

  async close(): Promise<void> {
    for (const end of this.#lingering.values()) end();
    await Promise.all([this.#stopPolling?.(), this.peers.close()]);
  }

  #held({ partition, taskId }: TaskRef): Held | undefined {
    return this.#partitions.get(partition)?.get(taskId);
  }

  /** Not at once, because a holder that has just let go may still take a last view. */
  #cutSoon(held: Held): void {
    if (!held.isInputSpent || held.task.length <= smallTaskLength) return;
    setImmediate(() => {
      if (!held.isInputSpent || held.wholeHolds > 0 || held.holds === 0) return;
      held.cut ??= CutInput.of(held.task, exchangeLength(this.#host.replica.limits) + 1);
      count(held);
    });
  }

  async #undoCut(task: LiveTask): Promise<void> {
    const held = this.#held(task.ref);
    if (!held?.cut) return;
    await held.cut.undo(this.#host.log);
    held.cut = undefined;
    count(held);
  }

  #notice(ref: TaskRef): void {
    const task = this.#held(ref)?.task;
    if (task) this.#inBackground(task, task.sync());
    for (const listener of this.onRemoteChange) listener(ref);
  }

  #inBackground({ ref }: LiveTask, reading: Promise<void>): void {
    reading.catch((err: unknown) => {
      if (!DaemonError.is(err, 'unavailable')) this.#host.logger.error({ ...ref, err }, "Could not read a task's log");
    });
  }
}
