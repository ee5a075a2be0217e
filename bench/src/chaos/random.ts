import { hash } from 'node:crypto';

/** Choices that depend only on the seed and the name, so that no party's timing changes another's. */
export class Random {
  readonly #name: string;
  #draws = 0;

  constructor(seed: number, name: string) {
    this.#name = `${seed} ${name}`;
  }

  /** From 0 up to, and not including, `bound`. */
  below(bound: number): number {
    return hash('sha256', `${this.#name} ${this.#draws++}`, 'buffer').readUInt32BE() % Math.ceil(bound);
  }

  percent(chance: number): boolean {
    return this.below(100) < chance;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.below(items.length)] as T;
  }

  shuffled<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}
