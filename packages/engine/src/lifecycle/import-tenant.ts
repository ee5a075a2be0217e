import { conflict, requireStatus, type Standing, type Tenant } from '../tenants/tenant.ts';
import type { Office } from './office.ts';
import { type Bytes, badFile, type NumberedLine, readFile } from './read-file.ts';
import { storeLine } from './store-line.ts';

export interface ImportRequest {
  passphrase: string;
  file: Bytes;
  /** This is a stretch of the file's lines, after a copy of its first line, and another call brings the next. */
  more?: boolean;
}

/** Lines are stored together until they are this many or this large. */
const group = { lines: 64, bytes: 1024 * 1024 };

/** Closes the partition to all but this file. */
async function claim(office: Office, file: string): Promise<void> {
  const { desk, partition } = office;
  const notEmpty = conflict(
    `The partition ${partition} has data. Delete the tenant and declare it, to import it anew.`,
  );
  let before = await office.standing();
  if (before.reading?.file !== file) {
    if (before.status === 'importing')
      throw conflict(`Another file's import into ${partition} is unfinished. Finish it, or delete the tenant first.`);
    requireStatus(partition, before, 'active', 'suspended');
    if (await office.hasData()) throw notEmpty;
    await office.audit('tenant.import-started', { file });
    await office.change((current) => {
      requireStatus(partition, current, 'active', 'suspended');
      before = current;
      return { status: 'importing', declared: current.declared, reading: { file, next: 0 } };
    });
  } else if (before.reading.next > 0) {
    return;
  }
  // Until every replica has heard, a caller can still store a task.
  await desk.gate.settle();
  const hasData = await office.hasData();
  await office.change((current) => {
    if (current.reading?.file !== file || current.reading.next > 0) return current;
    if (!hasData) return { ...current, reading: { file, next: 2 } };
    return before.status === 'importing' ? { status: 'suspended', declared: current.declared } : before;
  });
  if (!(await office.standing()).reading?.next) throw notEmpty;
}

/** Stores a file's lines. Storing one twice changes nothing, so a call that died is simply made again. */
class Importer {
  readonly #office: Office;
  readonly #file: string;
  #waiting: NumberedLine[] = [];
  #bytes = 0;

  constructor(office: Office, file: string) {
    this.#office = office;
    this.#file = file;
  }

  async add(line: NumberedLine): Promise<void> {
    this.#waiting.push(line);
    this.#bytes += line.bytes;
    if (this.#waiting.length >= group.lines || this.#bytes >= group.bytes) await this.flush();
  }

  async flush(): Promise<void> {
    const { desk, partition, admin } = this.#office;
    const next = this.#nextIn(await this.#office.standing());
    const lines = this.#waiting.filter(({ n }) => n >= next);
    [this.#waiting, this.#bytes] = [[], 0];
    const [first] = lines;
    if (!first) return;
    if (first.n !== next) throw badFile(`Line ${next} of the file is missing. Import a whole copy.`);
    // All of them, so that nothing is still being written when the caller hears of a failure.
    const outcomes = await Promise.allSettled(lines.map((line) => storeLine(desk, partition, line)));
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    await desk.register.save(partition, admin, (current) => ({
      ...current,
      reading: { file: this.#file, next: Math.max(this.#nextIn(current), next + lines.length) },
    }));
  }

  async finish({ n, row }: Extract<NumberedLine, { type: 'end' }>): Promise<Tenant> {
    const office = this.#office;
    const next = this.#nextIn(await office.standing());
    if (next !== n) throw badFile(`Line ${next} of the file is missing. Import a whole copy.`);
    await office.desk.register.used.put(office.partition);
    await office.audit('tenant.imported', { file: this.#file, tasks: row.tasks, openTasks: row.openTasks });
    return office.change((current) => {
      this.#nextIn(current);
      return { ...current, status: 'suspended', declared: true, copiedTasks: row.openTasks };
    });
  }

  /** A slow call must not write to a tenant that another has finished, or that is being deleted. */
  #nextIn({ status, reading }: Standing): number {
    if (status === 'importing' && reading?.file === this.#file) return reading.next;
    throw conflict(`Another request has finished or deleted this import of ${this.#office.partition}.`);
  }
}

export async function importTenant(office: Office, { file, passphrase, more }: ImportRequest): Promise<Tenant> {
  const { desk, partition } = office;
  office.requirePartitions();
  await using opened = await readFile(file, { partition, passphrase });
  const { status, reading } = await office.standing();
  if (status === 'suspended' && reading?.file === opened.id) return await office.unchanged();
  await claim(office, opened.id);

  const importer = new Importer(office, opened.id);
  let end: Extract<NumberedLine, { type: 'end' }> | undefined;
  for await (const line of opened.lines) {
    if (line.type === 'end') end = line;
    else await importer.add(line);
  }
  await importer.flush();
  if (end) return await importer.finish(end);
  if (more) return await desk.register.get(partition);
  throw badFile('The file is cut short: its last line is missing. Import a whole copy.');
}
