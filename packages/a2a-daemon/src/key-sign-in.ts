import { type ApiKeys, DaemonError, keyMayApprove } from '@a2a-gateway/engine';
import {
  type Authenticator,
  bearerToken,
  type EntryPoint,
  type EventStream,
  HttpError,
  type Principal,
  principalFromClaims,
} from '@a2a-gateway/gateway-core';

interface KeyRef {
  partition: string;
  id: string;
}

type Closable = Pick<EventStream, 'end' | 'onClose'>;

const streamCheckMs = 500;

function explainRefusal(error: unknown): never {
  if (DaemonError.is(error, 'forbidden'))
    throw new HttpError(401, error.message, { headers: { 'WWW-Authenticate': 'Bearer' } });
  throw DaemonError.is(error, 'unavailable') ? new HttpError(503, error.message, { cause: error }) : error;
}

/** Lets requests in by API key, and ends a key's streams when it is revoked. */
export class KeySignIn {
  readonly #keys: ApiKeys;
  /** The open streams of each key that has any, by subject. */
  readonly #watched = new Map<string, { streams: Set<Closable>; timer: NodeJS.Timeout }>();

  constructor(keys: ApiKeys) {
    this.#keys = keys;
  }

  readonly authenticate: Authenticator = async (request) => {
    const key = bearerToken(request) ?? request.headers['x-api-key']?.toString();
    const verified = key && (await this.#keys.verify(key).catch(explainRefusal));
    if (!verified) return undefined;
    const { partition, record, subject } = verified;
    const principal = principalFromClaims({
      sub: subject,
      // Whatever the row says, a key never reaches beyond its partition.
      role: record.role === 'admin' ? 'operator' : record.role,
      partitions: [partition],
      agents: record.agents ?? undefined,
      exp: record.expiresAt ? record.expiresAt.getTime() / 1000 : undefined,
      key_id: record.id,
      mayApprove: keyMayApprove(record) ? undefined : false,
    });
    return { ...principal, issuedBy: record.createdBy };
  };

  /** A feed never ends by itself, so without this a revoked key could go on reading. */
  guardStreams(entryPoints: Readonly<Record<string, EntryPoint>>): Record<string, EntryPoint> {
    const guard =
      (serve: EntryPoint): EntryPoint =>
      (request, response, context) => {
        const { principal } = context;
        const ref = principal && keyOf(principal);
        if (!ref) return serve(request, response, context);
        return serve(request, response, {
          ...context,
          openStream: (options) => this.#watch(principal.subject, ref, context.openStream(options)),
        });
      };
    return Object.fromEntries(Object.entries(entryPoints).map(([name, serve]) => [name, guard(serve)]));
  }

  /** The same guard, for a stream on another transport. */
  guardStream<Stream extends Closable>(principal: Principal, stream: Stream): Stream {
    const ref = keyOf(principal);
    return ref ? this.#watch(principal.subject, ref, stream) : stream;
  }

  #watch<Stream extends Closable>(subject: string, ref: KeyRef, stream: Stream): Stream {
    const watched = this.#watched.get(subject) ?? {
      streams: new Set<Closable>(),
      timer: setInterval(() => this.#check(subject, ref), streamCheckMs).unref(),
    };
    this.#watched.set(subject, watched);
    watched.streams.add(stream);
    stream.onClose(() => {
      watched.streams.delete(stream);
      if (watched.streams.size > 0) return;
      clearInterval(watched.timer);
      this.#watched.delete(subject);
    });
    return stream;
  }

  #check(subject: string, { partition, id }: KeyRef): void {
    this.#keys.isActive(partition, id).then(
      (isActive) => {
        if (isActive) return;
        for (const stream of this.#watched.get(subject)?.streams ?? []) stream.end();
      },
      // Streams outlive a database outage, during which nothing can be revoked.
      () => {},
    );
  }
}

function keyOf({ issuedBy, claims, partitions: [partition] }: Principal): KeyRef | undefined {
  const id = claims?.key_id;
  return issuedBy !== undefined && typeof id === 'string' && partition ? { partition, id } : undefined;
}
