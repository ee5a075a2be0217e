import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, HandlerError, type Turn } from '@a2a-gateway/handler';
import type { BackendEvents } from '@a2a-gateway/handler/http';
import { AnswerText } from './answer-text.ts';
import type { Approvals, Events, FollowedRun } from './approvals/approvals.ts';
import { NamedApprovals, requestIdOf } from './approvals/named-approvals.ts';
import { UnnamedApprovals } from './approvals/unnamed-approvals.ts';
import type { HermesCheckpoint } from './checkpoint.ts';
import type { HermesConfig } from './config.ts';
import { conclude, type Ending, endingOf } from './ending.ts';
import { type Fields, fieldsOf, parseFields, stringOf } from './fields.ts';
import { type HermesApi, isUnreachable } from './hermes-api.ts';
import { reportDenial } from './notices.ts';

const firstPollMs = 50;
const slowestPollMs = 1000;
const longestOutageMs = 30_000;

/** A new run, which `start` starts, or one that was followed before. */
export type Origin = { start(): Promise<string> } | { from: HermesCheckpoint };

/** Follows one run to its end: on its event stream while that lasts or can be rejoined, and by polling after that. */
export class RunFollower {
  approvals: Approvals;
  readonly #run: FollowedRun;
  readonly #turn: Turn<HermesConfig>;
  #stream: BackendEvents | undefined;
  /** The last event that was read, while the stream can be rejoined. */
  #seq: number | undefined;
  #runningTools: number;

  private constructor(api: HermesApi, turn: Turn<HermesConfig>, { runId, seq, requests }: HermesCheckpoint) {
    this.#turn = turn;
    this.#seq = seq;
    this.#runningTools = requests?.length ?? 0;
    this.#run = {
      api,
      runId,
      timeoutSeconds: turn.config.hermes_approval_timeout,
      signal: turn.signal,
      checkpoint: () => this.#checkpoint(),
      onWaitOver: () => this.#stream?.resumeTimeout(),
    };
    this.approvals = requests ? new NamedApprovals(this.#run, requests) : new UnnamedApprovals(this.#run);
  }

  /** It is one generator because each that a token passes through adds to its cost. `followed` has the run meanwhile. */
  static async *follow(
    api: HermesApi,
    turn: Turn<HermesConfig>,
    origin: Origin,
    followed: Map<string, RunFollower>,
  ): Events {
    const isNew = 'start' in origin;
    const from = isNew ? { runId: await origin.start() } : origin.from;
    if (isNew) yield { type: 'checkpoint', checkpoint: from };
    const follower = new RunFollower(api, turn, from);
    const answer = new AnswerText({ isResumed: !isNew });
    followed.set(from.runId, follower);
    let ending: Ending | undefined;
    try {
      if (!isNew) yield* follower.#inherit(from);
      // Without numbered events only a run's starter may stream: a second reader would take half of them.
      for (let streams = isNew || from.seq !== undefined; streams && !ending; ) {
        const joinedAt = follower.#seq;
        try {
          if (follower.approvals instanceof NamedApprovals) yield* follower.approvals.showNext();
          for await (const batch of await follower.#join()) {
            for (const frame of batch) {
              const event = parseFields(frame.data);
              const name = stringOf(event.event) ?? frame.event ?? '';
              if (typeof event.seq === 'number') follower.#seq = event.seq;
              if (name === 'message.delta') {
                answer.add(stringOf(event.delta) ?? '');
                continue;
              }
              const text = answer.flush();
              if (text) yield text;
              ending = name.startsWith('run.') ? endingOf(name.slice('run.'.length), event) : undefined;
              if (ending) break;
              yield* follower.#translate(name, event);
            }
            if (ending) break;
            const text = answer.flush();
            if (text) yield text;
            if (follower.#seq !== undefined) yield { type: 'checkpoint', checkpoint: follower.#checkpoint() };
            if (follower.approvals.waiting) follower.#stream?.suspendTimeout();
          }
        } catch (error) {
          if (!isUnreachable(error)) throw error;
        }
        streams = follower.#seq !== joinedAt;
      }
      ending ??= yield* follower.#poll();
    } catch (error) {
      turn.signal.throwIfAborted();
      yield* follower.approvals.close();
      // Stopping the run is left to the engine, which knows whether another replica has taken it over.
      throw error;
    } finally {
      if (followed.get(from.runId) === follower) followed.delete(from.runId);
    }
    yield* follower.approvals.close();
    yield* conclude(api, answer, ending);
  }

  #checkpoint(): HermesCheckpoint {
    const requests = this.approvals instanceof NamedApprovals ? [...this.approvals.requests] : undefined;
    return { runId: this.#run.runId, seq: this.#seq, requests };
  }

  *#inherit({ missedApproval }: HermesCheckpoint): Generator<AgentEvent> {
    const { reply } = this.#turn;
    const reason = requestIdOf(reply) === undefined ? 'missed' : 'late';
    if (missedApproval) yield* reportDenial({ reason, id: reply?.pauseId ?? reason });
    this.approvals.inherit(reply, missedApproval);
  }

