import { readTimetableFile } from '@railseat/timetable-files';
import { parentPort, workerData } from 'node:worker_threads';
import { checkFile } from './checked-file';
import { pack, type WorkerInput, type WorkerMessage } from './worker-messages';

function send(message: WorkerMessage, transfer: ArrayBuffer[] = []): void {
  parentPort?.postMessage(message, transfer);
}

async function readAndCheck({ bytes, options, consists }: WorkerInput): Promise<void> {
  const reading = await readTimetableFile(
    bytes,
    options,
    ({ file, rows }) => send({ progress: { step: 'reading', done: rows, file } }),
    consists,
  );
  if (reading.refused) {
    send({ unreadable: reading.reason });
    return;
  }
  const packed = pack(checkFile(reading, (progress) => send({ progress })));
  send(
    { packed },
    packed.parcels.map(({ json }) => json.buffer),
  );
}

// A rejection reaches the service as the worker's `error` event.
void readAndCheck(workerData as WorkerInput);
