import { useLayoutEffect, useState } from 'preact/hooks';
import { useWorkspace } from './workspace.ts';

export type SetDraft<Value> = (change: (last: Value) => Value | undefined) => void;

const values = new Map<string, unknown>();
const changes = new EventTarget();

export function forgetDrafts(): void {
  values.clear();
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
  const key = `a2a-gateway.draft.${JSON.stringify([useWorkspace().partition, name])}`;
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
      const value = change(read());
      values.set(key, value);
      store(key, value === undefined ? undefined : storable(value));
      changes.dispatchEvent(new Event(key));
    },
  ];
}
