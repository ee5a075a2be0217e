/** A response that its reader has not taken yet. */
export interface Unread {
  cutOff(): void;
}

/** A reader that has been behind for this long gives way when its partition needs the room. */
const patienceMs = 2000;

interface Backlog {
  bytes: number;
  /** In the order in which they fell behind. */
  responses: Map<Unread, { bytes: number; since: number }>;
}

/** Each partition's unread responses. */
export class Backlogs {
  readonly #byOwner = new Map<string | undefined, Backlog>();

  /** Zero bytes forgets the response. */
  set(owner: string | undefined, response: Unread, bytes: number): void {
    const backlog = this.#byOwner.get(owner) ?? { bytes: 0, responses: new Map() };
    const before = backlog.responses.get(response);
    backlog.bytes += bytes - (before?.bytes ?? 0);
    if (bytes > 0) backlog.responses.set(response, { bytes, since: before?.since ?? Date.now() });
    else backlog.responses.delete(response);
    if (backlog.responses.size > 0) this.#byOwner.set(owner, backlog);
    else this.#byOwner.delete(owner);
  }

  bytes(owner: string | undefined): number {
    return this.#byOwner.get(owner)?.bytes ?? 0;
  }

  /** The response that fell behind first, if that was a while ago. */
  overdue(owner: string | undefined): Unread | undefined {
    const [oldest] = this.#byOwner.get(owner)?.responses ?? [];
    return oldest && Date.now() - oldest[1].since >= patienceMs ? oldest[0] : undefined;
  }
}
