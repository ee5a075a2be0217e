import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';

const end = Symbol('end');
const cut = Symbol('cut');

/** Hermes' event queue: it buffers until a reader comes, two readers share it out, and a disconnect destroys it. */
export class FrameQueue {
  destroyed = false;
  readonly #frames: (string | typeof end | typeof cut)[] = [];
  readonly #readers: ServerResponse[] = [];
  readonly #nextPieceSize: (() => number) | undefined;
  #writing = false;
  #written = 0;

  constructor(nextPieceSize: (() => number) | undefined) {
    this.#nextPieceSize = nextPieceSize;
  }

  attach(response: ServerResponse): void {
    response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' }).flushHeaders();
    response.on('close', () => {
      this.destroyed = true;
      this.#frames.length = 0;
    });
    this.#readers.push(response);
    void this.#write();
  }

  send(frame: string | typeof end | typeof cut): void {
    if (this.destroyed) return;
    this.#frames.push(frame);
    void this.#write();
  }

  end(): void {
    this.send(end);
  }

  cut(): void {
    this.send(cut);
  }

  async #write(): Promise<void> {
    if (this.#writing) return;
    this.#writing = true;
    while (this.#frames.length > 0 && this.#readers.length > 0) {
      const reader = this.#readers[this.#written++ % this.#readers.length] as ServerResponse;
      const frame = this.#frames.shift() as string | typeof end | typeof cut;
      if (frame === end) this.#finish();
      else if (frame === cut) this.#break(reader);
      else if (this.#nextPieceSize) await writeInPieces(reader, Buffer.from(frame), this.#nextPieceSize);
      else reader.write(frame);
    }
    this.#writing = false;
  }

  #finish(): void {
    for (const reader of this.#readers.splice(0)) reader.end();
  }

  #break(reader: ServerResponse): void {
    this.destroyed = true;
    this.#frames.length = 0;
    reader.write(': cut\n', () => reader.destroy());
  }
}

async function writeInPieces(response: ServerResponse, bytes: Buffer, nextSize: () => number): Promise<void> {
  for (let start = 0; start < bytes.length; ) {
    const size = nextSize();
    response.write(bytes.subarray(start, start + size));
    start += size;
    await nextTurn();
  }
}

/** Sizes from 1 to 48 bytes, the same for the same seed. */
export function seededSizes(seed: number): () => number {
  let state = seed >>> 0;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return 1 + ((state >>> 16) % 48);
  };
}
