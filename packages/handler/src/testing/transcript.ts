import type { AgentEvent, Artifact, Usage } from '../agent-event.ts';
import type { Pause } from '../pause.ts';
import { ContractError } from './contract-error.ts';

/** Folds a task's events into what the gateway would store. */
export class Transcript {
  readonly events: AgentEvent<unknown>[] = [];
  readonly pauses: Pause[] = [];
  readonly artifacts = new Map<string, Artifact>();
  readonly usage: Usage = { inputTokens: 0, outputTokens: 0 };
  checkpoint: unknown;
  openPause: Pause | undefined;
  turnText = '';
  #earlierText = '';
  #committedText = '';

  get text(): string {
    return [this.#earlierText, this.turnText].filter(Boolean).join('\n\n');
  }

  apply(event: AgentEvent<unknown>): void {
    this.events.push(event);
    switch (event.type) {
      case 'checkpoint':
        this.checkpoint = event.checkpoint;
        this.commitText();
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
        this.usage.inputTokens += event.usage.inputTokens;
        this.usage.outputTokens += event.usage.outputTokens;
        break;
      case 'pause':
        this.pauses.push(event.pause);
        this.openPause = event.pause;
        break;
      case 'pause-lapsed':
        if (!this.pauses.some((pause) => pause.id === event.pauseId)) {
          throw new ContractError(`pause-lapsed names "${event.pauseId}", but no pause had that id.`);
        }
        if (this.openPause?.id === event.pauseId) this.openPause = undefined;
        break;
    }
  }

  commitText(): void {
    this.#committedText = this.turnText;
  }

  resetText(): void {
    this.turnText = this.#committedText;
  }

  startTurn(): void {
    this.#earlierText = this.text;
    this.turnText = '';
    this.#committedText = '';
    this.checkpoint = undefined;
  }
}
