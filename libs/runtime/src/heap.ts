import { setFlagsFromString } from 'node:v8';

/**
 * Has V8 collect once the heap is this much over what is live. On a host with much memory it would
 * wait for 300%. A lower share costs more CPU.
 */
export function limitHeapGrowth(percent: number): void {
  setFlagsFromString(`--heap-growing-percent=${percent}`);
}
