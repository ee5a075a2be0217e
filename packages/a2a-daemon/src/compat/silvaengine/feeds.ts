import type { Access, Engine } from '@a2a-gateway/engine';
import { replayOf, type TaskUpdate } from '@a2a-gateway/engine';
import type { EventStream, RequestContext } from '@a2a-gateway/gateway-core';
import { type Frame, FrameWriter } from './frames.ts';

interface Listener {
  stream: EventStream;
  send(frame: Frame): void;
  show(taskId: string, update: TaskUpdate): void;
}

/** One subject can hold several credentials, and a narrower one must not see what a wider one sends. */
function audienceOf({ partition, principal }: Access): string {
  return JSON.stringify([partition, principal.subject, principal.role, principal.agents?.toSorted()]);
}

function now(): string {
  return new Date().toISOString();
}

/** The listeners of `GET /{ep}/a2a_sse` on this replica. */
export class Feeds {
  readonly #engine: Engine;
  readonly #audiences = new Map<string, Set<Listener>>();
  #lastClientId = 0;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Streams every task that the principal may see, and the principal's own activity. */
  followPartition(access: Access, context: RequestContext): void {
    const listener = this.#connect(access, context);
    const stopWatching = this.#engine.tasks(access).watchAll(listener.show);
    const key = audienceOf(access);
    const audience = this.#audiences.get(key) ?? new Set();
    this.#audiences.set(key, audience.add(listener));
    listener.stream.onClose(() => {
      stopWatching();
      audience.delete(listener);
      if (audience.size === 0) this.#audiences.delete(key);
    });
  }

  /** Streams one task from its first token, and ends with it. */
  async followTask(access: Access, taskId: string, context: RequestContext): Promise<void> {
    const subscription = await this.#engine.tasks(access).subscribe(taskId);
    try {
      await context.reserveReply?.(subscription.snapshot.answer);
      const { stream, show } = this.#connect(access, context);
      for (const update of replayOf(subscription.snapshot)) show(taskId, update);
      subscription.listen(
        (update) => show(taskId, update),
        () => stream.end(),
      );
      stream.onClose(() => subscription.close());
    } catch (error) {
      subscription.close();
      throw error;
    }
  }

  /** Shows a frame to the principal's own listeners, and to nobody else. */
  announce(access: Access, frame: Frame): void {
    for (const listener of this.#audiences.get(audienceOf(access)) ?? []) listener.send(frame);
  }

  #connect({ partition, principal }: Access, context: RequestContext): Listener {
    const clientId = ++this.#lastClientId;
    const stream = context.openStream({
      endsAt: principal.expiresAt,
      keepAlive: () => ({
        event: 'heartbeat',
        data: JSON.stringify({ client_id: clientId, type: 'heartbeat', timestamp: now() }),
      }),
    });
    stream.send(JSON.stringify({ client_id: clientId, timestamp: now() }), { event: 'connected' });

    const writer = new FrameWriter();
    let lastId = 0;
    const send = (frame: Frame): void =>
      stream.send(JSON.stringify({ ...frame, timestamp: now(), id: ++lastId, partition_key: partition }));
    return { stream, send, show: (taskId, update) => writer.framesOf(taskId, update).forEach(send) };
  }
}
