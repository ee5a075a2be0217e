import type { Settings } from '@a2a-gateway/cli/api';
import { useState } from 'preact/hooks';
import { hasStatus, unlessMissing } from '../../api/http.ts';
import { useDraft } from '../../workspace/drafts.ts';
import type { Edits } from './settings.ts';

/** An agent, or the defaults, with what was typed laid over it. */
export interface Editing<Row> {
  row: Row | undefined;
  edits: Edits;
  edit(key: string, text: string | undefined): void;
  discard(): void;
  /**
   * Writes over that version only, and says whether more was typed meanwhile, which stays. If someone else came first,
   * theirs takes its place under the edits, and the error says what they changed.
   */
  write(request: (etag: string | null) => Promise<Row | undefined>): Promise<{ hasMore: boolean }>;
}

interface Source<Row> {
  /** Names the draft. */
  name: string;
  loaded: Row | undefined;
  read(): Promise<Row>;
  /** By the keys that edits have. */
  fieldsOf(row: Row): Settings;
  /** These are never written to the browser's storage. */
  secrets: readonly string[];
}

/** It keeps the version that was edited: one that is loaded later would hide a conflict. */
interface Unsaved<Row> {
  base?: Row;
  isGone?: boolean;
  edits: Edits;
}

/** The keys of an agent's own fields start with a dot, so that they cannot be a handler's. */
function describeConflict(before: Settings, after: Settings, edits: Edits): string {
  const keys = Object.keys({ ...before, ...after });
  const changed = keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key])).slice(0, 10);
  const nameOf = (key: string): string => key.replace(/^\./, '');
  const what = changed.length > 0 ? `changed ${changed.map(nameOf).join(', ')}` : 'saved this';
  const clashes = changed
    .filter((key) => edits[key] !== undefined)
    .map((key) => ` Yours would replace their ${nameOf(key)}: ${JSON.stringify(after[key] ?? '').slice(0, 300)}.`);
  return `Someone else ${what} while you had it open, so nothing was done. The form now shows their version with what you typed on top.${clashes.join('')} Check it, and try again.`;
}

function filter(edits: Edits, keeps: (key: string, text: string) => boolean): Edits {
  return Object.fromEntries(Object.entries(edits).filter(([key, text]) => text !== undefined && keeps(key, text)));
}

function unlessEmpty<Row>(unsaved: Unsaved<Row>): Unsaved<Row> | undefined {
  return Object.values(unsaved.edits).some((text) => text !== undefined) ? unsaved : undefined;
}

export function useEditing<Row extends { etag: string }>(source: Source<Row>): Editing<Row> {
  const { name, loaded, read, fieldsOf, secrets } = source;
  const [unsaved, setUnsaved] = useDraft<Unsaved<Row>>(name, { edits: {} }, (whole) =>
    unlessEmpty({ ...whole, edits: filter(whole.edits, (key, text) => text === '' || !secrets.includes(key)) }),
  );
  const [latest, setLatest] = useState<Omit<Unsaved<Row>, 'edits'>>();
  const { base: row = loaded, isGone } = unsaved.base ? unsaved : (latest ?? {});
  const { edits } = unsaved;

  function moveOnto(version: Omit<Unsaved<Row>, 'edits'>, saved: Edits = {}): { hasMore: boolean } {
    let rest: Unsaved<Row> | undefined;
    setLatest(version);
    setUnsaved((now) => {
      rest = unlessEmpty({ ...version, edits: filter(now.edits, (key, text) => text !== saved[key]) });
      return rest;
    });
    return { hasMore: rest !== undefined };
  }

  async function catchUp(mine: Row): Promise<string> {
    const theirs = await read().catch(unlessMissing);
    moveOnto(theirs ? { base: theirs } : { base: mine, isGone: true });
    return theirs
      ? describeConflict(fieldsOf(mine), fieldsOf(theirs), edits)
      : 'Someone else deleted this while you had it open. To add it anew, enter its secrets and save again.';
  }

  return {
    row,
    edits,
    edit: (key, text) =>
      setUnsaved((now) => unlessEmpty({ base: row, isGone, ...now, edits: { ...now.edits, [key]: text } })),
    discard: () => setUnsaved(() => undefined),
    async write(request) {
      try {
        return moveOnto({ base: (await request(row && !isGone ? row.etag : null)) ?? row }, edits);
      } catch (error) {
        throw row && hasStatus(error, 412) ? new Error(await catchUp(row)) : error;
      }
    },
  };
}
