import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** For the controls that stick to the foot of the window. */
const room = 160;

/** Keeps the end of a growing element in view, until the reader scrolls away from it. The result goes back there. */
export function useFollowEnd(element: RefObject<HTMLElement | null>, enabled = true): () => void {
  function showEnd(): void {
    scrollBy(0, Math.max(0, (element.current?.getBoundingClientRect().bottom ?? 0) + room - innerHeight));
  }

  useLayoutEffect(() => {
    const growing = element.current;
    if (!growing || !enabled) return;
    let height: number | undefined;
    const observer = new ResizeObserver(() => {
      const { top, bottom } = growing.getBoundingClientRect();
      const wasInView = height === undefined || (top + height > 0 && top + height <= innerHeight);
      height = bottom - top;
      if (wasInView) showEnd();
    });
    // What the reader unfolds is read from its start.
    const onClick = ({ target }: Event): void => {
      if ((target as Element).closest('summary, [aria-expanded]')) height = Number.POSITIVE_INFINITY;
    };
    observer.observe(growing);
    growing.addEventListener('click', onClick);
    return () => {
      observer.disconnect();
      growing.removeEventListener('click', onClick);
    };
  }, [enabled]);
  return showEnd;
}
