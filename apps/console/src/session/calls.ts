import { useEffect, useState } from 'preact/hooks';

export const LIVE_INTERVAL_MS = 1500;

export interface Loaded<Value> {
  /** Kept while a refresh fails. */
  readonly value?: Value;
  readonly error?: Error;
  readonly refresh: () => void;
}

/** Loads again when `key` changes, and after every `intervalMs` while the tab is in view. */
export function useLoad<Value>(
  key: string,
  load: () => Promise<Value>,
  intervalMs?: number,
): Loaded<Value> {
  const [state, setState] = useState<{ key: string; value?: Value; error?: Error }>({ key });
  const [refreshes, setRefreshes] = useState(0);
  useEffect(() => {
    let current = true;
    let timer: number | undefined;
    const poll = async (isFirst: boolean): Promise<void> => {
      try {
        if (isFirst || !document.hidden) {
          const value = await load();
          if (current) setState({ key, value });
        }
      } catch (error) {
        if (current)
          setState((old) => ({ ...(old.key === key && old), key, error: error as Error }));
      }
      if (current && intervalMs) timer = setTimeout(() => void poll(false), intervalMs);
    };
    void poll(true);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, refreshes, intervalMs]);
  return { ...(state.key === key && state), refresh: () => setRefreshes((count) => count + 1) };
}

export interface Action {
  readonly busy: boolean;
  readonly error?: Error;
  /** Does nothing while the last is still running. */
  readonly run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ busy: false });
  const run: Action['run'] = (work) => {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: error as Error }),
    );
  };
  return { ...state, run };
}
