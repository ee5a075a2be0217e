import type { Reply } from '@a2a-gateway/handler';
import type { ApprovalRequest } from '../checkpoint.ts';
import { type Fields, fieldsOf, stringOf } from '../fields.ts';
import type { HermesApi } from '../hermes-api.ts';
import { reportDenial } from '../notices.ts';
import { Approvals, type Events, type FollowedRun } from './approvals.ts';

/** Lets any process tell from a reply that its request has an id. */
const pausePrefix = 'request:';

export function requestIdOf(reply: Reply | undefined): string | undefined {
  return reply?.pauseId.startsWith(pausePrefix) ? reply.pauseId.slice(pausePrefix.length) : undefined;
}

/** Delivers a reply to its own request. False if it was an approval, and that request no longer waited. */
export async function deliverNamed(api: HermesApi, runId: string, requestId: string, reply: Reply): Promise<boolean> {
  const approved = reply.kind === 'approval' && reply.approved;
  return (await api.decide(runId, requestId, approved)) || !approved;
}

/** Requests that have a `request_id`. An answer reaches only its own request, so they can wait their turn. */
export class NamedApprovals extends Approvals {
  /** Oldest first. The open pause is the first. */
  requests: readonly ApprovalRequest[];
  /** A status goes on showing a request that has expired. */
  readonly #seen: Set<string>;
  #owed: { id: string; reply: Reply } | undefined;

  constructor(run: FollowedRun, requests: readonly ApprovalRequest[] = []) {
    super(run);
    this.requests = requests;
    this.#seen = new Set(requests.map(({ id }) => id));
  }

  /** Takes over from an earlier owner, which may have stopped before it delivered the reply. Twice does no harm. */
  inherit(reply: Reply | undefined): void {
    const id = requestIdOf(reply);
    if (!reply || id === undefined) return;
    if (this.#seen.has(id)) this.#owed = { id, reply };
    this.#seen.add(id);
    this.#remove(id);
  }

  async *requested({ request_id, command, description, timestamp }: Fields): Events {
    const id = stringOf(request_id);
    if (id && !this.#seen.has(id)) {
      this.#seen.add(id);
      const askedAt = typeof timestamp === 'number' ? timestamp : undefined;
      const request = { id, command: stringOf(command) ?? '', description: stringOf(description), askedAt };
      this.requests = [...this.requests, request];
    }
    yield* this.showNext();
  }

  async *responded({ request_id, resolved }: Fields): Events {
    // An answer with no id went to the oldest requests.
    const ids =
      typeof request_id === 'string' ? [request_id] : this.requests.slice(0, Number(resolved) || 1).map(({ id }) => id);
    for (const id of ids) yield* this.#settle(id);
    yield* this.showNext();
  }

  polled(status: Fields): Events {
    return this.requested(status.status === 'waiting_for_approval' ? fieldsOf(status.approval) : {});
  }

  toolCompleted(running: number): Events {
    return running > 0 ? this.showNext() : this.close();
  }

  async *close(): Events {
    for (const { id, command } of this.requests) {
      if (this.open?.id !== pausePrefix + id) yield* reportDenial({ reason: 'expired', id, command });
      yield* this.#settle(id);
    }
  }

  /** Shows the oldest request, unless a person is still deciding. */
  async *showNext(): Events {
    const { api, runId, signal } = this.run;
    if (this.#owed) await deliverNamed(api, runId, this.#owed.id, this.#owed.reply);
    this.#owed = undefined;
    for (let [next] = this.requests; next && !this.waiting; [next] = this.requests) {
      const { id, command, description, askedAt } = next;
      if (this.open) {
        yield* this.#settle(id);
      } else if (command) {
        const readAt = Date.now();
        const status = await api.getRun(runId, signal);
        yield { type: 'checkpoint', checkpoint: this.run.checkpoint() };
        yield this.show({ id: pausePrefix + id, action: command, description, askedAt, status, readAt });
        return;
      } else {
        await api.decide(runId, id, false);
        yield* reportDenial({ reason: 'unconfirmed', id });
        this.#remove(id);
      }
    }
  }

  async *#settle(id: string): Events {
    this.#remove(id);
    if (this.open?.id === pausePrefix + id) yield* this.closePause('late');
  }

  #remove(id: string): void {
    this.requests = this.requests.filter((request) => request.id !== id);
  }
}
