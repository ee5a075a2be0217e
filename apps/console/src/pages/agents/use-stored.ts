import type { Settings } from '@a2a-gateway/cli/api';
import { useRef, useState } from 'preact/hooks';
import { hasStatus } from '../../api/http.ts';

/** The version of an agent, or of the defaults, that a form's edits are laid over. */
export interface Stored<Row> {
  row: Row | undefined;
  /**
   * Writes over that version only. If someone else came first, theirs takes its place under the edits, and the error
   * says what they changed.
   */
  write(request: (etag: string | null) => Promise<Row | undefined>): Promise<void>;
}

function describeConflict(before: Settings, after: Settings): string {
  const keys = Object.keys({ ...before, ...after });
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]));
  const what = changed.length > 0 ? `changed ${changed.slice(0, 10).join(', ')}` : 'saved this';
  return `Someone else ${what} while you had it open, so nothing was done. The form now shows their version with what you typed on top. Check it, and try again.`;
}

/** It keeps the first `loaded`: one that is loaded later, after a new sign-in, would hide a conflict. */
export function useStored<Row extends { etag: string }>(
  loaded: Row | undefined,
  read: () => Promise<Row>,
  fieldsOf: (row: Row) => Settings,
): Stored<Row> {
  const first = useRef(loaded);
  first.current ??= loaded;
  const [{ row = first.current, isGone = false }, setLatest] = useState<{ row?: Row; isGone?: boolean }>({});

  async function catchUp(): Promise<string> {
    try {
      const theirs = await read();
      setLatest({ row: theirs });
      return describeConflict(row ? fieldsOf(row) : {}, fieldsOf(theirs));
    } catch (error) {
      if (!hasStatus(error, 404)) throw error;
      setLatest({ row, isGone: true });
      return 'Someone else deleted this while you had it open. To add it anew, enter its secrets and save again.';
    }
  }

  return {
    row,
    async write(request) {
      try {
        setLatest({ row: (await request(row && !isGone ? row.etag : null)) ?? row });
      } catch (error) {
        throw row && hasStatus(error, 412) ? new Error(await catchUp()) : error;
      }
    },
  };
}
