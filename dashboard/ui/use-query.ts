import { useEffect, useRef, useState } from 'preact/hooks';
import { useLocation } from 'preact-iso';
import { type Query, withQuery } from '../api/paths.ts';

const SETTLE_MS = 150;

type SetQuery = (changes: Query, history?: 'push' | 'replace') => void;

export function useQuery(): [query: Partial<Record<string, string>>, setQuery: SetQuery] {
  const { query, route } = useLocation();
  const setQuery: SetQuery = (changes, history = 'push') => {
    const current = Object.fromEntries(new URLSearchParams(location.search));
    route(withQuery(location.pathname, { ...current, ...changes }), history === 'replace');
  };
  return [query, setQuery];
}

/**
 * A parameter that changes with every key or pointer move. The address follows once it settles, since browsers
 * limit how often that may change. `alsoSet` goes with it.
 */
export function useParameter(name: string, alsoSet: Query = {}): [value: string, setValue: (value: string) => void] {
  const [query, setQuery] = useQuery();
  const [draft, setDraft] = useState<string | null>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  function setValue(value: string): void {
    const { pathname } = location;
    setDraft(value);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      if (location.pathname === pathname) setQuery({ ...alsoSet, [name]: value }, 'replace');
      setDraft(null);
    }, SETTLE_MS);
  }
  return [draft ?? query[name] ?? '', setValue];
}
