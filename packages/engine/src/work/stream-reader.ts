import { setImmediate as nextTick } from 'node:timers/promises';
import { type AgentEvent, HandlerError, type Json, type Usage } from '@a2a-gateway/handler';
import type { Agent } from '../agents/agent.ts';
import { isStorableId } from '../limits.ts';
import type { ProvisionalEvent } from '../log/task-event.ts';
import { addUsage, isFinished, type TaskState } from '../log/task-state.ts';
import type { Allowance } from './answer-room.ts';
import type { Assignment } from './assignment.ts';
import { planPause } from './pause-events.ts';

type EventOf<Type> = Extract<AgentEvent<unknown>, { type: Type }>;

/** A task reads as working after this long even if its backend has said nothing. */
const assumeBegunMs = 1_000;
/** Events that are all at hand never give other tasks a turn by themselves. */
const eventsPerTick = 512;

/** Copies a handler's value as it will be stored, so that one that is not JSON fails only its own task. */
export function asStored<T>(value: T): T {
  return JSON.parse(JSON.stringify(value ?? null));
}

/** Turns one stream of a handler's events into task events. */
export class StreamReader implements Disposable {
  /** Whether the handler has yielded anything. Until then, a `busy` error means that nothing started. */
  hasBegun = false;
  readonly #assignment: Assignment;
  readonly #agent: Agent;
  readonly #onBegin: () => void;
  readonly #allowance: Allowance;
  /** Sets a later turn's text apart from the earlier ones'. */
  readonly #separator: string;
  #textLength: number;
  #otherLength = 0;
  #hasCheckpoint: boolean;
  #awaitsFirstText: boolean;
  /** Usage since the checkpoint that is already counted, and that a resumed handler reports again. */
  #credit: Usage | undefined;

  constructor(assignment: Assignment, agent: Agent, onBegin: () => void) {
    const { earlierText, run, usage } = assignment.task.state;
    this.#assignment = assignment;
    this.#agent = agent;
    this.#onBegin = onBegin;
    this.#allowance = assignment.services.answers.open(assignment.task.ref.partition);
    this.#separator = earlierText ? '\n\n' : '';
    this.#textLength = run.text.length;
    this.#awaitsFirstText = !earlierText && !run.text;
    this.#hasCheckpoint = run.checkpoint !== undefined;
    this.#credit = run.checkpoint && addUsage(usage, run.checkpoint.usage, -1);
  }

  /** Whether the run's id, which a cancel needs, may still be on its way. */
  get awaitsCheckpoint(): boolean {
    return this.#agent.handler.cancel !== undefined && !this.#hasCheckpoint && this.#textLength === 0;
  }

