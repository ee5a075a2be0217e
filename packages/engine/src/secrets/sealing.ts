import { z } from 'zod';
import type { Access } from '../access.ts';
import { auditRecord } from '../audit/audit-record.ts';
import { DaemonError } from '../daemon-error.ts';
import { isSealed, type Keyring } from '../keyring.ts';
import { mapFew } from '../map-few.ts';
import type { EditedCollection } from '../store/records.ts';
import { Shelf } from '../store/shelves.ts';
import type { Store } from '../store/store.ts';
import type { SecretChange, SecretPlaces } from './secret-places.ts';

/** What one call of `Sealing.seal` did. */
export interface SealingStep {
  /** Of the key that seals. */
  keyId: string;
  /** How many secrets were in the clear or under an older key. */
  sealed: number;
  /** The places of secrets that no key opens. They are left as they are. */
  unopened: string[];
  /** Pass it to the next call. Without one, the partition is done. */
  cursor?: string;
}

const pageSize = 200;
/** A task whose status changes moves to the front of the listing, so each round ends with one for those that moved. */
const maxRounds = 5;
/** How far replicas' clocks may differ. */
const marginMs = 10_000;
const time = z.coerce.date();
const cursorSchema = z.object({
  round: z.number(),
  startedAt: time,
  since: time.optional(),
  after: z.object({ id: z.string().max(1_000), updatedAt: time }).optional(),
});
type Cursor = z.infer<typeof cursorSchema>;

function readCursor(text: string): Cursor {
  try {
    return cursorSchema.parse(JSON.parse(Buffer.from(text, 'base64url').toString()));
  } catch {
    throw new DaemonError('invalid-request', 'cursor must be one that an earlier call gave.', { field: 'cursor' });
  }
}

async function sealRows<T extends { id: string; updatedAt: Date }>(
  rows: EditedCollection<T>,
  partition: string,
  reseal: (row: T) => T | undefined,
): Promise<void> {
  for (let offset = 0, count = pageSize; count === pageSize; offset += pageSize) {
    const page = await rows.list(partition, {}, { offset, limit: pageSize });
    count = page.length;
    for (const row of page) {
      const sealed = reseal(row);
      // It loses only to a save, which seals too.
      if (sealed) await rows.replace(partition, sealed, row);
    }
  }
}

/** Puts the secrets that a partition already has under the first key. Nothing else about a row or an entry changes. */
export class Sealing {
  readonly #store: Store;
  readonly #keyring: Keyring | undefined;
  readonly #places: SecretPlaces;

  /** The store is the one that does not seal. */
  constructor(store: Store, keyring: Keyring | undefined, places: SecretPlaces) {
    this.#store = store;
    this.#keyring = keyring;
    this.#places = places;
  }

  /** The first call does the rows, and each call one page of tasks. */
  async seal({ principal, partition }: Access, cursor?: string): Promise<SealingStep> {
    const keyring = this.#keyring;
    const { log, agents, settings } = this.#store;
    if (principal.role !== 'admin') throw new DaemonError('forbidden', 'Only an admin may seal secrets.');
    if (!log.rewrite) throw new DaemonError('not-supported', 'This store cannot rewrite the entries of a log.');
    if (!keyring)
      throw new DaemonError('invalid-request', 'There is no key. Set GATEWAY_ENCRYPTION_KEYS on every replica first.');
    const position: Cursor = cursor === undefined ? { round: 1, startedAt: new Date() } : readCursor(cursor);
    const step: SealingStep = { keyId: keyring.keyId, sealed: 0, unopened: [] };
    const change: SecretChange = (value, place) => {
      if (isSealed(keyring.open(value, place))) step.unopened.push(place.slice(1).join('/'));
      const sealed = keyring.seal(value, place);
      if (sealed !== value) step.sealed++;
      return sealed;
    };
    const ifChanged = <T>(reseal: () => T): T | undefined => {
      const before = step.sealed;
      const row = reseal();
      return step.sealed > before ? row : undefined;
    };

    if (cursor === undefined) {
      const record = auditRecord(principal.subject, { action: 'secrets.sealed', target: keyring.keyId });
      await this.#store.audit?.append(partition, record);
      await sealRows(agents, partition, (row) => ifChanged(() => this.#places.inAgent(partition, row, change)));
      for (const owner of [partition, new Shelf(this.#store, 'retired', partition).partition])
        await sealRows(settings, owner, (row) => ifChanged(() => this.#places.inSetting(owner, row, change)));
    }
    const { round, startedAt, since, after } = position;
    const tasks = await log.list(partition, { updatedSince: since }, { after, limit: pageSize });
    await mapFew(tasks, async ({ id }) => {
      const ref = { partition, taskId: id };
      await log.rewrite?.(ref, (body) => this.#places.inEntry(ref, body, change));
    });

    let next: Cursor | undefined;
    if (tasks.length === pageSize) next = { ...position, after: tasks.at(-1) };
    else if (after && round < maxRounds)
      next = { round: round + 1, startedAt: new Date(), since: new Date(startedAt.getTime() - marginMs) };
    return { ...step, cursor: next && Buffer.from(JSON.stringify(next)).toString('base64url') };
  }
}
