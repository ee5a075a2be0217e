import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, HandlerError, type Turn } from '@a2a-gateway/handler';
import { AnswerText } from './answer-text.ts';
import { Approvals } from './approvals.ts';
import type { HermesConfig } from './config.ts';
import { type Fields, fieldsOf, parseFields, stringOf, usageOf } from './fields.ts';
import type { HermesApi } from './hermes-api.ts';
import { toRunRequest } from './to-request.ts';

/** What the gateway stores to find a run again. */
export interface HermesCheckpoint {
  runId: string;
  /** An approval came too late to be passed on, which `resume` has to say. */
  missedApproval?: true;
}

const firstPollMs = 50;
const slowestPollMs = 1000;
const longestOutageMs = 30_000;
const endings = ['completed', 'failed', 'cancelled', 'interrupted'];

/** How a run ended, and the event or status that said so. */
interface Ending {
  status: string;
  fields: Fields;
}

/** Follows one run to its end: on its event stream while that lasts, and by polling after that. */
export class RunFollower {
  readonly approvals: Approvals;
  readonly #api: HermesApi;
  readonly #runId: string;
  readonly #turn: Turn<HermesConfig>;
  readonly #text = new AnswerText();

  constructor(api: HermesApi, runId: string, turn: Turn<HermesConfig>) {
    this.#api = api;
    this.#runId = runId;
    this.#turn = turn;
    this.approvals = new Approvals(api, runId, turn.config.hermes_approval_timeout);
  }

  /**
   * Starts a run and streams it, as only its starter may: a second reader would take half of the events. It is one
   * generator because each that a token passes through adds to its cost. `streamed` has the run meanwhile.
   */
  static async *start(
    api: HermesApi,
    turn: Turn<HermesConfig>,
    streamed: Map<string, RunFollower>,
  ): AsyncGenerator<AgentEvent<HermesCheckpoint>> {
    turn.signal.throwIfAborted();
    const runId = await api.createRun(toRunRequest(turn), turn.conversationKey);
    yield { type: 'checkpoint', checkpoint: { runId } };
    const follower = new RunFollower(api, runId, turn);
    const [answer, approvals] = [follower.#text, follower.approvals];
    streamed.set(runId, follower);
    try {
      let ending: Ending | undefined;
      try {
        const stream = await api.openEvents(runId, turn.signal);
        if (stream) approvals.onWaitOver = stream.resumeTimeout;
        for await (const batch of stream ?? []) {
          for (const frame of batch) {
            const event = parseFields(frame.data);
            const name = stringOf(event.event) ?? frame.event ?? '';
            if (name === 'message.delta') {
              answer.add(stringOf(event.delta) ?? '');
              continue;
            }
            const text = answer.flush();
            if (text) yield text;
            ending = endingOf(name, event);
            if (ending) break;
            yield* follower.#translate(name, event);
          }
          if (ending) break;
          const text = answer.flush();
          if (text) yield text;
          if (approvals.waiting) stream?.suspendTimeout();
        }
      } catch (error) {
        if (!isUnreachable(error)) yield* follower.#giveUp(error);
      }
      yield* follower.finish(ending);
    } finally {
      streamed.delete(runId);
    }
  }

  /** Polls until the run ends, unless its ending is known, and gives its last events. */
  async *finish(known?: Ending): AsyncGenerator<AgentEvent> {
    let ending: Ending;
    try {
      ending = known ?? (yield* this.#poll());
    } catch (error) {
      return yield* this.#giveUp(error);
    }
    yield* this.approvals.close();
    yield* this.#conclude(ending);
  }

  async *#giveUp(error: unknown): AsyncGenerator<AgentEvent, never> {
    this.#turn.signal.throwIfAborted();
    yield* this.approvals.close();
    // Stopping the run is left to the engine, which knows whether another replica has taken it over.
    throw error;
  }

  async *#translate(name: string, event: Fields): AsyncGenerator<AgentEvent> {
    const tool = stringOf(event.tool) ?? stringOf(event.name) ?? 'tool';
    switch (name) {
      case 'tool.started':
      case 'tool.call':
        yield {
          type: 'progress',
          progress: { kind: 'tool', tool, status: 'started', detail: stringOf(event.preview) },
        };
        break;
      case 'tool.completed':
      case 'tool.result':
        // The only sign that a request has expired.
        yield* this.approvals.close();
        yield { type: 'progress', progress: { kind: 'tool', tool, status: event.error ? 'failed' : 'completed' } };
        break;
      case 'reasoning.available':
        // Its text is the start of the answer itself, which would then appear twice.
        yield { type: 'progress', progress: { kind: 'reasoning' } };
        break;
      case 'approval.request':
      case 'approval.required':
        yield* this.approvals.requested(event, this.#turn.signal);
        break;
      case 'approval.responded':
        yield* this.approvals.responded();
        break;
    }
  }

  async *#poll(): AsyncGenerator<AgentEvent, Ending> {
    const { signal, config } = this.#turn;
    const silenceMs = config.hermes_timeout * 1000;
    let reachedAt = Date.now();
    let changedAt = reachedAt;
    let updatedAt: unknown;

    for (let delayMs = firstPollMs; ; delayMs = Math.min(delayMs * 2, slowestPollMs)) {
      try {
        const fields = await this.#api.getRun(this.#runId, signal);
        if (!fields) {
          throw new HandlerError('Hermes no longer knows this run, as happens when it restarts. Send the task again.');
        }
        const status = stringOf(fields.status) ?? '';
        if (endings.includes(status)) return { status, fields };
        reachedAt = Date.now();
        if (fields.updated_at !== updatedAt || this.approvals.waiting) changedAt = reachedAt;
        updatedAt = fields.updated_at;
        if (reachedAt - changedAt > silenceMs) {
          throw new HandlerError(
            `Hermes showed no progress for ${config.hermes_timeout} s. If it needs longer, raise hermes_timeout.`,
          );
        }
        yield* this.approvals.polled(fields);
      } catch (error) {
        if (!isUnreachable(error) || Date.now() - reachedAt > Math.min(silenceMs, longestOutageMs)) throw error;
      }
      await sleep(delayMs, undefined, { signal });
    }
  }

  *#conclude({ status, fields }: Ending): Generator<AgentEvent> {
    if (status === 'cancelled') throw new HandlerError('The run was stopped in Hermes.', { code: 'canceled' });
    if (status !== 'completed') throw this.#api.failure(fields.error);
    const text = this.#text.settle(stringOf(fields.output));
    if (text) yield text;
    const { input_tokens, output_tokens } = fieldsOf(fields.usage);
    const usage = usageOf(input_tokens, output_tokens);
    if (usage) yield { type: 'usage', usage };
  }
}

function endingOf(name: string, fields: Fields): Ending | undefined {
  const status = endings.find((ending) => name === `run.${ending}`);
  return status === undefined ? undefined : { status, fields };
}

function isUnreachable(error: unknown): boolean {
  return HandlerError.is(error) && error.code === 'unreachable';
}
