import { Inject, Injectable } from '@nestjs/common';
import type { ClassOffer, TrainOffer } from '@railseat/contracts';
import { countFree, type Occupancy, tripWithSeatChanges } from '@railseat/seating';
import type { Journey, Run } from '@railseat/timetable';
import { isStopped, openTo } from '../booking/restrictions';
import { SaleRules } from '../booking/sale-rules';
import { itineraryOf } from '../holds/hold-view';
import { POLICY, type Policy } from '../policy/policy';

/** Says what can be bought on a journey, given its run's seats. */
@Injectable()
export class TrainOffers {
  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly rules: SaleRules,
  ) {}

  /** If not, the run is all free and need not be looked up. An open calendar has no end of such runs. */
  mayHaveSold(run: Run, nowMs: number): boolean {
    return nowMs >= this.rules.firstSaleDayMs(run);
  }

  /** Whether a search shows the journey at all. */
  lists({ run, fromStop }: Journey, nowMs: number): boolean {
    return !run.isCalledOff && nowMs < this.rules.closesAtMs(run, fromStop);
  }

  /** With every class that has a fare, or those of them that are among `classes`. */
  offer(
    journey: Journey,
    occupancy: Occupancy,
    nowMs: number,
    classes?: readonly string[],
  ): TrainOffer {
    const { run, fromStop } = journey;
    const opensAtMs = this.rules.opensAtMs(run, fromStop);
    const hasOpened = nowMs >= opensAtMs;
    const open = openTo(run, journey, occupancy);
    const { train, from, to } = itineraryOf(run, journey);
    const offers: ClassOffer[] = [];
    for (const seatClass of run.layout.classes) {
      const offer =
        classes && !classes.includes(seatClass)
          ? undefined
          : this.classOffer(journey, open, seatClass);
      if (offer) offers.push(offer);
    }
    return {
      runId: run.id,
      train,
      aliases:
        run.aliases.length > 0
          ? [run.train, ...run.aliases].filter((name) => name !== train)
          : undefined,
      kind: run.kind || undefined,
      from,
      to,
      onSale: hasOpened && !isStopped(run, journey),
      saleOpensAt: hasOpened ? undefined : run.formatAt(fromStop, opensAtMs),
      classes: offers,
    };
  }

  private classOffer(
    journey: Journey,
    occupancy: Occupancy,
    seatClass: string,
  ): ClassOffer | undefined {
    const { run } = journey;
    const { layout, currency } = run;
    const amount = run.price(journey, seatClass);
    if (amount === undefined) return undefined;
    const seats = layout.seatsOf(seatClass);
    const offer: ClassOffer = {
      class: seatClass,
      available: countFree(occupancy, seats, journey),
      price: { amount, currency },
    };
    for (const [berth, berths] of layout.berthsOf(seatClass)) {
      (offer.berths ??= []).push({
        berth,
        available: countFree(occupancy, berths, journey),
        price: { amount: run.price(journey, seatClass, berth) ?? amount, currency },
      });
    }
    const parts =
      offer.available === 0 &&
      tripWithSeatChanges(occupancy, seats, journey, this.policy.sale.maxSeatChanges);
    if (parts)
      offer.seatChanges = {
        count: parts.length - 1,
        atStops: parts.slice(1).map((part) => part.fromStop),
      };
    return offer;
  }
}
