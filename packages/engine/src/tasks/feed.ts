import { LRUCache } from 'lru-cache';
import type { Access } from '../access.ts';
import type { LiveTask } from '../live/live-task.ts';
import type { Outline } from '../log/stored-summary.ts';
import type { TaskStatus } from '../log/task-event.ts';
import { isFinal, type StatusChange } from '../log/task-state.ts';
import { mayEverSee } from './task-access.ts';

/** What a task's record says of it. */
export interface Sighting {
  id: string;
  agentId: string;
  caller: string;
  status: TaskStatus;
  at: number;
  /** Absent if the store has no current summary. */
  outline?: Outline;
}

/** Names a status change, without its text. */
export interface Mark {
  status: TaskStatus;
  at: number;
  pauseId: string | undefined;
}

export function markOf({ status, at, pause }: StatusChange): Mark {
  return { status, at, pauseId: pause?.id };
}

export function isSameChange(mark: Mark, { status, at, pause }: StatusChange): boolean {
  return mark.status === status && mark.at === at && mark.pauseId === pause?.id;
}

/** Whether the record shows a change after the mark. A record can be read late, and so be older. */
export function hasMovedOn(mark: Mark | undefined, { status, at, outline }: Sighting): boolean {
  if (!mark || at !== mark.at) return !mark || at > mark.at;
  return outline ? !isSameChange(mark, outline.view) : status !== mark.status;
}

type Marks<Shown extends Mark> = Pick<LRUCache<string, Shown>, 'get' | 'has' | 'delete'> & {
  set(taskId: string, shown: Shown): void;
};

/** A task that ended longer ago than this is no news, so it need not be remembered either. */
const rememberMs = 300_000;
const byCount = { sizeCalculation: () => 1 };

/** One reader's view of a partition. It keeps a `Shown` for each open task that it has told of, and no task. */
export abstract class Feed<Shown extends Mark = Mark> {
  readonly access: Access;
  /** A task that is pushed out is told of again, like one that the feed has not seen. */
  protected readonly shown: Marks<Shown> = new LRUCache<string, Shown>({ maxSize: 10_000, ...byCount });
  readonly #done = new LRUCache<string, true>({ ttl: rememberMs, maxSize: 100_000, ...byCount });
  readonly #openedAt = Date.now();
  #isClosed = false;

  constructor(access: Access) {
    this.access = access;
  }

  /** Told of a task that may have changed on another replica. It returns whether it needs the task's log. */
  abstract sight(sighting: Sighting): boolean;

  /** Told of a task whose copy in memory has changed, or was read for a feed. */
  abstract consider(task: LiveTask): void;

  wants(taskId: string): boolean {
    return !this.#isClosed && !this.#done.has(taskId);
  }

  close(): void {
    this.#isClosed = true;
  }

  protected isNews(task: Sighting): boolean {
    if (!this.wants(task.id)) return false;
    if (!mayEverSee(this.access, task)) {
      this.finish(task.id);
      return false;
    }
    const isIdle = isFinal(task.status) || task.status === 'input-required';
    return !isIdle || this.shown.has(task.id) || task.at >= Math.max(this.#openedAt, Date.now() - rememberMs);
  }

  protected finish(taskId: string): void {
    this.shown.delete(taskId);
    this.#done.set(taskId, true);
  }
}

export function sightingOf({ ref, stored }: LiveTask): Sighting | undefined {
  if (!stored) return undefined;
  const { request, current } = stored;
  return { id: ref.taskId, agentId: request.agentId, caller: request.caller, status: current.status, at: current.at };
}
