import type { ComponentChildren, VNode } from 'preact';
import { Icon } from './icon.tsx';

interface PageHeaderProps {
  title: string;
  about?: string;
  back?: { href: string; label: string };
  children?: ComponentChildren;
}

export function PageHeader({ title, about, back, children }: PageHeaderProps): VNode {
  return (
    <div class="page-header">
      <div>
        {back && (
          <a class="back" href={back.href}>
            <Icon name="back" /> {back.label}
          </a>
        )}
        <h1>{title}</h1>
        {about && <p class="muted">{about}</p>}
      </div>
      <div class="row">{children}</div>
    </div>
  );
}
