import { HandlerError, type Reply } from '@a2a-gateway/handler';
import { type Fields, stringOf } from '../fields.ts';
import type { HermesApi } from '../hermes-api.ts';
import { type Denial, denialArtifact, denials, note, reportDenial } from '../notices.ts';
import { Approvals, type Events } from './approvals.ts';

/*
 * Hermes 0.19's requests have no id. An answer goes to the oldest one, and a request expires without an event,
 * so a late "yes" could reach a command that nobody saw. Three rules prevent that:
 *
 * 1. A request is shown only when every earlier one is known to be answered, which makes it the oldest.
 * 2. A pause's id is the `updated_at` of the run's status, which every later request changes. Any process can
 *    therefore check, just before it approves, that Hermes still waits on the request that was shown.
 * 3. A request whose approval another process may still be sending is never denied, which would let the run go on
 *    to its next command. Unless that approval arrives, the run is ended.
 */

/** Hermes stamps the status right after the event. A later stamp belongs to a later request. */
const maxStampDelaySeconds = 1;
const maxStatusAgeMs = 2000;
const strayApprovalWaitMs = 3000;

/** Identifies the request that a run's status shows Hermes to be waiting on. */
function stampOf(status: Fields | undefined): string | undefined {
  const waiting = status?.status === 'waiting_for_approval' && typeof status.updated_at === 'number';
  return waiting && /^approval\.(request|required)$/.test(String(status.last_event))
    ? String(status.updated_at)
    : undefined;
}

/** A status that took long to arrive, as it does for a process that was frozen, says nothing about the present. */
async function isWaitingOn(api: HermesApi, runId: string, pauseId: string): Promise<boolean> {
  for (let tries = 0; tries < 3; tries++) {
    const askedAt = Date.now();
    if (stampOf(await api.getRun(runId)) !== pauseId) return false;
    if (Date.now() - askedAt <= maxStatusAgeMs) return true;
  }
  return false;
}

/** Delivers a reply. False if it was an approval, and Hermes had moved on from the request that it answers. */
export async function deliverUnnamed(api: HermesApi, runId: string, reply: Reply): Promise<boolean> {
  const approved = reply.kind === 'approval' && reply.approved;
  if (approved && (await isWaitingOn(api, runId, reply.pauseId))) return api.approveOldest(runId);
  await api.denyAll(runId);
  return !approved;
}

/** Requests that have no id. */
export class UnnamedApprovals extends Approvals {
  #unanswered = false;
  #stray: { id: string; until: number } | undefined;
  /** The last request that the task already shows to be denied. */
  #reportedStamp: string | undefined;

  inherit(reply: Reply | undefined, isMissed = false): void {
    this.#reportedStamp = reply?.pauseId;
    if (reply?.kind !== 'approval' || !reply.approved || isMissed) return;
    this.#stray = { id: reply.pauseId, until: Date.now() + strayApprovalWaitMs };
  }

  async *requested(event: Fields): Events {
    const ambiguous = this.#unanswered;
    this.#unanswered = true;
    yield* this.close();

    const action = stringOf(event.command);
    const readAt = Date.now();
    const status = action && !ambiguous ? await this.run.api.getRun(this.run.runId, this.run.signal) : undefined;
    const id = stampOf(status);
    if (action && id !== undefined && !(Number(id) - Number(event.timestamp) > maxStampDelaySeconds)) {
      yield this.show({ id, action, description: stringOf(event.description), askedAt: Number(id), status, readAt });
    } else {
      yield* this.#deny({
        reason: ambiguous ? 'ambiguous' : 'unconfirmed',
        id: String(event.timestamp),
        command: action,
      });
    }
  }

  responded(): Events {
    this.#unanswered = false;
    return this.close();
  }

  /** A status never shows the command, so the only request that may be approved is one that is already open. */
  async *polled(status: Fields): Events {
    const stamp = stampOf(status);
    if (this.open && this.open.id === stamp) return;
    if (this.#stray && this.#stray.id === stamp) {
      if (Date.now() < this.#stray.until) return;
      throw new HandlerError(
        'The gateway stopped while it was passing on the approval. The run is being stopped, so that the approval ' +
          'cannot reach another command. Check whether the approved command ran before sending again.',
      );
    }
    yield* this.close();
    if (status.status !== 'waiting_for_approval') return;
    const denial = { reason: 'unseen', id: String(status.updated_at) } as const;
    if (stamp !== undefined && stamp !== this.#reportedStamp) {
      yield* this.#deny(denial);
      this.#reportedStamp = stamp;
    } else if ((await this.run.api.denyAll(this.run.runId)) && stamp === undefined) {
      // This status outlasts an expired request, so only Hermes' answer showed that another waited.
      yield* reportDenial(denial);
    }
  }

  toolCompleted(): Events {
    return this.close();
  }

  close(): Events {
    return this.closePause('missed');
  }

  /** The report is stored first: a denial leaves no trace in Hermes for the next owner to find. */
  async *#deny(denial: Denial): Events {
    yield denialArtifact(denial);
    yield { type: 'checkpoint', checkpoint: this.run.checkpoint(), durable: true };
    await this.run.api.denyAll(this.run.runId);
    yield note(denials[denial.reason]);
  }
}
