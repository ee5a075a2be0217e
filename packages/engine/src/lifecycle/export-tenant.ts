import { randomBytes, randomUUID } from 'node:crypto';
import { LogCopy } from '../log/log-copy.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { bytesPerCharacter } from '../memory.ts';
import { SecretPlaces } from '../secrets/secret-places.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { Collection } from '../store/records.ts';
import { Shelf, tenantShelves } from '../store/shelves.ts';
import type { UsageSum } from '../store/usage.ts';
import { conflict, isAtRest, requireStatus } from '../tenants/tenant.ts';
import { FileKey } from './file-key.ts';
import { fileFormat, fileVersion, type Line } from './file-lines.ts';
import { allDays, type Office } from './office.ts';

/** A record can take a megabyte. */
const auditPageSize = 20;

function requireResting(taskId: string, state: TaskState): void {
  if (isFinished(state) || (isAtRest(state) && state.owner === undefined)) return;
  throw conflict(`Task ${taskId} is still running. Export again once it has ended or paused, or cancel it.`);
}

/** Reads one row at a time, so that the largest of them bounds the memory. */
class Reader {
  readonly counts = { tasks: 0, openTasks: 0 };
  readonly #office: Office;
  readonly #key: FileKey;
  readonly #places: SecretPlaces;

  constructor(office: Office, key: FileKey) {
    this.#office = office;
    this.#key = key;
    this.#places = new SecretPlaces(office.desk.agents.handlers);
  }

  async *lines(): AsyncGenerator<Line> {
    const { desk, partition } = this.#office;
    const { store } = desk;
    const { seal } = this.#key;
    for await (const row of this.#rows(store.agents, 'agents'))
      yield { type: 'agent', row: this.#places.inAgent(partition, row, seal) };
    for await (const row of this.#rows(store.settings, 'settings'))
      yield { type: 'setting', row: this.#places.inSetting(partition, row, seal) };
    for (const shelf of tenantShelves) {
      // A note can hold secrets, and its id can be the digest of one.
      for await (const row of this.#rows(store.settings, 'settings', new Shelf(store, shelf, partition).partition))
        yield { type: 'note', row: { ...row, shelf, id: String(seal(row.id)), setting: seal(row.setting) } };
    }
    for await (const row of this.#rows(store.keys, 'keys')) yield { type: 'key', row };
    for await (const taskId of this.#office.ids('tasks')) yield* await this.#task(taskId);
    for await (const row of this.#rows(store.messages, 'messages')) yield { type: 'message', row };
    yield* this.#ledger();
  }

  async *#rows<T extends { id: string }>(
    rows: Collection<T>,
    list: 'agents' | 'settings' | 'keys' | 'messages',
    partition = this.#office.partition,
  ): AsyncGenerator<T> {
    for await (const id of this.#office.ids(list, partition)) {
      const row = await rows.get(partition, id);
      if (row) yield row;
    }
  }

  async #task(id: string): Promise<Line[]> {
    const { desk, partition } = this.#office;
    const ref = { partition, taskId: id };
    const stored = await desk.store.log.read(ref, 0);
    const { state, entries } = LogCopy.of(
      stored.map(({ seq, body }) => ({ seq, body: this.#places.inEntry(ref, body, this.#key.seal) })),
    );
    if (!state) {
      const row = await desk.store.tasks.get(partition, id);
      return row?.caller === null ? [{ type: 'record', row: { ...row, caller: null } }] : [];
    }
    requireResting(id, state);
    this.counts.tasks++;
    if (!isFinished(state)) this.counts.openTasks++;
    return [{ type: 'task', row: { id, entries } }];
  }

  async *#ledger(): AsyncGenerator<Line> {
    const { desk, partition } = this.#office;
    const { audit, usage } = desk.store;
    if (usage) {
      const unlimited = Number.MAX_SAFE_INTEGER;
      for (const row of await usage.budgets.all(partition)) yield { type: 'budget', row };
      for (const { day = '' } of await usage.sum(partition, { ...allDays, groupBy: ['day'] }, unlimited)) {
        const sums = await usage.sum(partition, { from: day, to: day, groupBy: ['day', 'agent', 'caller'] }, unlimited);
        for (const row of sums as Required<UsageSum>[]) yield { type: 'usage', row };
      }
    }
    let page: AuditRecord[] = [];
    do {
      page = (await audit?.list(partition, {}, { before: page.at(-1)?.id, limit: auditPageSize })) ?? [];
      for (const row of page) yield { type: 'audit', row };
    } while (page.length === auditPageSize);
  }
}

/** Refuses before the first line unless the tenant is suspended and none of its tasks is running. */
export async function exportTenant(office: Office, passphrase: string): Promise<AsyncIterable<string>> {
  const { desk, partition } = office;
  office.requirePartitions();
  requireStatus(partition, await office.standing(), 'suspended');
  const salt = randomBytes(16).toString('base64url');
  const [key] = await Promise.all([FileKey.of(passphrase, salt), desk.gate.settle()]);
  let copiedTasks = 0;
  for await (const taskId of office.ids('openTasks')) {
    await office.withTask(taskId, ({ state }) => requireResting(taskId, state));
    copiedTasks++;
  }
  await office.audit('tenant.exported', { file: salt, openTasks: copiedTasks });
  let exportMark: string | undefined;
  await office.change((current) => {
    requireStatus(partition, current, 'suspended');
    exportMark = current.exportMark ?? randomUUID();
    return { ...current, copiedTasks, exportMark };
  });

  async function* write(): AsyncGenerator<string> {
    const reader = new Reader(office, key);
    const held = desk.memory.hold(partition, 0);
    let n = 1;
    try {
      yield key.write({ format: fileFormat, version: fileVersion, partition, exportedAt: new Date(), salt });
      for await (const line of reader.lines()) {
        const text = key.write({ n: ++n, ...line });
        held.resize(2 * text.length * bytesPerCharacter);
        yield text;
      }
    } finally {
      held.release();
    }
    if ((await office.standing()).exportMark !== exportMark)
      throw conflict(`The tenant ${partition} was resumed or deleted during its export.`);
    yield key.write({ n: ++n, type: 'end', row: reader.counts });
  }
  return write();
}
