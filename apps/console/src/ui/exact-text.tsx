import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { splitExactly } from './split-exactly.ts';

/** Text that a person decides on, with nothing in it hidden or reordered. */
export function ExactText({ text }: { text: string }): VNode {
  return useMemo(
    () => (
      <>
        {splitExactly(text).map(({ kind, text }) => {
          if (kind === 'plain') return text;
          return kind === 'hidden' ? <mark title="Invisible characters">{text}</mark> : <bdi>{text}</bdi>;
        })}
      </>
    ),
    [text],
  );
}
