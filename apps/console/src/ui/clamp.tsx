import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** Shows as much as its style has room for, and offers the rest. */
export function Clamp({ children }: { children: ComponentChildren }): VNode {
  const content = useRef<HTMLDivElement>(null);
  const [isCut, setCut] = useState(false);
  const [isOpen, setOpen] = useState(false);

  useLayoutEffect(() => {
    const inner = content.current as HTMLElement;
    const measure = (): void => setCut(inner.offsetHeight > (inner.parentElement?.clientHeight ?? 0) + 1);
    const observer = new ResizeObserver(measure);
    observer.observe(inner);
    measure();
    return () => observer.disconnect();
  }, [isOpen]);

  return (
    <div class={isOpen ? 'clamp open' : 'clamp'}>
      <div class="window">
        <div ref={content}>{children}</div>
      </div>
      {(isCut || isOpen) && (
        <button type="button" class="link" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
