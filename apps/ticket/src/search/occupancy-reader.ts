import { Injectable } from '@nestjs/common';
import { Batcher } from '@railseat/runtime';
import type { Occupancy } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { LRUCache } from 'lru-cache';
import { SeatCache } from '../seat-cache/seat-cache';
import { occupancyOf } from '../seat-cache/seat-pages';

const MAX_AGE_MS = 500;
const MAX_RUNS = 10_000;
const MAX_BATCH = 1000;
const MAX_QUEUE = 50_000;

/** Seat state for searches: a moment old at most, and never behind this copy's own commits. */
@Injectable()
export class OccupancyReader {
  private readonly recent = new LRUCache<string, Promise<Occupancy>>({
    max: MAX_RUNS,
    ttl: MAX_AGE_MS,
  });
  private readonly batcher = new Batcher({
    name: 'seat reads',
    maxBatch: MAX_BATCH,
    maxQueue: MAX_QUEUE,
    run: async (runs: Run[]) => {
      const pages = await this.cache.read([...new Set(runs.map((run) => run.id))]);
      return runs.map((run) => occupancyOf(run, pages.get(run.id)));
    },
  });

  constructor(private readonly cache: SeatCache) {
    cache.onCommit((runId) => this.recent.delete(runId));
  }

  read(run: Run): Promise<Occupancy> {
    let reading = this.recent.get(run.id);
    if (!reading) this.recent.set(run.id, (reading = this.batcher.submit(run)));
    return reading;
  }
}
