import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { TaskState } from '../log/task-state.ts';
import { holdsBack, refusalOf, type Standing, type Use, unrecorded } from './tenant.ts';
import type { TenantRegister } from './tenant-register.ts';

type Asker = Pick<Access, 'partition'> & Partial<Access>;

interface Known {
  standing: Standing;
  /** Of the gate, when the read began. */
  generation: number;
}

/** Catches a change whose writer died before it could announce it. */
const rereadMs = 60_000;

/** This replica's knowledge of which tenants are in service. It is at most `checkMs` old when it is used. */
export class TenantGate {
  readonly onlyDeclared: boolean;
  readonly #register: TenantRegister;
  readonly #checkMs: number;
  readonly #known = new LRUCache<string, Known>({ maxSize: 100_000, sizeCalculation: () => 1 });
  readonly #reading = new Map<string, Promise<Standing>>();
  /** Rises whenever all that is known must be read again. */
  #generation = 0;
  #version: unknown;
  #checkedAt = Number.NEGATIVE_INFINITY;
  #forgotAt = performance.now();
  #checking: { startedAt: number; done: Promise<void> } | undefined;

  constructor(register: TenantRegister, checkMs: number, onlyDeclared: boolean) {
    this.#register = register;
    this.#checkMs = checkMs;
    this.onlyDeclared = onlyDeclared;
  }

  get generation(): number {
    return this.#generation;
  }

  async standing(partition: string): Promise<Standing> {
    if (!this.#isRecent(this.#checkedAt)) await this.#checkVersion();
    return this.#current(partition) ?? this.#read(partition);
  }

  /** Throws `forbidden` unless the tenant is in service for this use. */
  async require(access: Access, use: Use = 'manage'): Promise<void> {
    const refusal = this.#refusalOf(await this.standing(access.partition), access, use);
    if (refusal) throw new DaemonError('forbidden', refusal);
  }

  /** Never fails or waits long: while the store is away, it answers from what it last knew. */
  async refusal(asker: Asker): Promise<string | undefined> {
    const { partition } = asker;
    if (!this.#isRecent(this.#checkedAt) || !this.#current(partition))
      await Promise.race([this.standing(partition).catch(() => {}), sleep(1_000, undefined, { ref: false })]);
    return this.lastRefusal(asker);
  }

  lastRefusal(asker: Asker): string | undefined {
    const known = this.#known.get(asker.partition);
    return known && this.#refusalOf(known.standing, asker, 'manage');
  }

  /** Whether, as last known, no replica may work on this task. */
  holdsBack(partition: string, state: TaskState): boolean {
    return holdsBack(this.#known.get(partition)?.standing ?? unrecorded, state);
  }

  /** Tells every replica that a standing has changed. This one knows at once. */
  async announce(): Promise<void> {
    this.#forget();
    await this.#register.announce();
  }

  /** Waits until every replica has heard what was announced, and has finished the writes that it had let in. */
  settle(): Promise<void> {
    return sleep(4 * this.#checkMs);
  }

  #refusalOf(standing: Standing, asker: Asker, use: Use): string | undefined {
    return refusalOf(standing, asker, { use, onlyDeclared: this.onlyDeclared });
  }

  #isRecent(time: number): boolean {
    return performance.now() - time < this.#checkMs;
  }

  #current(partition: string): Standing | undefined {
    const known = this.#known.get(partition);
    return known?.generation === this.#generation ? known.standing : undefined;
  }

  #forget(): void {
    this.#generation++;
    this.#forgotAt = performance.now();
    this.#reading.clear();
  }

  #checkVersion(): Promise<void> {
    if (this.#checking && this.#isRecent(this.#checking.startedAt)) return this.#checking.done;
    const startedAt = performance.now();
    const done = this.#register.version().then(
      (version) => {
        if (version !== this.#version || startedAt - this.#forgotAt > rereadMs) this.#forget();
        this.#version = version;
        this.#checkedAt = Math.max(this.#checkedAt, startedAt);
      },
      (error: unknown) => {
        this.#checking = undefined;
        throw error;
      },
    );
    this.#checking = { startedAt, done };
    return done;
  }

  #read(partition: string): Promise<Standing> {
    const generation = this.#generation;
    const read = async (): Promise<Standing> => {
      try {
        const standing = await this.#register.standing(partition);
        if (generation >= (this.#known.get(partition)?.generation ?? 0))
          this.#known.set(partition, { standing, generation });
        return standing;
      } finally {
        if (generation === this.#generation) this.#reading.delete(partition);
      }
    };
    const reading = this.#reading.get(partition) ?? read();
    this.#reading.set(partition, reading);
    return reading;
  }
}
