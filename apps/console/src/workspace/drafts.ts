import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useWorkspace } from './workspace.ts';

export type SetDraft<Value> = (change: (last: Value) => Value | undefined) => void;

const values = new Map<string, unknown>();
const changes = new EventTarget();
let generation = 0;

export function forgetDrafts(): void {
  values.clear();
  generation += 1;
}

function keyOf(partition: string, name: string): string {
  return `a2a-gateway.draft.${JSON.stringify([partition, name])}`;
}

export function renameDraft(partition: string, from: string, to: string): void {
  const [old, key] = [keyOf(partition, from), keyOf(partition, to)];
  values.set(key, values.get(old));
  store(key, JSON.parse(sessionStorage.getItem(old) ?? 'null'));
  values.delete(old);
  store(old, undefined);
}

function store(key: string, value: unknown): void {
  sessionStorage.removeItem(key);
  try {
    if (value !== undefined) sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full, so this draft lasts only until a reload.
  }
}

/**
 * State that outlasts its page, a reload and a new sign-in. It belongs to the tab and the partition, and ends at a
 * sign-out or when it is set to `undefined`. What `storable` leaves out, such as a secret, stays in memory.
 */
export function useDraft<Value>(
  name: string,
  empty: Value,
  storable: (value: Value) => Value | undefined = (value) => value,
): [Value, SetDraft<Value>] {
  const key = keyOf(useWorkspace().partition, name);
  const born = useRef(generation).current;
  const [, setVersion] = useState(0);
  useLayoutEffect(() => {
    const render = (): void => setVersion((version) => version + 1);
    changes.addEventListener(key, render);
    return () => changes.removeEventListener(key, render);
  }, [key]);

  function read(): Value {
    if (!values.has(key)) values.set(key, JSON.parse(sessionStorage.getItem(key) ?? 'null'));
    return (values.get(key) ?? empty) as Value;
  }

  return [
    read(),
    (change) => {
      // A reply or a clean-up can come after a sign-out, and must leave nothing for the next person.
      if (born !== generation) return;
      const value = change(read());
      values.set(key, value);
      store(key, value === undefined ? undefined : storable(value));
      changes.dispatchEvent(new Event(key));
    },
  ];
}
