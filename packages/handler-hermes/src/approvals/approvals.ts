import type { AgentEvent, Approval, Reply } from '@a2a-gateway/handler';
import type { HermesCheckpoint } from '../checkpoint.ts';
import type { Fields } from '../fields.ts';
import type { HermesApi } from '../hermes-api.ts';
import { type Denial, note, reportDenial } from '../notices.ts';

const maxLapseMarginSeconds = 5;

export type Events = AsyncGenerator<AgentEvent<HermesCheckpoint>>;

/** The run whose requests are tracked. */
export interface FollowedRun {
  api: HermesApi;
  runId: string;
  timeoutSeconds: number;
  signal: AbortSignal;
  /** Where its follower is. */
  checkpoint(): HermesCheckpoint;
  /** Called when the open pause gets its reply or closes. */
  onWaitOver(): void;
}

/** A request to show. `askedAt` is in seconds by Hermes' clock, and `status` was asked for at `readAt`, by ours. */
interface Shown extends Pick<Approval, 'id' | 'action'> {
  description: string | undefined;
  askedAt: number | undefined;
  status: Fields | undefined;
  readAt: number;
}

/** The approval requests of one run, as its follower sees them. At most one is an open pause. */
export abstract class Approvals {
  protected readonly run: FollowedRun;
  protected open: { id: string; action: string; delivery?: Promise<boolean> } | undefined;

  constructor(run: FollowedRun) {
    this.run = run;
  }

  /** Whether a person is deciding. */
  get waiting(): boolean {
    return this.open !== undefined && this.open.delivery === undefined;
  }

  /** Notes that a reply is on its way. False if it is not for the open pause. */
  replying(pauseId: string, delivery: Promise<boolean>): boolean {
    if (this.open?.id !== pauseId) return false;
    // A delivery that throws is reported by `answer`.
    this.open.delivery = delivery.catch(() => true);
    this.run.onWaitOver();
    return true;
  }

  /** Notes the last reply, which an earlier owner set out to deliver. `isMissed` if it is known to have failed. */
  abstract inherit(reply: Reply | undefined, isMissed?: boolean): void;
  abstract requested(event: Fields): Events;
  abstract responded(event: Fields): Events;
  abstract polled(status: Fields): Events;
  /** Hermes has moved on from every request. It sends no event when one expires. */
  abstract close(): Events;
  /** A tool has finished, and `running` others have not. */
  abstract toolCompleted(running: number): Events;

  protected show({ id, action, description, askedAt, status, readAt }: Shown): AgentEvent {
    const { timeoutSeconds } = this.run;
    const margin = Math.min(maxLapseMarginSeconds, timeoutSeconds / 4);
    // Hermes has been counting since it asked, which is long ago for a process that was frozen or behind.
    const age = Math.max(0, Number(status?.read_at) - Number(askedAt) || 0);
    const expiresAt = readAt + Math.round((timeoutSeconds - margin - age) * 1000);
    this.open = { id, action };
    description ||= 'Hermes wants to run a guarded command';
    return { type: 'pause', keepOpen: true, pause: { kind: 'approval', id, description, action, expiresAt } };
  }

  /** Closes the open pause, if there is one. `ifMissed` is reported if its approval came too late. */
  protected async *closePause(ifMissed: Denial['reason']): Events {
    const { open } = this;
    if (!open) return;
    this.open = undefined;
    this.run.onWaitOver();
    if (!open.delivery) {
      yield { type: 'pause-lapsed', pauseId: open.id };
      yield note('Hermes no longer waits for this approval.');
    } else if (!(await open.delivery)) {
      yield* reportDenial({ reason: ifMissed, id: open.id, command: open.action });
    }
  }
}
