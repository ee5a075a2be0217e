import type { AgentEvent, Artifact, Usage } from '../agent-event.ts';
import type { Pause } from '../pause.ts';
import { ContractError } from './contract-error.ts';

/** A checkpoint, and the output that `resume` continues from it. */
interface ResumePoint {
  checkpoint: unknown;
  text: string;
  usage: Usage;
}

/** Folds a task's events into what the gateway would store. */
export class Transcript {
  readonly events: AgentEvent<unknown>[] = [];
  readonly pauses: Pause[] = [];
  artifacts = new Map<string, Artifact>();
  usage: Usage = { inputTokens: 0, outputTokens: 0 };
  openPause: Pause | undefined;
  turnText = '';
  #earlierText = '';
  #latest: ResumePoint | undefined;
  /** What no crash can lose. */
  #stored: { point: ResumePoint | undefined; artifacts: Map<string, Artifact> } | undefined;

  get text(): string {
    return [this.#earlierText, this.turnText].filter(Boolean).join('\n\n');
  }

  get checkpoint(): unknown {
    return this.#latest?.checkpoint;
  }

  apply(event: AgentEvent<unknown>): void {
    this.events.push(event);
    switch (event.type) {
      case 'checkpoint':
        this.#mark(event.checkpoint);
        // The first can be lost too, but `resume` is then never called.
        if (event.durable || !this.#stored?.point) this.#store();
        break;
      case 'text':
        this.turnText += event.text;
        break;
      case 'replace-text':
        this.turnText = event.text;
        break;
      case 'artifact':
        this.artifacts.set(event.artifact.id, event.artifact);
        break;
      case 'usage':
        this.usage = {
          inputTokens: this.usage.inputTokens + event.usage.inputTokens,
          outputTokens: this.usage.outputTokens + event.usage.outputTokens,
        };
        break;
      case 'pause':
        this.pauses.push(event.pause);
        this.openPause = event.pause;
        this.#store();
        break;
      case 'pause-lapsed':
        if (!this.pauses.some((pause) => pause.id === event.pauseId)) {
          throw new ContractError(`pause-lapsed names "${event.pauseId}", but no pause had that id.`);
        }
        if (this.openPause?.id === event.pauseId) this.openPause = undefined;
        break;
    }
  }

  /** Stores a checkpoint with all the output so far. */
  commit(checkpoint: unknown): void {
    this.#mark(checkpoint);
    this.#store();
  }

  /** Forgets all that a crash can lose. */
  loseUnstored(): void {
    this.#latest = this.#stored?.point;
    this.artifacts = new Map(this.#stored?.artifacts);
  }

  /** Goes back to the checkpoint, as the gateway does before `resume`. */
  rewind(): void {
    if (!this.#latest) return;
    this.turnText = this.#latest.text;
    this.usage = this.#latest.usage;
  }

  startTurn(): void {
    this.#earlierText = this.text;
    this.turnText = '';
    this.commit(undefined);
  }

  #mark(checkpoint: unknown): void {
    this.#latest = checkpoint === undefined ? undefined : { checkpoint, text: this.turnText, usage: this.usage };
  }

  #store(): void {
    this.#stored = { point: this.#latest, artifacts: new Map(this.artifacts) };
  }
}
