import { describe, expect, test } from 'vitest';
import type { Collection, EditedCollection, Store } from '../store/index.ts';
import {
  agentRecord,
  at,
  firstPage,
  ids,
  keyRecord,
  messageRecord,
  newPartition,
  settingRecord,
  taskRecord,
} from './fixtures.ts';

const plainTask = (id: string, more = {}) => taskRecord(id, { caller: null, ...more });

const kinds = [
  { name: 'agents', make: agentRecord, text: 'status', json: 'metadata' },
  { name: 'settings', make: settingRecord, text: 'updatedBy', json: 'setting' },
  { name: 'tasks', make: plainTask, text: 'status', json: 'inputData' },
  { name: 'messages', make: messageRecord, text: 'fromAgentId', json: 'payload' },
  { name: 'keys', make: keyRecord, text: 'role', json: undefined },
] as const;

const awkwardJson = [
  { list: [1, 0.25, true, null, '', [], {}], text: 'é😀' },
  { '': 'an empty key', constructor: 'a key that objects have', huge: 1e300, tiny: 1e-300 },
  Array.from({ length: 40 }).reduce((inner) => ({ inner }), 'deep'),
  { large: '€'.repeat(200_000) },
  null,
];

export function collectionContract(store: () => Store): void {
  test.each([
    { name: 'agents', make: agentRecord },
    { name: 'settings', make: settingRecord },
  ] as const)('$name are replaced only as they were seen', async ({ name, make }) => {
    type Row = { id: string; updatedAt: Date };
    const rows = store()[name] as EditedCollection<Row>;
    const partition = newPartition();
    const [first, ...rivals] = [1, 2, 3].map((time) => make('a', { updatedAt: at(time) })) as unknown as [
      Row,
      Row,
      Row,
    ];
    expect(await rows.replace(partition, first, undefined)).toBe(true);
    expect(await rows.replace(partition, rivals[0], undefined)).toBe(false);
    expect(await rows.replace(newPartition(), rivals[0], first)).toBe(false);
    const won = await Promise.all(rivals.map((rival) => rows.replace(partition, rival, first)));
    expect(won.toSorted()).toEqual([false, true]);
    const winner = rivals[won.indexOf(true)];
    expect(await rows.get(partition, 'a')).toEqual(winner);
    await rows.delete(partition, 'a');
    expect(await rows.replace(partition, first, winner)).toBe(false);
    expect(await rows.get(partition, 'a')).toBeUndefined();
  });

  test.for([
    { name: 'agents', make: agentRecord },
    { name: 'settings', make: settingRecord },
  ] as const)('$name are removed only as they were seen', async ({ name, make }, { skip }) => {
    type Row = { id: string; updatedAt: Date };
    const rows = store()[name] as EditedCollection<Row>;
    if (!rows.remove) return skip();
    const partition = newPartition();
    const [first, second, third] = [1, 2, 3].map((time): Row => make('a', { updatedAt: at(time) })) as [Row, Row, Row];
    await rows.put(partition, second);
    expect(await rows.remove(partition, first)).toBe(false);
    expect(await rows.remove(newPartition(), second)).toBe(false);
    expect(await rows.get(partition, 'a')).toEqual(second);
    const [removed, replaced] = await Promise.all([
      rows.remove(partition, second),
      rows.replace(partition, third, second),
    ]);
    expect(removed).toBe(!replaced);
    expect(await rows.get(partition, 'a')).toEqual(replaced ? third : undefined);
    await rows.put(partition, third);
    expect([await rows.remove(partition, third), await rows.remove(partition, third)]).toEqual([true, false]);
    expect(await rows.get(partition, 'a')).toBeUndefined();
  });

  describe.each(kinds)('$name', ({ name, make, text, json }) => {
    const collection = () => store()[name] as Collection<{ id: string }>;

    test('puts, replaces and deletes within one partition', async () => {
      const [ours, theirs] = [newPartition(), newPartition()];
      expect(await collection().put(ours, make('a'))).toBe(true);
      expect(await collection().get(ours, 'a')).toEqual(make('a'));
      expect(await collection().get(theirs, 'a')).toBeUndefined();
      expect(await collection().list(theirs, {}, firstPage)).toEqual([]);
      await collection().put(theirs, make('a'));
      expect(await collection().put(ours, make('a', { [text]: '' }))).toBe(true);
      expect(await collection().get(ours, 'a')).toEqual(make('a', { [text]: '' }));
      await collection().delete(ours, 'a');
      await collection().delete(ours, 'a');
      expect(await collection().get(ours, 'a')).toBeUndefined();
      expect(await collection().get(theirs, 'a')).toEqual(make('a'));
    });

    test('finds nothing under an id that could not be stored', async () => {
      for (const id of ['', 'x'.repeat(3000)]) {
        expect(await collection().get(newPartition(), id)).toBeUndefined();
        await collection().delete(newPartition(), id);
      }
    });

    test('lists the newest first, filtered and in stable pages', async () => {
      const partition = newPartition();
      const seconds = { a: 3, b: 1, c: 1, d: 1, e: 1, f: 0 };
      for (const [id, second] of Object.entries(seconds))
        await collection().put(partition, make(id, { createdAt: at(second), [text]: id < 'd' ? 'early' : 'late' }));
      const list = async (filter: object, offset: number, limit: number) =>
        ids(await collection().list(partition, filter, { offset, limit })).join('');
      await expect.poll(() => list({}, 0, 10)).toBe('aedcbf');
      expect(await Promise.all([0, 2, 4, 6].map((offset) => list({}, offset, 2)))).toEqual(['ae', 'dc', 'bf', '']);
      expect(await list({ [text]: 'early' }, 1, 10)).toBe('cb');
      expect(await list({ [text]: 'early', id: 'b' }, 0, 10)).toBe('b');
      expect(await list({ [text]: '' }, 0, 10)).toBe('');
      expect(await list({ [text]: undefined }, 0, 1)).toBe('a');
      expect(await collection().count(partition, { [text]: 'late' }, 10)).toBe(3);
      expect(await collection().count(partition, {}, 4)).toBe(4);
    });

    test.runIf(json)('keeps JSON of any shape and size', async () => {
      const partition = newPartition();
      for (const value of awkwardJson) {
        const record = make('a', { [String(json)]: value });
        await collection().put(partition, record);
        expect(await collection().get(partition, 'a')).toEqual(record);
        await expect.poll(() => collection().list(partition, {}, firstPage)).toEqual([record]);
      }
    });
  });
}
