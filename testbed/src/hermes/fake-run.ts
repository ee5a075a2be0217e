import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * One thing that a fake run does. As in Hermes, the final output is the text since the last tool or approval,
 * and the first token after one is streamed with a blank line in front.
 */
export type Step =
  /** One token. */
  | string
  | { tokens: readonly string[]; everyMs?: number }
  /** Milliseconds, or a gate to wait for. A stop ends the wait. */
  | { wait: number | Promise<unknown> }
  | { tool: string; preview?: string; error?: boolean }
  /** Waits for approval of a command, or of several at once, and goes on whatever the outcome. */
  | { approval: string | readonly string[]; spelling?: 'approval.required' }
  | { fail: string }
  /** Ends early with this `turn_exit_reason`, its output and its usage, as only later releases do. */
  | { exit: string; status: 'failed' | 'cancelled' }
  /** Says a subagent's result, unless a later release was given no history and so does not wait for it. */
  | { delegate: string }
  /** Reports this final output instead, as a plugin can. */
  | { output: string | null }
  /** The tokens to report at the end, in place of 11 and 7. */
  | { uses: readonly [input: number, output: number] }
  /** Breaks the event stream. A run carries on; a chat is interrupted. */
  | { cut: true }
  /** Sends this event as it is. */
  | { event: string; [field: string]: unknown };

export interface FakeApproval {
  command: string;
  /** `pending`, `expired`, `stopped`, or the choice that answered it: `once` means that the command ran. */
  outcome: string;
}

/** What the fake recorded about one run or chat completion. */
export interface FakeRun {
  id: string;
  mode: 'run' | 'chat';
  /** The text of the last user message. */
  prompt: string;
  body: Record<string, unknown>;
  headers: IncomingHttpHeaders;
  status: 'running' | 'waiting_for_approval' | 'stopping' | 'completed' | 'failed' | 'cancelled';
  /** How many stop requests named it. */
  stops: number;
  /** How many times its status was read. */
  polls: number;
  approvals: FakeApproval[];
  /** What it reported as it completed. */
  usage?: Usage;
}

export interface RunEvent {
  event: string;
  [field: string]: unknown;
}

export interface RunListener {
  event(event: RunEvent): void;
  cut(): void;
}

type Usage = Record<'input_tokens' | 'output_tokens' | 'total_tokens', number>;

function usageOf(input: number, output: number): Usage {
  return { input_tokens: input, output_tokens: output, total_tokens: input + output };
}

// Hermes' clock has microseconds, so no two of its events share a time.
const now = (): number => (performance.timeOrigin + performance.now()) / 1000;

/** Plays a script the way Hermes 0.19 plays a run, or a later release if `isNewer`. */
export class RunPlayer {
  readonly record: FakeRun;
  finished = false;
  readonly #listener: RunListener;
  readonly #approvalTimeoutMs: number;
  readonly #isNewer: boolean;
  #latestRequest: RunEvent | undefined;
  readonly #stopped = Promise.withResolvers<void>();
  readonly #stopSignal = new AbortController();
  readonly #pending: { id: string; approval: FakeApproval; settle(outcome: string): void }[] = [];
  readonly #status: Record<string, unknown> = { created_at: now(), updated_at: now() };
  #text = '';
  #afterTool = false;

  constructor(
    request: Pick<FakeRun, 'mode' | 'prompt' | 'body' | 'headers'>,
    listener: RunListener,
    { approvalTimeoutMs, isNewer }: { approvalTimeoutMs: number; isNewer: boolean },
  ) {
    const id = `run_${randomUUID().replaceAll('-', '')}`;
    this.record = { ...request, id, status: 'running', stops: 0, polls: 0, approvals: [] };
    this.#listener = listener;
    this.#approvalTimeoutMs = approvalTimeoutMs;
    this.#isNewer = isNewer;
  }

