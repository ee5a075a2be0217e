import { EventEmitter, once } from 'node:events';
import type { Principal, Role } from '@a2a-gateway/gateway-core';
import type { AgentEvent, AgentHandler, Reply, Turn } from '@a2a-gateway/handler';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import {
  type Access,
  createEngine,
  DaemonError,
  type EngineOptions,
  type PushSender,
  type SendRequest,
  type Subscription,
  type TaskUpdate,
} from '../../src/index.ts';
import type { Store } from '../../src/store/index.ts';

type Step = AgentEvent<RunCheckpoint> | Error | 'end';
interface RunCheckpoint {
  run: string;
  from: number;
}

/** A remote run that the test drives by hand. It outlives its readers, as a real backend's does. */
export class Run {
  readonly steps: Step[] = [];
  readonly replies: Reply[] = [];
  readonly repliers: (string | undefined)[] = [];
  readonly #grew = new EventEmitter();
  readonly turn: Turn<unknown>;
  readonly id = crypto.randomUUID();
  cancels = 0;

  constructor(turn: Turn<unknown>) {
    this.turn = turn;
  }

  push(...steps: (Step | string)[]) {
    this.steps.push(
      ...steps.map(
        (step) => (typeof step === 'string' && step !== 'end' ? { type: 'text', text: step } : step) as Step,
      ),
    );
    this.#grew.emit('step');
    return this;
  }

  checkpoint() {
    return this.push({ type: 'checkpoint', checkpoint: { run: this.id, from: this.steps.length + 1 } });
  }

  askApproval(id: string, action: string, options: { keepOpen?: boolean; expiresAt?: number } = {}) {
    const { keepOpen = true, expiresAt } = options;
    return this.push({
      type: 'pause',
      keepOpen,
      pause: { kind: 'approval', id, description: 'Risky', action, expiresAt },
    });
  }

  async *follow(from: number, signal: AbortSignal, isRejoining: boolean) {
    for (let index = from; ; index++) {
      while (index >= this.steps.length) await once(this.#grew, 'step', { signal });
      const step = this.steps[index]!;
      if (step === 'end') return;
      if (step instanceof Error) throw step;
      const isAnswered = step.type === 'pause' && this.replies.some(({ pauseId }) => pauseId === step.pause.id);
      if (!(isRejoining && isAnswered)) yield step;
    }
  }
}

export function createBackend(overrides: Partial<AgentHandler> = {}) {
  const runs: Run[] = [];
  const find = (id: string) => runs.find((run) => run.id === id)!;
  const backend = {
    runs,
    /** Runs at the start of each run; it may throw. */
    onStart: (run: Run): unknown => run.checkpoint(),
    handler: {
      name: 'manual',
      config: { schema: z.object({}) },
      accepts: ['text/plain', 'application/json', 'image/*'],
      async *askModel(turn) {
        const run = new Run(turn);
        backend.onStart(run);
        runs.push(run);
        yield* run.follow(0, turn.signal, false);
      },
      resume: (turn, { run, from }: RunCheckpoint) => find(run).follow(from, turn.signal, true),
      async answer(_turn, { run }: RunCheckpoint, { by, ...reply }) {
        find(run).replies.push(reply);
        find(run).repliers.push(by);
      },
      async cancel(_turn, { run }: RunCheckpoint) {
        find(run).cancels++;
      },
      ...overrides,
    } as AgentHandler,
  };
  return backend;
}

export type Backend = ReturnType<typeof createBackend>;

type Sent = SendRequest & { message?: { id?: string; parts: SendRequest['parts'] } };

/** An engine that is drained when the test ends. The task API's calls take the access first, to keep tests short. */
export function startEngine(
  store: Store,
  backend: Pick<Backend, 'handler'>,
  { sendPush = async () => {}, ...options }: Partial<EngineOptions> & { sendPush?: PushSender } = {},
) {
  const timing = { flushMs: 10, pollMs: 25, retryMs: 10, shutdownGraceMs: 0, ...options.timing };
  const webhooks = { send: sendPush, checkUrl() {} };
  const engine = createEngine({ store, handlers: [backend.handler], webhooks, ...options, timing });
  onTestFinished(() => engine.drain());
  const call =
    (name) =>
    (access: Access, ...args) =>
      engine.tasks(access)[name](...args);
  return {
    ...engine,
    ...Object.fromEntries(['get', 'list', 'cancel', 'remove', 'subscribe', 'pushConfigs'].map((n) => [n, call(n)])),
    watchPartition: call('watchAll'),
    send: (access: Access, { message, ...request }: Sent) =>
      engine.tasks(access).stream({ messageId: message?.id, parts: message?.parts, ...request }),
  };
}

/** One replica's way to the store. To the others, cutting it is that replica's death. */
export function severable(real: Store) {
  let isCut = false;
  const guard =
    (method) =>
    async (...args) => {
      if (isCut) throw new DaemonError('unavailable', 'Cut off.');
      return method(...args);
    };
  const log = Object.fromEntries(Object.entries(real.log).map(([name, method]) => [name, guard(method)]));
  const store = { ...real, log, ping: guard(real.ping), watch: undefined } as Store;
  return {
    store,
    cut() {
      isCut = true;
    },
    restore() {
      isCut = false;
    },
  };
}

/** A fresh partition, so that tests can share a database. */
export function newTenant() {
  const partition = `test#${crypto.randomUUID()}`;
  return (subject = 'alice', role: Role = 'caller', more: Partial<Principal> = {}): Access => ({
    partition,
    principal: { subject, role, partitions: [partition], ...more },
  });
}

export function say(text: string, more: Partial<SendRequest> & { id?: string } = {}): Sent {
  const { id, ...rest } = more;
  return { message: { id, parts: [{ type: 'text', text }] }, ...rest };
}

/** What a subscriber would have on screen. */
export function watch(subscription: Subscription) {
  const seen = {
    answer: subscription.snapshot.answer,
    statuses: [subscription.snapshot.status],
    updates: [] as TaskUpdate[],
    ended: false,
  };
  subscription.listen(
    (update) => {
      seen.updates.push(update);
      if (update.type === 'text') seen.answer += update.text;
      if (update.type === 'replace') seen.answer = update.answer;
      if (update.type === 'status') seen.statuses.push(update.task.status);
    },
    () => {
      seen.ended = true;
    },
  );
  return seen;
}
