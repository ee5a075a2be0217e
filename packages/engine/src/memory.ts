/** Bytes that count against a budget until they are released. */
export interface MemoryHold {
  resize(bytes: number): void;
  release(): void;
}

/** What the process keeps in memory for each partition. It has the shape of gateway-core's `MemoryBudget`. */
export interface Memory {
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
