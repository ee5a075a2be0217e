import { createHash } from 'node:crypto';
import { HandlerError, type Turn } from '@a2a-gateway/handler';
import { type Part, Role, type SendMessageRequest, type StreamResponse, type Task } from '@a2a-js/sdk';
import { A2AError } from '@a2a-js/sdk/errors';
import { type A2AConfig, quote } from './config.ts';
import { type Connection, connect } from './connect.ts';

export type Update = NonNullable<StreamResponse['payload']>;

/** A message for the remote agent. The same `name` in the same turn gives the same message id. */
export interface Outgoing extends Pick<Turn<unknown>, 'metadata' | 'extensions' | 'referenceTaskIds'> {
  name: string;
  parts: Part[];
  taskId?: string;
  contextId?: string;
}

/** The remote agent answered with an A2A error. */
export class RemoteRefusal extends HandlerError {
  readonly reason: string;

  constructor(config: A2AConfig, error: A2AError) {
    super(`The remote agent reported an error: ${quote(config, error.message)}`);
    this.reason = error.reason;
  }
}

/** Nothing came from the remote agent in the time allowed. */
export class Silence extends HandlerError {
  constructor(ms: number) {
    super(`The remote agent reported nothing for ${ms / 1000} s. If it needs longer, raise a2a_remote_timeout.`);
  }
}

type Caller = Pick<
  Turn<A2AConfig>,
  'id' | 'config' | 'conversationKey' | 'signal' | 'traceparent' | 'delegation' | 'acceptedOutputModes'
>;

/** The calls that one turn makes. Each throws a `HandlerError`, or the signal's reason. */
export class RemoteAgent {
  readonly timeoutMs: number;
  /** The remote context of this conversation. */
  readonly contextId: string;
  readonly #turn: Caller;
  #connection: Connection | undefined;

  constructor(turn: Caller) {
    this.#turn = turn;
    this.timeoutMs = turn.config.a2a_remote_timeout * 1000;
    this.contextId = uuidOf(turn.conversationKey);
  }

  /** Starts a task. An agent that cannot stream gives one update. */
  start(message: Outgoing): AsyncGenerator<Update> {
    return this.#stream(this.timeoutMs, ({ client, streams }, signal) =>
      client.sendMessageStream(this.#request(message, !streams), { signal }),
    );
  }

  send(message: Outgoing): Promise<unknown> {
    return this.#call(({ client }, signal) => client.sendMessage(this.#request(message, true), { signal }));
  }

  getTask(id: string): Promise<Task> {
    return this.#call(({ client }, signal) => client.getTask({ tenant: '', id, historyLength: 0 }, { signal }));
  }

  cancel(id: string): Promise<unknown> {
    return this.#call(({ client }, signal) => client.cancelTask({ tenant: '', id, metadata: undefined }, { signal }));
  }

  /** Gives no updates if the agent cannot stream. */
  subscribe(id: string, silenceMs: number): AsyncGenerator<Update> {
    return this.#stream(silenceMs, ({ client, streams }, signal) =>
      streams ? client.resubscribeTask({ tenant: '', id }, { signal }) : [],
    );
  }

  #request(message: Outgoing, returnImmediately: boolean): SendMessageRequest {
    const {
      name,
      parts,
      taskId = '',
      contextId = this.contextId,
      metadata,
      extensions = [],
      referenceTaskIds = [],
    } = message;
    const acceptedOutputModes = [...(this.#turn.acceptedOutputModes ?? [])];
    return {
      tenant: '',
      metadata: undefined,
      configuration: { returnImmediately, acceptedOutputModes, taskPushNotificationConfig: undefined },
      message: {
        messageId: uuidOf(`${this.#turn.id} ${name}`),
        contextId,
        taskId,
        role: Role.ROLE_USER,
        parts,
        metadata,
        extensions: [...extensions],
        referenceTaskIds: [...referenceTaskIds],
      },
    };
  }

  async #call<T>(call: (connection: Connection, signal: AbortSignal) => Promise<T>): Promise<T> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Silence(this.timeoutMs)), this.timeoutMs);
    const signal = AbortSignal.any([this.#turn.signal, deadline.signal]);
    try {
      return await call(await this.#connect(signal), signal);
    } catch (error) {
      throw this.#explain(error, signal);
    } finally {
      clearTimeout(timer);
    }
  }

  async *#stream(
    silenceMs: number,
    open: (connection: Connection, signal: AbortSignal) => AsyncIterable<StreamResponse> | [],
  ): AsyncGenerator<Update> {
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(new Silence(silenceMs)), silenceMs);
    const signal = AbortSignal.any([this.#turn.signal, deadline.signal]);
    try {
      for await (const { payload } of open(await this.#connect(signal), signal)) {
        timer.refresh();
        if (payload) yield payload;
      }
    } catch (error) {
      throw this.#explain(error, signal);
    } finally {
      clearTimeout(timer);
    }
  }

  async #connect(signal: AbortSignal): Promise<Connection> {
    this.#connection ??= await connect(this.#turn.config, signal, this.#turn);
    return this.#connection;
  }

  #explain(error: unknown, signal: AbortSignal): unknown {
    if (signal.aborted) return signal.reason;
    const known = [error, (error as Error).cause].find((fault) => HandlerError.is(fault) || fault instanceof A2AError);
    if (known) return known instanceof A2AError ? new RemoteRefusal(this.#turn.config, known) : known;
    // The SDK's other messages quote whole responses, which may echo the prompt or the token.
    const { message } = error as Error;
    if (/^SSE .* exceeded the maximum/.test(message)) {
      return new HandlerError('The remote agent sent an event of more than 4 MiB. It should send large files by URL.');
    }
    const status = /^HTTP error.*?: (\d{3})\b/.exec(message)?.[1];
    return new HandlerError(`The remote agent's response is not valid A2A${status ? ` (HTTP ${status})` : ''}.`);
  }
}

/** Some agents accept only UUIDs as ids. */
function uuidOf(name: string): string {
  const hex = createHash('sha256').update(name).digest('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5');
}
