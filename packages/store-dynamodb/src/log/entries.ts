import type { Commit, StoredEntry } from '@a2a-gateway/engine/store';
import { deleteChunks, joinChunks, newWriteId, readChunks, wholeRevision, writeChunks } from '../dynamo/chunks.ts';
import { between, startsWith } from '../dynamo/expression.ts';
import type { Items } from '../dynamo/items.ts';
import type { NumberedUsage } from '../ledger/lanes.ts';
import { withDates } from '../records/codec.ts';
import type { Head } from './head.ts';

// Each writer stores its entry under its own write id before it commits. The head names the last winner, and each
// entry names the one before it, so what a loser or a crashed writer left is never read.

export interface Effects extends Pick<Commit, 'record' | 'summary' | 'message' | 'audit'> {
  usage?: NumberedUsage;
}

export type NumberedCommit = Omit<Commit, 'usage'> & Effects;

function place(logId: string, seq: number): string {
  return `${logId}/${String(seq).padStart(10, '0')}`;
}

function prefixOf({ log_id, seq, last_id }: Head): string {
  return `${place(log_id, seq)}/${last_id}`;
}

/** Stores the entry that `head` would make the last. Its effects go with it, for whoever has to finish them. */
export function stageEntry(
  items: Items,
  head: Head,
  previousId: string | undefined,
  commit: NumberedCommit,
): Promise<void> {
  const { record, summary, message, audit, usage, body, seq } = commit;
  const text = `${JSON.stringify({ record, summary, message, audit, usage })}\n${body}`;
  return writeChunks(items, prefixOf(head), text, { seq, write_id: head.last_id, previous_id: previousId });
}

export function unstageEntry(items: Items, head: Head): Promise<void> {
  return deleteChunks(items, prefixOf(head));
}

/** Gives nothing if the last entry is gone, which means that `head` is out of date. */
export async function readEffects(items: Items, head: Head): Promise<Effects | undefined> {
  const text = await readChunks(items, prefixOf(head));
  if (text === undefined) return undefined;
  const { record, summary, message, audit, usage } = JSON.parse(text.slice(0, text.indexOf('\n')));
  return {
    record: record && withDates(record),
    summary,
    message: message && withDates(message),
    audit: audit?.map((line: { at: string }) => ({ ...line, at: new Date(line.at) })),
    usage,
  };
}

/** Gives nothing if an entry is gone, which means that `head` is out of date. */
export async function readEntries(items: Items, head: Head, afterSeq: number): Promise<StoredEntry[] | undefined> {
  const range = between('item_id', place(head.log_id, afterSeq + 1), place(head.log_id, head.seq + 1));
  const writes = Map.groupBy(await Array.fromAsync(items.query(range)), (chunk) => chunk.write_id);
  const entries: StoredEntry[] = [];
  for (let id: unknown = head.last_id; ; ) {
    const chunks = writes.get(id) ?? [];
    const text = joinChunks(chunks);
    if (text === undefined) return undefined;
    const seq = Number(chunks[0]?.seq);
    entries.push({ seq, body: text.slice(text.indexOf('\n') + 1) });
    id = chunks[0]?.previous_id;
    const previousSeq = id === head.log_id ? 1 : seq - 1;
    if (previousSeq <= afterSeq) return entries.reverse();
  }
}

/**
 * Rewrites all that was written for a log, what losers left included. No write spans several items, so a changed entry
 * is stored whole as a revision that sorts after the others, and only then are those deleted.
 */
export async function rewriteEntries(items: Items, { log_id }: Head, change: (body: string) => string): Promise<void> {
  const written = await Array.fromAsync(items.query(startsWith('item_id', `${log_id}/`)));
  for (const chunks of Map.groupBy(written, (chunk) => chunk.write_id).values()) {
    const [first] = wholeRevision(chunks) ?? [];
    const text = joinChunks(chunks);
    if (!first || text === undefined) continue;
    const { seq, write_id, previous_id } = first;
    const prefix = `${place(log_id, Number(seq))}/${write_id}/`;
    const bodyAt = text.indexOf('\n') + 1;
    const changed = text.slice(0, bodyAt) + change(text.slice(bodyAt));
    let revision = first.revision;
    if (changed !== text) {
      const count = Number(String(chunks.at(-1)?.revision ?? '').slice(1, 7)) + 1;
      revision = `r${String(count).padStart(6, '0')}${newWriteId()}`;
      await writeChunks(items, prefix + revision, changed, { seq, write_id, previous_id, revision });
    }
    if (revision !== undefined) await items.deleteRange(between('item_id', prefix, prefix + revision));
  }
}

/** The bytes of all that was written for a log, its effects included. It holds one page at a time. */
export async function measureEntries(items: Items, { log_id }: Head): Promise<number> {
  let bytes = 0;
  for await (const { data } of items.query(startsWith('item_id', `${log_id}/`))) bytes += (data as Uint8Array).length;
  return bytes;
}

/** Deletes all that was written for the entries from `from` up to, but not including, `before`. */
export async function deleteEntries(items: Items, logId: string, from: number, before: number): Promise<void> {
  if (from < before) await items.deleteRange(between('item_id', place(logId, from), place(logId, before)));
}

/** Sorts higher for a later entry, and for any entry of a later log with the same task id. */
export function versionOf({ log_id, seq }: Head): string {
  return place(log_id, seq);
}
