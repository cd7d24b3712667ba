import { Inject, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { type HotKeyList, isRefusal, type Refusal } from '@railseat/contracts';
import { Clock, Loop } from '@railseat/runtime';
import { POLICY, type Policy } from '../policy/policy';
import { OccupancyReader } from '../search/occupancy-reader';
import { type SearchKey, Traffic } from '../search/traffic';
import { TrainSearch } from '../search/train-search';
import { pace } from '../timetable/pace';
import { Pins } from './pins';
import { datesOnSale } from './sale-days';

const PLAN_MS = 2500;
/** Often enough that a run is refreshed before a search would have to wait for it. */
const WARM_MS = 250;
const MAX_WARM_RUNS = 5000;

/** Keeps the runs of pinned and much-searched routes fresh in this process. */
@Injectable()
export class HotKeys implements OnModuleInit, OnModuleDestroy {
  private warmRunIds: string[] = [];
  private readonly loops = [
    new Loop('Finding hot keys', PLAN_MS, () => {
      this.traffic.age();
      return this.list();
    }),
    new Loop('Keeping hot keys warm', WARM_MS, async () => {
      await this.reader.readAll(this.warmRunIds).loading;
    }),
  ];

  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly pins: Pins,
    private readonly traffic: Traffic,
    private readonly search: TrainSearch,
    private readonly reader: OccupancyReader,
    private readonly clock: Clock,
  ) {}

  onModuleInit(): void {
    for (const loop of this.loops) loop.start();
  }

  async onModuleDestroy(): Promise<void> {
    await Promise.all(this.loops.map((loop) => loop.stop()));
  }

  /** Works out afresh what is to be kept warm: pins first, then by traffic. */
  async list(): Promise<HotKeyList> {
    const pins = new Map((await this.pins.all()).map((key) => [key.id, key]));
    const hot = new Map(this.traffic.hottest().map((one) => [one.key.id, one]));
    const found = [...hot.values()].map(({ key }) => key).filter(({ id }) => !pins.has(id));
    const warm = new Set<string>();
    const keys: HotKeyList['keys'] = [];
    const pause = pace();
    for (const { id, from, to, date } of [...pins.values(), ...found]) {
      let warmRuns = 0;
      for (const day of date ? [date] : datesOnSale(this.policy, this.clock.now())) {
        if (warm.size >= MAX_WARM_RUNS) break;
        const listing = this.search.trains({ from, to, date: day });
        const runIds = isRefusal(listing) ? [] : listing.runIds.slice(0, MAX_WARM_RUNS - warm.size);
        for (const runId of runIds) warm.add(runId);
        warmRuns += runIds.length;
        await pause();
      }
      const searchesPerSecond = Math.round((hot.get(id)?.perSecond ?? 0) * 10) / 10;
      keys.push({ from, to, date, pinned: pins.has(id), searchesPerSecond, warmRuns });
    }
    this.warmRunIds = [...warm];
    return { keys };
  }

  async pin(key: SearchKey): Promise<HotKeyList | Refusal> {
    const places = this.search.places(key);
    return isRefusal(places) ? places : ((await this.pins.add(key)) ?? this.list());
  }

  async unpin(key: SearchKey): Promise<HotKeyList> {
    await this.pins.remove(key);
    return this.list();
  }
}
