import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { useSession } from '../session/session';

const TICK_MS = 250;

export function Countdown({ until }: { until: string }): VNode {
  const { now } = useSession();
  const secondsLeft = (): number => Math.max(0, Math.floor((Date.parse(until) - now()) / 1000));
  const [seconds, setSeconds] = useState(secondsLeft);
  useEffect(() => {
    const timer = setInterval(() => setSeconds(secondsLeft()), TICK_MS);
    return () => clearInterval(timer);
  }, [until]);
  return (
    <strong class="countdown" role="timer">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')}
    </strong>
  );
}
