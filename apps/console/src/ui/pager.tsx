import type { ComponentChildren, VNode } from 'preact';
import type { Params } from '../workspace/route.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** The cursors that led to this page of a list. They are in the address, so that Back returns to it. */
export function cursorsOf({ after }: Params): string[] {
  return after ? after.split(' ') : [];
}

interface PagerProps {
  page: string;
  params: Params;
  next: string | null;
  children?: ComponentChildren;
}

export function Pager({ page, params, next, children }: PagerProps): VNode {
  const { link } = useWorkspace();
  const cursors = cursorsOf(params);
  const go = (to: string[]): void => location.assign(link(page, { ...params, after: to.join(' ') }));
  return (
    <div class="row between">
      <p class="muted">{children}</p>
      <div class="row">
        <button type="button" disabled={cursors.length === 0} onClick={() => go(cursors.slice(0, -1))}>
          Newer
        </button>
        <button type="button" disabled={!next} onClick={() => go([...cursors, next ?? ''])}>
          Older
        </button>
      </div>
    </div>
  );
}
