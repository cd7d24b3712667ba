import type { Pause } from '@railseat/timetable';
import { setImmediate } from 'node:timers/promises';

/** An order takes several turns of the event loop, and each can wait this long. */
const SLICE_MS = 2;

/** Lets searches and orders through during long work. `between` runs after each slice. */
export function pace(between?: () => Promise<void>): Pause {
  let sliceEndMs = performance.now() + SLICE_MS;
  const rest = async (): Promise<void> => {
    await setImmediate();
    await between?.();
    sliceEndMs = performance.now() + SLICE_MS;
  };
  return () => (performance.now() < sliceEndMs ? undefined : rest());
}
