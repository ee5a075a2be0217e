import type { ServerResponse } from 'node:http';
import type { RunEvent } from './fake-run.ts';
import { isFinal, runFrame } from './frames.ts';

const keptEvents = 1000;

/** The event stream of later releases: events are numbered, and any number of readers can start after any number. */
export class ReplayLog {
  readonly #frames: string[] = [];
  readonly #readers = new Set<ServerResponse>();
  #isOver = false;

  add(event: RunEvent): void {
    const seq = this.#frames.length;
    const frame = `id: ${seq}\n${runFrame({ ...event, seq })}`;
    this.#frames.push(frame);
    this.#isOver = isFinal(event);
    for (const reader of this.#readers) this.#isOver ? reader.end(frame) : reader.write(frame);
  }

  attach(response: ServerResponse): void {
    const cursor = response.req.headers['last-event-id'];
    const wanted = cursor === undefined ? 0 : Number(cursor) + 1;
    const oldest = Math.max(0, this.#frames.length - keptEvents);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    if (wanted < oldest) {
      response.write(
        runFrame({ event: 'replay.truncated', oldest_retained_seq: oldest, requested_seq: cursor && Number(cursor) }),
      );
    }
    response.write(this.#frames.slice(Math.max(wanted, oldest)).join(''));
    if (this.#isOver) response.end();
    else this.#readers.add(response.on('close', () => this.#readers.delete(response)));
  }

  cut(): void {
    for (const reader of this.#readers) reader.write(': cut\n', () => reader.destroy());
    this.#readers.clear();
  }
}
