import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { splitExactly } from './split-exactly.ts';

/** Text that a person decides on, with nothing in it hidden or reordered. In `prose`, words keep their own direction. */
export function ExactText({ text, prose }: { text: string; prose?: boolean }): VNode {
  return useMemo(
    () => (
      <>
        {splitExactly(text).map(({ kind, text }) => {
          if (kind === 'hidden') return <mark title="Invisible characters">{text}</mark>;
          return kind === 'plain' || prose ? text : <bdi>{text}</bdi>;
        })}
      </>
    ),
    [text, prose],
  );
}
