/** Bytes that count against a budget until they are released. */
export interface MemoryHold {
  resize(bytes: number): void;
  release(): void;
}

/** What the process keeps in memory for each partition. It has the shape of gateway-core's `MemoryBudget`. */
export interface Memory {
  /** The whole budget. Default: no bound. */
  readonly bytes?: number;
  /** Gives nothing when the partition has no room. */
  tryHold(partition: string, bytes: number): MemoryHold | undefined;
  /** Never refused. */
  hold(partition: string, bytes: number): MemoryHold;
}

const nothingHeld: MemoryHold = { resize() {}, release() {} };
export const unboundedMemory: Memory = { tryHold: () => nothingHeld, hold: () => nothingHeld };

/** One character outside Latin-1 makes V8 keep the whole text at two bytes each. */
export const bytesPerCharacter = 2;
/** What a run takes beside its log: its worker, its handler's stream and its connection. */
export const workerBytes = 32_768;
/** A task up to this size is never refused a read, a cancel or the delivery of an answer. */
export const smallTaskLength = 65_536;

export function hasRoom(memory: Memory, partition: string, bytes: number): boolean {
  const hold = memory.tryHold(partition, bytes);
  hold?.release();
  return hold !== undefined;
}

/** About `JSON.stringify(value).length`, which would take 0.1 s for the largest message. */
export function lengthAsJson(value: unknown): number {
  if (typeof value === 'string') return value.length + 3;
  if (typeof value !== 'object' || value === null) return 4;
  let length = 2;
  if (Array.isArray(value)) for (const item of value) length += lengthAsJson(item);
  else for (const key in value) length += key.length + 3 + lengthAsJson(Reflect.get(value, key));
  return length;
}
