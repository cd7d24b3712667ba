import { setFlagsFromString } from 'node:v8';

/**
 * Has V8 collect once the heap is this much over what is live. Left to itself it would wait for
 * 300% on a host with much memory, and for 30% after a quiet spell. A lower share costs more CPU.
 */
export function limitHeapGrowth(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}
