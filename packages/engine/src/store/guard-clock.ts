import { DaemonError } from '../daemon-error.ts';
import type { Logger } from '../logger.ts';
import type { Store } from './store.ts';

const recheckMs = { right: 30_000, wrong: 1_000 };
/** The wall clock has been set if it has moved this much against the monotonic one. */
const stepMs = 1_000;
const unguarded = new Set<PropertyKey>(['now', 'watch', 'joinSignals', 'close']);

interface Reading {
  /** By the monotonic clock. */
  takenAt: number;
  origin: number;
  /** Why this replica may not serve. */
  problem: string | undefined;
}

const wallClockOrigin = (): number => Date.now() - performance.now();

/** Compares this machine's clock with the store's, when it is used. It has no timer, so it suits a frozen function. */
class ClockCheck {
  readonly #now: () => Promise<Date>;
  readonly #toleranceMs: number;
  readonly #logger: Logger;
  #last: Reading | undefined;
  #reading: Promise<Reading> | undefined;

  constructor(now: () => Promise<Date>, toleranceMs: number, logger: Logger) {
    this.#now = now;
    this.#toleranceMs = toleranceMs;
    this.#logger = logger;
  }

  /** Gives nothing while the clock is known to be right, and otherwise a promise that rejects unless it is. */
  doubt(): Promise<void> | undefined {
    const last = this.#last && Math.abs(wallClockOrigin() - this.#last.origin) < stepMs ? this.#last : undefined;
    const isOld = !last || performance.now() - last.takenAt > recheckMs[last.problem ? 'wrong' : 'right'];
    if (last && !last.problem) {
      // Drift is slow, so nobody waits for this check.
      if (isOld) this.#read().catch(() => {});
      return undefined;
    }
    return Promise.resolve(isOld ? this.#read() : last).then(({ problem }) => {
      if (problem) throw new DaemonError('unavailable', problem, { cause: new Error(problem) });
    });
  }

  #read(): Promise<Reading> {
    this.#reading ??= this.#compare().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #compare(): Promise<Reading> {
    const askedAt = performance.now();
    const theirs = (await this.#now()).getTime();
    const [takenAt, origin] = [performance.now(), wallClockOrigin()];
    // The store read its clock at some moment of the round trip, so a slow reply proves nothing.
    const [aheadMs, behindMs] = [origin + askedAt - theirs, theirs - (origin + takenAt)];
    const offMs = Math.max(aheadMs, behindMs);
    const side = aheadMs > 0 ? 'ahead of' : 'behind';
    const problem =
      offMs > this.#toleranceMs
        ? `This replica's clock is ${Math.round(offMs / 1000)} s ${side} the database's, so it does not serve until one is corrected.`
        : undefined;
    if (problem && !this.#last?.problem) this.#logger.error({}, problem);
    if (!problem && this.#last?.problem) this.#logger.info({}, "The clock agrees with the database's again");
    this.#last = { takenAt, origin, problem };
    return this.#last;
  }
}

/** A proxy, so that it covers every member of any store, its optional ones and a class's methods included. */
function guard<T extends object>(target: T, check: ClockCheck): T {
  const parts = new WeakMap<object, object>();
  // Its own target is empty, as a proxy may not stand in for the members of a frozen object.
  return new Proxy({} as T, {
    get(_, name) {
      const member: unknown = Reflect.get(target, name);
      if (typeof member === 'function') {
        if (unguarded.has(name)) return member.bind(target);
        return (...args: unknown[]) =>
          check.doubt()?.then(() => member.apply(target, args)) ?? member.apply(target, args);
      }
      if (typeof member !== 'object' || member === null) return member;
      if (!parts.has(member)) parts.set(member, guard(member, check));
      return parts.get(member);
    },
  });
}

/**
 * Makes the store `unavailable` while this machine's clock is more than `toleranceMs` from the store's. The engine then
 * acts as in any outage: it is not ready, takes no tasks, stores no event with a wrong time, and recovers by itself.
 */
export function guardClock(store: Store, toleranceMs: number, logger: Logger): Store {
  if (!store.now || toleranceMs === Number.POSITIVE_INFINITY) return store;
  return guard(store, new ClockCheck(store.now.bind(store), toleranceMs, logger));
}
