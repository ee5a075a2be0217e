import { type AgentEvent, HandlerError, type Reply } from '@a2a-gateway/handler';
import { type Fields, stringOf } from './fields.ts';
import type { HermesApi } from './hermes-api.ts';

/*
 * Hermes' approval requests have no id. An answer goes to the oldest one, and a request expires without an event,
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
const maxLapseMarginSeconds = 5;
const maxStatusAgeMs = 2000;
const strayApprovalWaitMs = 3000;

export const notes = {
  ambiguous:
    'Denied a command: Hermes asked for approval while an earlier request was unanswered, ' +
    'so an approval could have reached the wrong one.',
  unconfirmed: 'Denied a command: Hermes did not say what it was, or no longer waited for it.',
  unseen:
    'Denied a command: Hermes asked for approval after the connection to its events was lost, ' +
    'so the command could not be shown.',
  lapsed: 'Hermes no longer waits for this approval.',
  missed:
    'The approval was not passed on, because Hermes no longer waited for that command; any other was denied. ' +
    "Check that hermes_approval_timeout matches Hermes' approvals.timeout.",
};

export function note(detail: string): AgentEvent {
  return { type: 'progress', progress: { kind: 'note', detail } };
}

/** Identifies the request that a run's status shows Hermes to be waiting on. */
export function stampOf(status: Fields | undefined): string | undefined {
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
export async function deliver(api: HermesApi, runId: string, reply: Reply): Promise<boolean> {
  const approved = reply.kind === 'approval' && reply.approved;
  if (approved && (await isWaitingOn(api, runId, reply.pauseId))) return api.approveOldest(runId);
  await api.denyAll(runId);
  return !approved;
}

/** The approval requests of one run, as its follower sees them. */
export class Approvals {
  /** Called when the open pause gets its reply or closes. */
  onWaitOver: () => void = () => {};
  readonly #api: HermesApi;
  readonly #runId: string;
  readonly #timeoutSeconds: number;
  #open: { id: string; delivery?: Promise<boolean> } | undefined;
  #unanswered = false;
  #stray: { id: string; until: number } | undefined;

  constructor(api: HermesApi, runId: string, timeoutSeconds: number) {
    this.#api = api;
    this.#runId = runId;
    this.#timeoutSeconds = timeoutSeconds;
  }

  /** Whether a person is deciding. */
  get waiting(): boolean {
    return this.#open !== undefined && this.#open.delivery === undefined;
  }

  /** Notes the approval that an earlier owner set out to deliver, and may not have. */
  inherit(reply: Reply | undefined): void {
    if (reply?.kind !== 'approval' || !reply.approved) return;
    this.#stray = { id: reply.pauseId, until: Date.now() + strayApprovalWaitMs };
  }

  /** Notes that a reply is on its way. False if it is not for the open pause. */
  replying(pauseId: string, delivery: Promise<boolean>): boolean {
    if (this.#open?.id !== pauseId) return false;
    // A delivery that throws is reported by `answer`.
    this.#open.delivery = delivery.catch(() => true);
    this.onWaitOver();
    return true;
  }

  async *requested(event: Fields, signal: AbortSignal): AsyncGenerator<AgentEvent> {
    const margin = Math.min(maxLapseMarginSeconds, this.#timeoutSeconds / 4);
    const ambiguous = this.#unanswered;
    this.#unanswered = true;
    yield* this.close();

    const action = stringOf(event.command);
    const askedAt = Date.now();
    const status = action && !ambiguous ? await this.#api.getRun(this.#runId, signal) : undefined;
    const id = stampOf(status);
    if (!action || id === undefined || Number(id) - Number(event.timestamp) > maxStampDelaySeconds) {
      await this.#api.denyAll(this.#runId);
      yield note(ambiguous ? notes.ambiguous : notes.unconfirmed);
      return;
    }
    this.#open = { id };
    // Hermes has been counting since it asked, which is long ago for a process that was frozen or behind.
    const age = Math.max(0, Number(status?.read_at) - Number(id) || 0);
    const expiresAt = askedAt + Math.round((this.#timeoutSeconds - margin - age) * 1000);
    const description = stringOf(event.description) || 'Hermes wants to run a guarded command';
    yield { type: 'pause', keepOpen: true, pause: { kind: 'approval', id, description, action, expiresAt } };
  }

  async *responded(): AsyncGenerator<AgentEvent> {
    this.#unanswered = false;
    yield* this.close();
  }

  /** A status never shows the command, so the only request that may be approved is one that is already open. */
  async *polled(status: Fields): AsyncGenerator<AgentEvent> {
    if (this.#open && this.#open.id === stampOf(status)) return;
    if (this.#stray && this.#stray.id === stampOf(status)) {
      if (Date.now() < this.#stray.until) return;
      throw new HandlerError(
        'The gateway stopped while it was passing on the approval. The run is being stopped, so that the approval ' +
          'cannot reach another command. Check whether the approved command ran before sending again.',
      );
    }
    yield* this.close();
    if (status.status === 'waiting_for_approval' && (await this.#api.denyAll(this.#runId))) yield note(notes.unseen);
  }

  /** Hermes has moved on from the open pause, if there is one. */
  async *close(): AsyncGenerator<AgentEvent> {
    const open = this.#open;
    if (!open) return;
    this.#open = undefined;
    this.onWaitOver();
    if (!open.delivery) {
      yield { type: 'pause-lapsed', pauseId: open.id };
      yield note(notes.lapsed);
    } else if (!(await open.delivery)) {
      yield note(notes.missed);
    }
  }
}