  async #join(): Promise<BackendEvents | never[]> {
    this.#stream = await this.#run.api.openEvents(this.#run.runId, this.#seq, this.#turn.signal);
    if (this.approvals.waiting) this.#stream?.suspendTimeout();
    return this.#stream ?? [];
  }

  /** The first request with an id shows that this Hermes gives them one. */
  #approvalsFor(request: Fields): Approvals {
    if (stringOf(request.request_id) && !(this.approvals instanceof NamedApprovals)) {
      this.approvals = new NamedApprovals(this.#run);
    }
    return this.approvals;
  }

  async *#translate(name: string, event: Fields): Events {
    const tool = stringOf(event.tool) ?? stringOf(event.name) ?? 'tool';
    switch (name) {
      case 'tool.started':
      case 'tool.call':
        this.#runningTools++;
        yield {
          type: 'progress',
          progress: { kind: 'tool', tool, status: 'started', detail: stringOf(event.preview) },
        };
        break;
      case 'tool.completed':
      case 'tool.result':
        this.#runningTools = Math.max(0, this.#runningTools - 1);
        // The only sign that a request has expired.
        yield* this.approvals.toolCompleted(this.#runningTools);
        yield { type: 'progress', progress: { kind: 'tool', tool, status: event.error ? 'failed' : 'completed' } };
        break;
      case 'reasoning.available':
        // Its text is the start of the answer itself, which would then appear twice.
        yield { type: 'progress', progress: { kind: 'reasoning' } };
        break;
      case 'approval.request':
      case 'approval.required':
        yield* this.#approvalsFor(event).requested(event);
        break;
      case 'approval.responded':
        yield* this.approvals.responded(event);
        break;
    }
  }

  async *#poll(): AsyncGenerator<AgentEvent<HermesCheckpoint>, Ending> {
    const { signal, config } = this.#turn;
    const silenceMs = config.hermes_timeout * 1000;
    let reachedAt = Date.now();
    let changedAt = reachedAt;
    let updatedAt: unknown;
    // A later replay would bring back requests that are answered from here on.
    this.#seq = undefined;

    for (let delayMs = firstPollMs; ; delayMs = Math.min(delayMs * 2, slowestPollMs)) {
      try {
        const fields = await this.#run.api.getRun(this.#run.runId, signal);
        if (!fields) {
          throw new HandlerError('Hermes no longer knows this run, as happens when it restarts. Send the task again.');
        }
        const ending = endingOf(fields.status, fields);
        if (ending) return ending;
        reachedAt = Date.now();
        if (fields.updated_at !== updatedAt || this.approvals.waiting) changedAt = reachedAt;
        updatedAt = fields.updated_at;
        if (reachedAt - changedAt > silenceMs) {
          throw new HandlerError(
            `Hermes showed no progress for ${config.hermes_timeout} s. If it needs longer, raise hermes_timeout.`,
          );
        }
        yield* this.#approvalsFor(fieldsOf(fields.approval)).polled(fields);
      } catch (error) {
        if (!isUnreachable(error) || Date.now() - reachedAt > Math.min(silenceMs, longestOutageMs)) throw error;
      }
      await sleep(delayMs, undefined, { signal });
    }
  }
}
