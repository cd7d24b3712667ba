import { Injectable } from '@nestjs/common';
import { type HoldRequest, isRefusal } from '@railseat/contracts';
import { groupBy, ifUnavailable } from '@railseat/runtime';
import type { Placement } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { SeatPicker } from '../booking/seat-picker';
import { type Place, RedisSeats, type RunClaims } from '../seat-cache/redis-seats';
import { SeatCache } from '../seat-cache/seat-cache';
import { occupancyOf, type SeatPage } from '../seat-cache/seat-pages';

/** A request for something that is on sale. */
export interface Bid {
  readonly request: HoldRequest;
  readonly run: Run;
  /** The seats that Redis has deducted for it. */
  claimed?: readonly Placement[];
  /** The cache has too few seats for it, even without anyone's claims. */
  looksSoldOut?: boolean;
}

interface RunBids {
  readonly run: Run;
  readonly bids: readonly Bid[];
  /** Claimed by others, or by this batch in an earlier round. */
  readonly taken: readonly Place[];
}

const MAX_ROUNDS = 3;

/**
 * Chooses seats and deducts them in Redis. A bid that ends with neither mark, because Redis is down
 * or rivals' claims are in its way, is decided by MySQL alone: a claim may yet come to nothing.
 */
@Injectable()
export class SeatClaimer {
  constructor(
    private readonly cache: SeatCache,
    private readonly redis: RedisSeats,
    private readonly picker: SeatPicker,
  ) {}

  async claim(bids: readonly Bid[]): Promise<void> {
    const byRun = groupBy(bids, (bid) => bid.run.id).values();
    let open = [...byRun].map((ofRun): RunBids => ({
      run: (ofRun[0] as Bid).run,
      bids: ofRun,
      taken: [],
    }));
    for (let round = 1; round <= MAX_ROUNDS && open.length > 0; round++) {
      if (round > 1) this.picker.moveElsewhere();
      open = await this.claimRound(open).catch(ifUnavailable([]));
    }
  }

  /** Gives the runs on which some bid lost. */
  private async claimRound(open: readonly RunBids[]): Promise<RunBids[]> {
    const pages = await this.cache.read(open.map(({ run }) => run.id));
    const plans = open
      .map((group) => ({ group, choices: this.plan(group, pages.get(group.run.id)) }))
      .filter(({ choices }) => choices.size > 0);
    const outcomes = await this.redis.claim(
      plans.map(({ group, choices }) => claimsOf(group.run, choices)),
    );

    return plans.flatMap(({ group, choices }, index) => {
      const { lostHoldIds, claimedByOthers } = outcomes[index] as (typeof outcomes)[number];
      const losers: Bid[] = [];
      for (const [bid, seats] of choices) {
        if (lostHoldIds.has(bid.request.id)) losers.push(bid);
        else bid.claimed = seats;
      }
      if (losers.length === 0) return [];
      const won = [...choices.keys()].flatMap((bid) => placesOf(bid.claimed ?? []));
      return { run: group.run, bids: losers, taken: [...claimedByOthers, ...won] };
    });
  }

  private plan(
    { run, bids, taken }: RunBids,
    pages: readonly SeatPage[] | undefined,
  ): Map<Bid, Placement[]> {
    const committed = occupancyOf(run, pages);
    const planned = committed.fork();
    for (const place of taken) planned.take(place.seat, place);
    const choices = new Map<Bid, Placement[]>();
    for (const bid of bids) {
      const placements = this.picker.pick(run, planned, bid.request);
      if (isRefusal(placements)) {
        bid.looksSoldOut =
          planned.changedPages.size === 0 ||
          isRefusal(this.picker.pick(run, committed, bid.request));
        continue;
      }
      choices.set(bid, placements);
      for (const placement of placements) planned.take(placement.seat.index, placement);
    }
    return choices;
  }
}

function claimsOf(run: Run, choices: ReadonlyMap<Bid, readonly Placement[]>): RunClaims {
  const claims = [...choices].map(([bid, placements]) => ({
    holdId: bid.request.id,
    places: placesOf(placements),
  }));
  return { runId: run.id, legCount: run.stops.length - 1, claims };
}

function placesOf(placements: readonly Placement[]): Place[] {
  return placements.map(({ seat, fromStop, toStop }) => ({ seat: seat.index, fromStop, toStop }));
}
