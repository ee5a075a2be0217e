import type { Part } from '@a2a-gateway/handler';
import { readEntry } from '../log/read-entry.ts';
import { startOfText } from '../log/start-of-text.ts';
import { lengthAsJson } from '../memory.ts';
import type { TaskLogStore } from '../store/store.ts';
import type { LiveTask } from './live-task.ts';

/** A smaller saving is not worth reading the log again for. */
const leastSaved = 500_000;

/** Keeps the first `length` characters of text and the files' names, which is all that summaries and history use. */
function standIn(parts: readonly Part[], length: number): Part[] {
  const files = parts.flatMap((part) =>
    part.type === 'file'
      ? [{ type: 'file' as const, mediaType: part.mediaType, filename: part.filename, url: '' }]
      : [],
  );
  const text = startOfText(parts, length);
  // A copy, because a slice keeps the whole of its source in memory.
  if (text.length === length) return [{ type: 'text', text: structuredClone(text) }, ...files];
  return parts.map((part) => (part.type === 'file' ? (files.shift() as Part) : part));
}

/**
 * A task's first message, cut short in memory. Its log, its state and its handler's turn share one list of parts, so
 * changing that list frees them everywhere. A view has a list of its own.
 */
export class CutInput {
  /** Characters that are no longer in memory. */
  readonly saved: number;
  readonly #task: LiveTask;
  readonly #parts: Part[];

  private constructor(task: LiveTask, parts: Part[], saved: number) {
    this.#task = task;
    this.#parts = parts;
    this.saved = saved;
  }

  /** Does nothing to a message that is small. */
  static of(task: LiveTask, keptLength: number): CutInput | undefined {
    const parts = task.stored?.messages[0]?.parts;
    if (!parts || task.length < leastSaved) return undefined;
    const kept = standIn(parts, keptLength);
    const saved = lengthAsJson(parts) - lengthAsJson(kept);
    if (saved < leastSaved) return undefined;
    parts.splice(0, parts.length, ...kept);
    return new CutInput(task, parts, saved);
  }

  /** False once the copy has been read afresh, as after a failover. */
  get holds(): boolean {
    return this.#task.stored?.messages[0]?.parts === this.#parts;
  }

  /** If the store has lost the task, the copy is mended instead, which ends it. */
  async undo(log: TaskLogStore): Promise<void> {
    const [first] = await log.read(this.#task.ref, 0);
    const accepted = first && readEntry(first.body).events[0];
    const { id, at } = this.#task.stored?.messages[0] ?? {};
    if (accepted?.type !== 'accepted' || accepted.message.id !== id || accepted.message.at !== at)
      await this.#task.mend();
    else this.#parts.splice(0, this.#parts.length, ...accepted.message.parts);
  }
}
