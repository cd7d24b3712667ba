import type { ClassOffer } from '@railseat/contracts';
import { countFree, type Occupancy, type Stretch } from '@railseat/seating';
import type { Run } from '@railseat/timetable';

/** The classes that have a fare for the stretch, each with its free seats. */
export function classOffers(
  run: Run,
  occupancy: Occupancy,
  stretch: Stretch,
  classes: readonly string[],
): ClassOffer[] {
  const { layout, currency } = run;
  const offers: ClassOffer[] = [];
  for (const seatClass of classes) {
    const amount = run.price(stretch, seatClass);
    if (amount === undefined) continue;
    const available = countFree(occupancy, layout.seatsOf(seatClass), stretch);
    const offer: ClassOffer = { class: seatClass, available, price: { amount, currency } };
    for (const [berth, seats] of layout.berthsOf(seatClass)) {
      (offer.berths ??= []).push({
        berth,
        available: countFree(occupancy, seats, stretch),
        price: { amount: run.price(stretch, seatClass, berth) ?? amount, currency },
      });
    }
    offers.push(offer);
  }
  return offers;
}
