import { useLayoutEffect, useState } from 'preact/hooks';

export type Params = Record<string, string | undefined>;

/** The location's fragment, `#/{page}?{params}`. Browsers never send it to a server. */
export interface Route {
  page: string;
  params: Params;
}

export function readRoute(): Route {
  const [, page = '', query] = /^#\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { page, params: Object.fromEntries(new URLSearchParams(query)) };
}

export function hrefOf(page: string, params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return given.length > 0 ? `#/${page}?${new URLSearchParams(given)}` : `#/${page}`;
}

export function useRoute(): Route {
  const [route, setRoute] = useState(readRoute);
  useLayoutEffect(() => {
    const update = (): void => setRoute(readRoute());
    addEventListener('hashchange', update);
    return () => removeEventListener('hashchange', update);
  }, []);
  return route;
}
