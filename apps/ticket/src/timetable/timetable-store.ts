import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '@railseat/mysql';
import { log, Loop } from '@railseat/runtime';
import { Timetable } from '@railseat/timetable';
import { pace } from './pace';
import { FIRST_REVISION, readChanges, readHead } from './timetable-log';

const POLL_MS = 400;

interface Loaded {
  readonly timetable: Timetable;
  readonly stamp: string;
}

/** This copy's timetable, in memory. It follows what any copy publishes. */
@Injectable()
export class TimetableStore implements OnModuleInit, OnModuleDestroy {
  private loaded: Loaded = { timetable: Timetable.EMPTY, stamp: FIRST_REVISION.stamp };
  private expected?: Loaded;
  private latest: Promise<unknown> = Promise.resolve();
  private waiting?: Promise<Timetable>;
  private readonly poll = new Loop('Following the timetable', POLL_MS, () => this.refresh());

  constructor(private readonly database: Database) {}

  get current(): Timetable {
    return this.loaded.timetable;
  }

  async onModuleInit(): Promise<void> {
    await this.refresh();
    this.poll.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.poll.stop();
  }

  /** Sees whatever was committed before the call. Callers share the next load that has not begun. */
  refresh(): Promise<Timetable> {
    if (!this.waiting) {
      this.waiting = this.latest.then(() => {
        this.waiting = undefined;
        return this.load();
      });
      this.latest = this.waiting.catch(() => undefined);
    }
    return this.waiting;
  }

  /** Says what this copy is about to commit, so that it need not be read back and built again. */
  expect(timetable: Timetable, stamp: string): void {
    this.expected = { timetable, stamp };
  }

  private async load(): Promise<Timetable> {
    const { timetable, stamp } = this.loaded;
    const head = await readHead(this.database, { revision: timetable.revision, stamp });
    if (head.stamp === stamp) return timetable;
    if (head.stamp === this.expected?.stamp) {
      this.loaded = this.expected;
      this.expected = undefined;
      return this.current;
    }
    if (!head.descends) log.warn('The stored timetable has gone back, so it is loaded afresh');
    const base = head.descends ? timetable : Timetable.EMPTY;
    const pause = pace();
    const changes = await readChanges(this.database, base.revision, head.revision, pause);
    this.loaded = { timetable: await base.with(changes, head.revision, pause), stamp: head.stamp };
    return this.current;
  }
}
