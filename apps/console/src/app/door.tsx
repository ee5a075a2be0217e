import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';

export function Brand(): VNode {
  return (
    <div class="brand">
      <img src="icon.svg" alt="" width="26" height="26" />
      <span>a2a-gateway</span>
    </div>
  );
}

/** The frame of the steps that come before a partition's pages. */
export function Door({ title, children }: { title: string; children: ComponentChildren }): VNode {
  useEffect(() => {
    document.title = `${title} · a2a-gateway`;
  }, [title]);
  return (
    <main class="door">
      <Brand />
      <div class="card stack">
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
