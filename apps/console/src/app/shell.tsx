import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Me } from '../api/account.ts';
import type { Credentials } from '../api/credentials.ts';
import { PartitionApi } from '../api/partition-api.ts';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/states.tsx';
import { useLoad } from '../ui/use-load.ts';
import { hrefOf, type Route } from '../workspace/route.ts';
import { useWorkspace, type Workspace, WorkspaceContext } from '../workspace/workspace.ts';
import { Brand } from './door.tsx';
import { type Page, pages } from './pages.ts';
import { rememberPartition } from './partitions.ts';
import { useFeed } from './use-feed.ts';

interface ShellProps {
  me: Me;
  credentials: Credentials;
  partition: string;
  route: Route;
  expired: boolean;
  expire(credentials: Credentials): void;
  signOut(): void;
}

/** A phone has room for this many tabs, and one for the rest. */
const phoneTabs = 4;

function Navigation({ offered, current }: { offered: Page[]; current: Page | undefined }): VNode {
  const { api, partition, revision, link } = useWorkspace();
  const waiting = useLoad(() => api.call('GET approvals', { query: { limit: 1 } }), '', revision).data?.total ?? 0;
  const [showsAll, setShowsAll] = useState(false);
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${current?.title ?? 'a2a-gateway'} · ${partition}`;
  }, [waiting, current, partition]);

  return (
    <nav aria-label="Pages" class={showsAll ? 'open' : undefined}>
      {offered.map(({ id, title }, index) => (
        <a
          key={id}
          href={link(id)}
          class={index >= phoneTabs ? 'extra' : undefined}
          onClick={() => setShowsAll(false)}
          aria-current={id === current?.id ? 'page' : undefined}
        >
          <Icon name={id} />
          <span>{title}</span>
          {id === 'approvals' && waiting > 0 && <span class="count">{waiting > 99 ? '99+' : waiting}</span>}
        </a>
      ))}
      {offered.length > phoneTabs && (
        <button
          type="button"
          class={current && offered.indexOf(current) >= phoneTabs ? 'more current' : 'more'}
          aria-expanded={showsAll}
          onClick={() => setShowsAll(!showsAll)}
        >
          <Icon name="more" />
          More
        </button>
      )}
    </nav>
  );
}

export function Shell({ me, credentials, partition, route, expired, expire, signOut }: ShellProps): VNode {
  const api = useMemo(
    () => new PartitionApi(partition, credentials, () => expire(credentials)),
    [partition, credentials],
  );
  const { revision, connection } = useFeed(api, !expired);
  const link: Workspace['link'] = (page, params) => hrefOf(page, { partition, ...params });
  const offered = pages.filter((page) => page.isFor(me));
  const current = offered.find(({ id }) => id === (route.page || 'approvals'));

  useEffect(() => rememberPartition(me, partition), [me, partition]);
  // An address without a partition would follow whichever one another tab opens next.
  useEffect(() => {
    if (route.params.partition === undefined) location.replace(link(route.page || 'approvals', route.params));
  }, [route]);

  // A new page starts at its top, for the keyboard and screen readers too.
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [current, route.params.task, route.params.edit, route.params.add, route.params.after]);

  return (
    <WorkspaceContext.Provider value={{ me, partition, api, revision, link }}>
      <div class="shell">
        <header class="sidebar">
          <Brand />
          <a class="partition" href={link('partition', { from: current?.id })} title="Change partition">
            <small>Partition</small>
            <code>{partition}</code>
            <Icon name="switch" />
          </a>
          <Navigation offered={offered} current={current} />
          <p class={`connection ${connection.toLowerCase()}`} role="status">
            {connection}
          </p>
          <div class="account">
            <div>
              <strong title={me.subject}>{me.subject}</strong>
              <small>{me.role}</small>
            </div>
            <button type="button" class="quiet" onClick={signOut} aria-label="Sign out" title="Sign out">
              <Icon name="leave" />
            </button>
          </div>
        </header>
        <main ref={main} tabIndex={-1}>
          {current ? (
            <current.View params={route.params} />
          ) : (
            <div class="page">
              <h1>No such page</h1>
              <Empty icon="warning" title="This page is not available">
                It does not exist, or your role cannot use it. <a href={link('approvals')}>Go to the approvals</a>.
              </Empty>
            </div>
          )}
        </main>
      </div>
    </WorkspaceContext.Provider>
  );
}
