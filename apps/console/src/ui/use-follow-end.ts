import type { RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

/** Keeps the end of a growing element in view, until the reader scrolls away from it. */
export function useFollowEnd(element: RefObject<HTMLElement | null>, enabled = true): void {
  useLayoutEffect(() => {
    const growing = element.current;
    if (!growing || !enabled) return;
    let height: number | undefined;
    const observer = new ResizeObserver(() => {
      const { top, bottom } = growing.getBoundingClientRect();
      const wasInView = height === undefined || (top + height > 0 && top + height <= innerHeight);
      height = bottom - top;
      // The room is for the controls that stick to the foot of the window.
      if (wasInView) scrollBy(0, Math.max(0, bottom + 160 - innerHeight));
    });
    observer.observe(growing);
    return () => observer.disconnect();
  }, [enabled]);
}
