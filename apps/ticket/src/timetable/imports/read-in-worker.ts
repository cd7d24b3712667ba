import { type ImportProgress, invalid, type Refusal, refuse } from '@railseat/contracts';
import { on } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { pace } from '../pace';
import type { CheckedFile } from './checked-file';
import { type PackedFile, unpack, type WorkerInput, type WorkerMessage } from './worker-messages';

const MAX_WORKER_HEAP_MB = 1500;
const WORKER_YOUNG_HEAP_MB = 16;

/** Reads and validates a file on a thread of its own, so that sales go on meanwhile. */
export async function readInWorker(
  input: WorkerInput,
  onProgress: (progress: ImportProgress) => void,
  signal: AbortSignal,
): Promise<CheckedFile | Refusal> {
  const worker = new Worker(join(__dirname, 'import-worker.js'), {
    workerData: input,
    resourceLimits: {
      maxOldGenerationSizeMb: MAX_WORKER_HEAP_MB,
      maxYoungGenerationSizeMb: WORKER_YOUNG_HEAP_MB,
    },
  });
  const result = await resultOf(worker, onProgress, signal).finally(() => worker.terminate());
  return 'parcels' in result ? unpack(result as PackedFile, pace()) : result;
}

async function resultOf(
  worker: Worker,
  onProgress: (progress: ImportProgress) => void,
  signal: AbortSignal,
): Promise<PackedFile | Refusal> {
  const messages = on(worker, 'message', { signal, close: ['exit'] });
  try {
    for await (const [message] of messages as AsyncIterable<[WorkerMessage]>) {
      if ('packed' in message) return message.packed;
      if ('progress' in message) onProgress(message.progress);
      else
        return {
          ...invalid([{ pointer: '', detail: message.unreadable }]),
          detail: message.unreadable,
        };
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return refuse('too-large', `Reading the file takes over ${MAX_WORKER_HEAP_MB} MB; split it`);
  }
  throw new Error('The import worker ended without an answer');
}
