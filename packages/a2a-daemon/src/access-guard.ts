import type { Access, Engine } from '@a2a-gateway/engine';
import { type EntryPoint, type EventStream, HttpError, type Principal } from '@a2a-gateway/gateway-core';
import { isTenantEntryPoint } from './operator/tenant-endpoints.ts';

type Closable = Pick<EventStream, 'end' | 'onClose'>;

const streamCheckMs = 500;

function keyOf({
  issuedBy,
  claims,
  partitions: [partition],
}: Principal): { partition: string; id: string; version: number } | undefined {
  const id = claims?.key_id;
  const version = Number(claims?.key_version ?? 0);
  return issuedBy !== undefined && typeof id === 'string' && partition ? { partition, id, version } : undefined;
}

/** Refuses a tenant that is out of service, and ends streams whose tenant or key has since been shut out. */
export class AccessGuard {
  readonly #engine: Engine;
  /** The open streams of each principal that has any. */
  readonly #watched = new Map<string, { streams: Set<Closable>; timer: NodeJS.Timeout }>();

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  entryPoints(entryPoints: Readonly<Record<string, EntryPoint>>): Record<string, EntryPoint> {
    const guard =
      (serve: EntryPoint): EntryPoint =>
      async (request, response, context) => {
        const { principal, partition } = context;
        // The engine refuses by itself too. This also covers what is answered without it, such as a feed's opening.
        const refusal = partition && (await this.#engine.tenants.refusal({ principal, partition }));
        if (refusal) throw principal ? new HttpError(403, refusal) : new HttpError(404, 'Not Found');
        if (!principal) return serve(request, response, context);
        const { openStream } = context;
        const guarded: typeof openStream = (options) => this.stream({ principal, partition }, openStream(options));
        return serve(request, response, Object.assign(context, { openStream: guarded }));
      };
    return Object.fromEntries(
      Object.entries(entryPoints).map(([name, serve]) => [name, isTenantEntryPoint(name) ? serve : guard(serve)]),
    );
  }

  /** A feed never ends by itself, so without this a revoked key could go on reading. */
  stream<Stream extends Closable>(access: Pick<Access, 'principal'> & Partial<Access>, stream: Stream): Stream {
    const { principal, partition } = access;
    const name = JSON.stringify([partition, principal.subject, principal.role, keyOf(principal)]);
    const watched = this.#watched.get(name) ?? {
      streams: new Set<Closable>(),
      timer: setInterval(() => this.#check(name, principal, partition), streamCheckMs).unref(),
    };
    this.#watched.set(name, watched);
    watched.streams.add(stream);
    stream.onClose(() => {
      watched.streams.delete(stream);
      if (watched.streams.size > 0) return;
      clearInterval(watched.timer);
      this.#watched.delete(name);
    });
    return stream;
  }

  async #check(name: string, principal: Principal, partition: string | undefined): Promise<void> {
    const { keys, tenants } = this.#engine;
    const key = keyOf(principal);
    const [refusal, isActive] = await Promise.all([
      partition && tenants.refusal({ principal, partition }),
      // Streams outlive a database outage, during which nothing can be revoked.
      !key || keys.isActive(key.partition, key.id, key.version).catch(() => true),
    ]);
    if (refusal || !isActive) for (const stream of this.#watched.get(name)?.streams ?? []) stream.end();
  }
}
