import type { Keyring } from '../keyring.ts';
import type { EditedCollection } from '../store/records.ts';
import type { Store, TaskLogStore } from '../store/store.ts';
import type { SecretChange, SecretPlaces } from './secret-places.ts';

/** A proxy, as a spread would lose a class's methods. */
function override<T extends object>(target: T, members: Partial<T>): T {
  return new Proxy({} as T, {
    get(_, name) {
      const member: unknown = Reflect.get(members, name) ?? Reflect.get(target, name);
      return typeof member === 'function' ? member.bind(target) : member;
    },
  });
}

/** The same store, which seals secrets on their way in and opens them on their way out. */
export function sealedStore(store: Store, keyring: Keyring, places: SecretPlaces): Store {
  const seal: SecretChange = (value, place) => keyring.seal(value, place);
  const open: SecretChange = (value, place) => keyring.open(value, place);

  function sealedRows<T extends { id: string; updatedAt: Date }>(
    rows: EditedCollection<T>,
    within: (partition: string, record: T, change: SecretChange) => T,
  ): EditedCollection<T> {
    return override(rows, {
      get: (partition, id) => rows.get(partition, id).then((row) => row && within(partition, row, open)),
      list: async (partition, ...rest) =>
        (await rows.list(partition, ...rest)).map((row) => within(partition, row, open)),
      put: (partition, record, ...rest) => rows.put(partition, within(partition, record, seal), ...rest),
      replace: (partition, record, ...rest) => rows.replace(partition, within(partition, record, seal), ...rest),
    });
  }

  return override(store, {
    agents: sealedRows(store.agents, places.inAgent.bind(places)),
    settings: sealedRows(store.settings, places.inSetting.bind(places)),
    log: override<TaskLogStore>(store.log, {
      append: (commit) => store.log.append({ ...commit, body: places.inEntry(commit, commit.body, seal) }),
      read: async (ref, afterSeq) =>
        (await store.log.read(ref, afterSeq)).map(({ seq, body }) => ({ seq, body: places.inEntry(ref, body, open) })),
    }),
  });
}
