import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';

const HIGHLIGHT_MS = 6000;

/** A live number. For a while after it changes, it is marked with the difference. */
export function Figure({ value }: { value: number }): VNode {
  const shown = useRef(value);
  const [change, setChange] = useState(0);
  useEffect(() => {
    if (value === shown.current) return undefined;
    setChange(value - shown.current);
    shown.current = value;
    const timer = setTimeout(() => setChange(0), HIGHLIGHT_MS);
    return () => clearTimeout(timer);
  }, [value]);
  const mark = change > 0 ? `+${change}` : `−${-change}`;
  return (
    <span class="figure" data-change={change === 0 ? undefined : mark}>
      {value}
    </span>
  );
}
