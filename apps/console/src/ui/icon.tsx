import type { VNode } from 'preact';

const paths = {
  approvals: 'M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5',
  tasks: 'M9 6h11M9 12h11M9 18h11M4.5 6h.5M4.5 12h.5M4.5 18h.5',
  agents: 'M7 8h10a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3v-5a3 3 0 0 1 3-3zM12 8V4M9 13v1M15 13v1',
  playground: 'M6 5h12a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-6l-5 4v-4H6a2 2 0 0 1-2-2V7a2 2 0 0 1 2-2z',
  keys: 'M12 16a4 4 0 1 1-8 0 4 4 0 0 1 8 0zM11 13l8-8M16 8l3 3',
  defaults: 'M4 8h9M17 8h3M4 16h3M11 16h9M17 8a2 2 0 1 1-4 0 2 2 0 0 1 4 0zM11 16a2 2 0 1 1-4 0 2 2 0 0 1 4 0z',
  usage: 'M5 20V11M12 20V4M19 20v-6',
  audit: 'M7 3h7l4 4v14H7zM10 12h5M10 16h5',
  tenants: 'M4 20V8h7v12M11 20V4h9v16M3 20h18M15 8h1M15 12h1M7 12h1',
  more: 'M5 12h.5M12 12h.5M19 12h.5',
  attach: 'M19 11l-7 7a4.5 4.5 0 0 1-6.5-6.5l7-7a3 3 0 0 1 4.5 4.5l-7 7a1.5 1.5 0 0 1-2-2l6-6',
  warning: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM12 7.5V13M12 16.5v.1',
  clock: 'M21 12a9 9 0 1 1-18 0 9 9 0 0 1 18 0zM12 7v5l3 2',
  switch: 'M8 9l4-4 4 4M8 15l4 4 4-4',
  next: 'M9 6l6 6-6 6',
  back: 'M15 6l-6 6 6 6',
  leave: 'M10 5H5v14h5M10 12h10M16 8l4 4-4 4',
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