  /** The body of `GET /v1/runs/{id}`. */
  status(): object {
    this.record.polls++;
    const { id, status, body } = this.record;
    const names = { session_id: body.session_id ?? id, model: body.model ?? 'hermes-agent' };
    const approval = this.#isNewer && status === 'waiting_for_approval' ? this.#latestRequest : undefined;
    return { object: 'hermes.run', run_id: id, status, ...names, ...this.#status, approval };
  }

  async play(steps: Iterable<Step>): Promise<void> {
    let output: string | null | undefined;
    let usage = usageOf(11, 7);
    for (const step of steps) {
      if (this.#stopSignal.signal.aborted) break;
      if (typeof step === 'string') this.#say(step);
      else if ('event' in step) this.#emit(step);
      else if ('tokens' in step) await this.#sayAll(step.tokens, step.everyMs);
      else if ('wait' in step) await this.#wait(step.wait);
      else if ('tool' in step) await this.#useTool(step.tool, step.preview ?? '', async () => step.error ?? false);
      else if ('approval' in step) await this.#guard([step.approval].flat(), step.spelling);
      else if ('cut' in step) this.#listener.cut();
      else if ('output' in step) output = step.output;
      else if ('uses' in step) usage = usageOf(...step.uses);
      else if ('delegate' in step) this.#delegate(step.delegate);
      else if ('exit' in step)
        return this.#finish(step.status, { turn_exit_reason: step.exit, output: this.#text, usage });
      else return this.#finish('failed', { error: step.fail });
    }
    if (this.#stopSignal.signal.aborted) return this.#finish('cancelled', {});
    if (this.#text) this.#announce({ event: 'reasoning.available', text: this.#text.slice(0, 500) });
    this.record.usage = usage;
    this.#finish('completed', { output: output === undefined ? this.#text : output, usage });
  }

  stop(): void {
    if (this.finished) return;
    this.record.status = 'stopping';
    Object.assign(this.#status, { updated_at: now(), last_event: 'run.stopping' });
    this.#stopSignal.abort();
    this.#stopped.resolve();
    for (const { settle } of [...this.#pending]) settle('stopped');
  }

  /** Answers the named request, or else the oldest, whichever that is by now. Returns how many were answered. */
  answer(choice: string, all: boolean, requestId: unknown): number {
    const named = this.#isNewer && requestId !== undefined ? { request_id: requestId } : undefined;
    const answered = named
      ? this.#pending.filter(({ id }) => id === requestId)
      : this.#pending.slice(0, all ? undefined : 1);
    if (answered.length === 0) return 0;
    for (const { settle } of answered) settle(choice);
    this.record.status = 'running';
    this.#announce({ event: 'approval.responded', choice, resolved: answered.length, ...named });
    return answered.length;
  }

  #emit(event: RunEvent): void {
    this.#listener.event({ run_id: this.record.id, timestamp: now(), ...event });
  }

  /** Unlike a token, these events show in the status. */
  #announce(event: RunEvent): void {
    this.#emit(event);
    Object.assign(this.#status, { updated_at: now(), last_event: event.event });
  }

  #say(token: string): void {
    this.#text += token;
    this.#emit({ event: 'message.delta', delta: this.#afterTool ? `\n\n${token}` : token });
    this.#afterTool = false;
  }

  #delegate(result: string): void {
    const hasHistory = (this.record.body.conversation_history as unknown[] | undefined)?.length;
    if (hasHistory || !this.#isNewer) this.#say(result);
  }

  async #sayAll(tokens: readonly string[], everyMs: number | undefined): Promise<void> {
    for (const token of tokens) {
      if (everyMs) await sleep(everyMs);
      if (this.#stopSignal.signal.aborted) return;
      this.#say(token);
    }
  }

  async #wait(until: number | Promise<unknown>): Promise<void> {
    if (typeof until === 'number') await sleep(until, undefined, { signal: this.#stopSignal.signal }).catch(() => {});
    else await Promise.race([until, this.#stopped.promise]);
  }

  async #useTool(tool: string, preview: string, fails: () => Promise<boolean>): Promise<void> {
    const started = now();
    this.#announce({ event: 'tool.started', tool, preview });
    const error = await fails();
    this.#announce({ event: 'tool.completed', tool, duration: now() - started, error });
    this.#text = '';
    this.#afterTool = true;
  }

  #guard(commands: string[], event = 'approval.request'): Promise<void> {
    return this.#useTool('terminal', commands.join('; '), async () => {
      // A chat has nobody to ask, so the command does not run.
      if (this.record.mode === 'chat') return true;
      const outcomes = await Promise.all(commands.map((command) => this.#ask(command, event)));
      return outcomes.some((outcome) => !['once', 'session', 'always'].includes(outcome));
    });
  }

  #ask(command: string, event: string): Promise<string> {
    const { promise, resolve } = Promise.withResolvers<string>();
    const approval = { command, outcome: 'pending' };
    // Expiry sends no event, and leaves the status at `waiting_for_approval`.
    const timer = setTimeout(() => entry.settle('expired'), this.#approvalTimeoutMs);
    const entry = {
      id: randomUUID(),
      approval,
      settle: (outcome: string): void => {
        clearTimeout(timer);
        this.#pending.splice(this.#pending.indexOf(entry), 1);
        approval.outcome = outcome;
        resolve(outcome);
      },
    };
    this.#pending.push(entry);
    this.record.approvals.push(approval);
    this.record.status = 'waiting_for_approval';
    const description = 'dangerous command';
    this.#latestRequest = {
      event,
      ...(this.#isNewer && { request_id: entry.id, timestamp: now() }),
      command,
      description,
      pattern_key: description,
      pattern_keys: [description],
      allow_permanent: true,
      choices: ['once', 'session', 'always', 'deny'],
    };
    this.#announce(this.#latestRequest);
    return promise;
  }

  #finish(status: 'completed' | 'failed' | 'cancelled', fields: object): void {
    this.finished = true;
    this.record.status = status;
    Object.assign(this.#status, fields);
    this.#announce({ event: `run.${status}`, ...fields });
  }
}
