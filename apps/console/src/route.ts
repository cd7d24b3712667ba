import { useEffect, useState } from 'preact/hooks';

/** The page is named by the URL's fragment, as in `#/search?from=VNP`. */
export interface Route {
  readonly path: string;
  readonly query: URLSearchParams;
}

type Query = Readonly<Record<string, string | number>>;

export function currentRoute(): Route {
  const [path, ...query] = location.hash.slice(1).split('?');
  return { path: path || '/', query: new URLSearchParams(query.join('?')) };
}

export function linkTo(path: string, query?: Query): string {
  if (!query) return `#${path}`;
  const pairs = Object.entries(query).map(([name, value]) => [name, String(value)]);
  return `#${path}?${new URLSearchParams(pairs).toString()}`;
}

export function goTo(path: string, query?: Query): void {
  location.hash = linkTo(path, query);
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = (): void => setRoute(currentRoute());
    addEventListener('hashchange', follow);
    return () => removeEventListener('hashchange', follow);
  }, []);
  return route;
}
