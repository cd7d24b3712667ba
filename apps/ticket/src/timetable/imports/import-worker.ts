import { readTimetableFile } from '@railseat/timetable-files';
import { checkFile } from './checked-file';
import { pack, type WorkerInput, type WorkerMessage } from './worker-messages';

function send(message: WorkerMessage): void {
  process.send?.(message);
}

async function readAndCheck({ bytes, options, consists }: WorkerInput): Promise<void> {
  const reading = await readTimetableFile(
    bytes,
    options,
    ({ file, rows }) => send({ progress: { step: 'reading', done: rows, file } }),
    consists,
  );
  if (reading.refused) send({ unreadable: reading.reason });
  else send({ packed: pack(checkFile(reading, (progress) => send({ progress }))) });
}

// Listening keeps the process alive until the service ends it, or has itself gone.
process.on('message', (input: WorkerInput) => {
  readAndCheck(input).catch((bug: unknown) => send({ bug }));
});