  /** Returns true if the handler ran to its end, and false if reading stopped before that. */
  async read(events: AsyncIterable<AgentEvent<unknown>>, signal: AbortSignal): Promise<boolean> {
    const { task } = this.#assignment;
    const timer = setTimeout(() => signal.aborted || this.#markWorking(), assumeBegunMs);
    let count = 0;
    try {
      for await (const event of events) {
        if (++count % eventsPerTick === 0) await nextTick();
        if (signal.aborted) return false;
        if (!this.hasBegun) this.#begin();
        if (event.type === 'pause') {
          if (!(await this.#pause(event))) return false;
        } else if (event.type === 'checkpoint' && event.durable) {
          if (!(await this.#storeCheckpoint(event)) || signal.aborted) return false;
        } else if (event.type === 'pause-lapsed') await this.#lapse(event);
        else this.#stage(event);
        if (isFinished(task.stored as TaskState) && !this.awaitsCheckpoint) return false;
        const room = this.#allowance.grow(this.#textLength + this.#otherLength, signal);
        if (room) await room;
      }
      this.#markWorking();
      return true;
    } finally {
      clearTimeout(timer);
    }
  }

  [Symbol.dispose](): void {
    this.#allowance[Symbol.dispose]();
  }

  #begin(): void {
    this.hasBegun = true;
    this.#markWorking();
    this.#onBegin();
  }

  #markWorking(): void {
    const { task } = this.#assignment;
    if (task.state.current.status === 'submitted') task.stage({ type: 'began', at: Date.now() });
  }

  #stage(event: Exclude<AgentEvent<unknown>, EventOf<'pause' | 'pause-lapsed'>>): void {
    const { task } = this.#assignment;
    switch (event.type) {
      case 'text':
      case 'replace-text': {
        if (typeof event.text !== 'string') throw new TypeError(`A "${event.type}" event needs a string`);
        if (event.type === 'replace-text') this.#textLength = 0;
        else if (event.text === '') return;
        const text = this.#textLength === 0 && event.text ? this.#separator + event.text : event.text;
        this.#textLength += text.length;
        this.#checkLength();
        task.stage({ type: event.type, text });
        if (this.#awaitsFirstText && text) {
          this.#awaitsFirstText = false;
          this.#assignment.services.observer.firstText(task.state);
        }
        return;
      }
      case 'checkpoint':
        task.stage(this.#toCheckpoint(event));
        // Until the first is stored, a crash loses the run. Later ones can wait for the next flush.
        if (!this.#hasCheckpoint) void task.flush();
        this.#hasCheckpoint = true;
        return;
      case 'artifact':
        task.stage(this.#measured(event));
        return;
      case 'progress':
        task.stage({ ...this.#measured(event), at: Date.now() });
        return;
      case 'usage':
        task.stage({ type: 'usage', usage: this.#beyondCredit(event.usage) });
    }
  }

  #beyondCredit(reported: Usage): Usage {
    const usage = { inputTokens: reported.inputTokens || 0, outputTokens: reported.outputTokens || 0 };
    if (!this.#credit) return usage;
    const covered = {
      inputTokens: Math.min(usage.inputTokens, this.#credit.inputTokens),
      outputTokens: Math.min(usage.outputTokens, this.#credit.outputTokens),
    };
    this.#credit = addUsage(this.#credit, covered, -1);
    return addUsage(usage, covered, -1);
  }

  #toCheckpoint({ checkpoint }: EventOf<'checkpoint'>): ProvisionalEvent {
    const credit = this.#credit?.inputTokens || this.#credit?.outputTokens ? this.#credit : undefined;
    return { type: 'checkpoint', checkpoint: asStored(checkpoint as Json), credit, child: this.#newChild(checkpoint) };
  }

  #newChild(checkpoint: unknown): string | undefined {
    const { task, services } = this.#assignment;
    const child = this.#agent.handler.childOf?.(checkpoint);
    if (child === undefined || !isStorableId(child, services.limits)) return undefined;
    return task.state.children?.some(({ taskId }) => taskId === child) ? undefined : child;
  }

  /** Returns whether the handler may take the step that the checkpoint announces. */
  async #storeCheckpoint(event: EventOf<'checkpoint'>): Promise<boolean> {
    const { task, services } = this.#assignment;
    const checkpoint = this.#toCheckpoint(event);
    await this.#assignment.commit(() => [checkpoint]);
    this.#hasCheckpoint = true;
    return task.stored?.owner === services.replicaId && !isFinished(task.stored);
  }

  #measured<T>(value: T): T {
    const json = JSON.stringify(value);
    this.#otherLength += json.length;
    this.#checkLength();
    return JSON.parse(json);
  }

  #checkLength(): void {
    const limit = this.#assignment.services.limits.answerLength;
    if (this.#textLength + this.#otherLength > limit) {
      throw new HandlerError(`The answer passed the limit of ${limit} characters. Ask for less, or raise the limit.`);
    }
  }

  /** Returns whether to read on. */
  async #pause(event: EventOf<'pause'>): Promise<boolean> {
    const { policy, handler } = this.#agent;
    if (typeof event.pause.id !== 'string') throw new TypeError('A pause needs an id');
    const keepOpen = event.keepOpen === true && handler.answer !== undefined;
    const { task, services } = this.#assignment;
    await this.#assignment.commitIfOpen(planPause(services, task.state, policy, this.#measured(event.pause), keepOpen));
    return keepOpen;
  }

  #lapse({ pauseId }: EventOf<'pause-lapsed'>): Promise<void> {
    return this.#assignment.commitIfOpen((state) => {
      const awaited = (state.held?.question ?? state.current.pause)?.handlerId ?? state.dueReply?.reply.pauseId;
      return awaited === pauseId ? [{ type: 'lapsed', deny: false, at: Date.now() }] : [];
    });
  }
}
