import type { VNode } from 'preact';
import type { Editing } from './use-editing.ts';

/** Edits outlast the page, so the form says when it differs from what is stored. */
export function Unsaved({ edits, discard }: Pick<Editing<unknown>, 'edits' | 'discard'>): VNode | null {
  if (Object.keys(edits).length === 0) return null;
  return (
    <span class="muted">
      Unsaved changes.{' '}
      <button type="button" class="link" onClick={discard}>
        Discard
      </button>
    </span>
  );
}
