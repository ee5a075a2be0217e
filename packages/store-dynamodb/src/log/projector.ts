import { type AuditRecord, exchangeId, type TaskRecord, type TaskRef } from '@a2a-gateway/engine/store';
import { changes, compare, join, lacks, startsWith } from '../dynamo/expression.ts';
import { inParallel } from '../dynamo/requests.ts';
import { partitionKey, queues } from '../dynamo/schema.ts';
import type { Table } from '../dynamo/table.ts';
import { Counters } from '../ledger/counters.ts';
import type { Messages } from '../records/messages.ts';
import { logVersion, type Rows } from '../records/rows.ts';
import { Trail } from '../records/trail.ts';
import { deleteEntries, type Effects, readEffects, versionOf } from './entries.ts';
import { choreAttributes, type Head, headId, readHead, refOf, requireKnownChores, taskItems } from './head.ts';

/** How long a writer has to finish its own chores. */
const abandonedAfterMs = 5_000;
const repairsPerRound = 100;

/**
 * Does a commit's chores: the task's row, the history message, audit records, usage and deletions. They stay on the head until they are
 * done, and doing one twice or late is harmless, so any replica can finish what another left.
 */
export class Projector {
  readonly #gateway: Table;
  readonly #tasks: Rows<TaskRecord>;
  readonly #messages: Messages;
  readonly #trail: Trail;
  readonly #counters: Counters;
  #nextRepairAt = 0;

  constructor(gateway: Table, tasks: Rows<TaskRecord>, messages: Messages) {
    this.#gateway = gateway;
    this.#tasks = tasks;
    this.#messages = messages;
    this.#trail = new Trail(gateway);
    this.#counters = new Counters(gateway);
  }

  async settle(ref: TaskRef, head: Head, known?: Effects): Promise<void> {
    const { chores } = head;
    if (!chores) return;
    requireKnownChores(head);
    if (chores.includes('delete')) return this.#erase(ref, head);
    const items = taskItems(this.#gateway, ref);
    const effects = known ?? (await readEffects(items, head));
    if (!effects) return;
    const { record, summary, message, audit = [], usage } = effects;
    const version = { [logVersion]: versionOf(head) };
    const isNewer = join('OR', lacks(partitionKey), compare(logVersion, '<', versionOf(head)));
    await Promise.all([
      record && this.#tasks.write(ref.partition, record, { extra: { ...version, summary }, condition: isNewer }),
      message && this.#messages.write(ref.partition, message, { extra: version, condition: isNewer }),
      inParallel(audit, (line) => this.#trail.append(ref.partition, line)),
      usage && this.#counters.add(ref.partition, usage),
      chores.includes('compact') && deleteEntries(items, head.log_id, 2, head.seq),
    ]);
    const cleared = await items.update(headId, changes(choreAttributes([])), compare('last_id', '=', head.last_id));
    if (cleared.won) return;
    // If the task was deleted meanwhile, these writes have brought part of it back.
    const current = await readHead(this.#gateway, ref);
    if (current?.log_id !== head.log_id || !current.last_id) await this.#deleteRows(ref, head);
  }

  /** Finishes chores whose writer has died. It looks at most once in a few seconds, however often it is called. */
  async repair(): Promise<void> {
    if (Date.now() < this.#nextRepairAt) return;
    this.#nextRepairAt = Date.now() + abandonedAfterMs / 2;
    const refs: TaskRef[] = [];
    const abandoned = compare(queues.unsettled.range, '<=', Date.now() - abandonedAfterMs);
    for await (const item of this.#gateway.queue(queues.unsettled, abandoned, { expected: repairsPerRound }))
      if (refs.push(refOf(item)) === repairsPerRound) break;
    await inParallel(refs, async (ref) => {
      const head = await readHead(this.#gateway, ref);
      if (!head?.chores) return;
      // One that keeps failing goes to the back, and holds up neither the others nor the search for due work.
      await this.settle(ref, head).catch(() =>
        taskItems(this.#gateway, ref).update(
          headId,
          changes({ unsettled_at: Date.now() }),
          compare('chores', '=', head.chores),
        ),
      );
    });
  }

  /** Deletes the rows of a task that has no log. */
  async deletePlain({ partition, taskId }: TaskRef, audit?: AuditRecord): Promise<void> {
    await this.#tasks.deleteVersion(partition, taskId, (version) => !version, audit);
    await this.#messages.deleteVersion(partition, exchangeId(taskId), (version) => !version);
  }

  async #deleteRows({ partition, taskId }: TaskRef, head: Head): Promise<void> {
    const ofThisLog = (version = ''): boolean => version.startsWith(head.log_id);
    await this.#tasks.deleteVersion(partition, taskId, ofThisLog);
    await this.#messages.deleteVersion(partition, exchangeId(taskId), (version) => !version || ofThisLog(version));
  }

  async #erase(ref: TaskRef, head: Head): Promise<void> {
    const items = taskItems(this.#gateway, ref);
    await this.#deleteRows(ref, head);
    await items.deleteRange(startsWith('item_id', `${head.log_id}/`));
    await items.delete(headId, compare('log_id', '=', head.log_id));
  }
}
