import { UnusableFile, UnusableValue } from '../findings';
import { MAX_STOP_TIMES } from '../limits';
import type { FeedFiles } from './feed-files';
import { type StopTime, timeIn } from './stop-times';
import type { Trip } from './trips';

/** The times at which each repeated trip leaves its first stop. A faulty row adds none. */
export function readFrequencies(
  feed: FeedFiles,
  trips: ReadonlyMap<string, Trip | undefined>,
  stopTimes: ReadonlyMap<Trip, readonly StopTime[]>,
): Map<Trip, Set<number>> {
  const departures = new Map<Trip, Set<number>>();
  let stopCount = 0;
  feed.each(
    'frequencies.txt',
    ['trip_id', 'start_time', 'end_time', 'headway_secs'],
    (field, row) => {
      const trip = trips.get(field('trip_id'));
      if (!trip) return;
      const times = departures.get(trip) ?? new Set();
      departures.set(trip, times);
      feed.context.findings.attempt({ file: 'frequencies.txt', row, train: trip.number }, () => {
        const [start, end] = [timeIn(field, 'start_time'), timeIn(field, 'end_time')];
        const headway = Number(field('headway_secs'));
        if (!(start < end && Number.isInteger(headway) && headway > 0)) {
          throw new UnusableValue(
            'start_time must be before end_time, and headway_secs a positive whole number',
          );
        }
        stopCount +=
          Math.ceil((end - start) / headway) * Math.max(1, stopTimes.get(trip)?.length ?? 0);
        if (stopCount > MAX_STOP_TIMES) {
          throw new UnusableFile(
            `frequencies.txt repeats trips past the limit of ${MAX_STOP_TIMES} stop times.`,
          );
        }
        for (let time = start; time < end; time += headway) times.add(time);
      });
    },
  );
  return departures;
}
