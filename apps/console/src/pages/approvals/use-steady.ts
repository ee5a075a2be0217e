import type { RefObject } from 'preact';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';

/** Longer than a double click, and than it takes to notice a change and hold back a click. */
const settleMs = 800;

/** False for a moment after the element appears or moves on the page, when a click may be meant for something else. */
export function useSteady(element: RefObject<HTMLElement | null>): boolean {
  const [top, setTop] = useState<number>();
  const [steady, setSteady] = useState(false);

  function measure(): void {
    const now = element.current?.offsetTop;
    if (now === top) return;
    setTop(now);
    setSteady(false);
  }

  useLayoutEffect(measure);
  // Something above it may grow without rendering this component.
  useEffect(() => {
    const observer = new ResizeObserver(measure);
    observer.observe(document.body);
    const timer = setTimeout(() => setSteady(true), settleMs);
    return () => {
      observer.disconnect();
      clearTimeout(timer);
    };
  }, [top]);
  return steady;
}
