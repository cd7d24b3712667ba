import { type ImportProgress, invalid, type Refusal, refuse } from '@railseat/contracts';
import { Unavailable } from '@railseat/runtime';
import { type ChildProcess, fork } from 'node:child_process';
import { on } from 'node:events';
import { join } from 'node:path';
import { pace } from '../pace';
import type { CheckedFile } from './checked-file';
import { type PackedFile, unpack, type WorkerInput, type WorkerMessage } from './worker-messages';

const MAX_WORKER_HEAP_MB = 1500;
const WORKER_SEMI_SPACE_MB = 4;

/**
 * Reads and validates a file in a process of its own, so that sales go on meanwhile. A thread would
 * leave the service holding much of the memory that reading took.
 */
export async function readInWorker(
  input: WorkerInput,
  onProgress: (progress: ImportProgress) => void,
  signal: AbortSignal,
): Promise<CheckedFile | Refusal> {
  const worker = fork(join(__dirname, 'import-worker.js'), {
    execArgv: [
      `--max-old-space-size=${MAX_WORKER_HEAP_MB}`,
      `--max-semi-space-size=${WORKER_SEMI_SPACE_MB}`,
    ],
    serialization: 'advanced',
  });
  // Sending fails only when the worker has gone, which its exit tells.
  worker.send(input, () => undefined);
  const result = await resultOf(worker, onProgress, signal).finally(() => worker.kill());
  return 'parcels' in result ? unpack(result as PackedFile, pace()) : result;
}

async function resultOf(
  worker: ChildProcess,
  onProgress: (progress: ImportProgress) => void,
  signal: AbortSignal,
): Promise<PackedFile | Refusal> {
  const messages = on(worker, 'message', { signal, close: ['exit'] });
  for await (const [message] of messages as AsyncIterable<[WorkerMessage]>) {
    if ('packed' in message) return message.packed;
    if ('bug' in message) throw message.bug;
    if ('unreadable' in message) {
      const detail = message.unreadable;
      return { ...invalid([{ pointer: '', detail }]), detail };
    }
    onProgress(message.progress);
  }
  // Node aborts when its heap is full.
  if (worker.signalCode === 'SIGABRT') {
    return refuse('too-large', `Reading the file takes over ${MAX_WORKER_HEAP_MB} MB; split it`);
  }
  throw new Unavailable(
    `Reading the file was ended by ${worker.signalCode ?? 'an error'}; the host may be short of memory`,
  );
}
