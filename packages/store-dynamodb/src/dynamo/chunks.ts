import { randomBytes } from 'node:crypto';
import { type Item, startsWith } from './expression.ts';
import type { Items } from './items.ts';
import { inParallel } from './requests.ts';
import { schemas } from './schema.ts';

/** An item may have 400 KB, its keys and attribute names included. */
const chunkBytes = 380_000;
const itemId = schemas.gateway.range;

/** Unique to one write, so that writers never touch each other's chunks. Later ids sort higher. */
export function newWriteId(): string {
  return Date.now().toString(36).padStart(9, '0') + randomBytes(9).toString('hex');
}

/** Stores text of any length as items whose ids start with `prefix`, each with these attributes. */
export async function writeChunks(items: Items, prefix: string, text: string, attributes: Item = {}): Promise<void> {
  const bytes = Buffer.from(text);
  const chunks = Math.ceil(bytes.length / chunkBytes);
  await inParallel([...Array(chunks).keys()], (index) => {
    const data = bytes.subarray(index * chunkBytes, (index + 1) * chunkBytes);
    return items.put(`${prefix}/${String(index).padStart(5, '0')}`, { ...attributes, chunks, data });
  });
}

/** The chunks of a text's latest whole revision. Only a text that was rewritten has more than one. */
export function wholeRevision(chunks: readonly Item[]): Item[] | undefined {
  const revisions = Map.groupBy(chunks, ({ revision }) => revision).values();
  return [...revisions].findLast((found) => found.length === found[0]?.chunks);
}

/** Gives nothing if a chunk is missing, which means that the text is being deleted. */
export function joinChunks(chunks: readonly Item[]): string | undefined {
  const whole = wholeRevision(chunks);
  return whole && Buffer.concat(whole.map(({ data }) => data as Uint8Array)).toString();
}

export async function readChunks(items: Items, prefix: string): Promise<string | undefined> {
  return joinChunks(await Array.fromAsync(items.query(startsWith(itemId, `${prefix}/`))));
}

/** The bytes of a text but for its last chunk, learned from the first chunk's count. */
export async function leastBytes(items: Items, prefix: string): Promise<number> {
  for await (const { chunks } of items.query(startsWith(itemId, `${prefix}/`), { expected: 1, attributes: ['chunks'] }))
    return (Number(chunks) - 1) * chunkBytes;
  return 0;
}

export function deleteChunks(items: Items, prefix: string): Promise<void> {
  return items.deleteRange(startsWith(itemId, `${prefix}/`));
}
