import { type DomainEvent, INVENTORY_TOPIC } from '@railseat/contracts';
import type { Occupancy, Seat } from '@railseat/seating';
import type { Run } from '@railseat/timetable';
import { randomUUID } from 'node:crypto';

/** `run.sold-out` for each class that has gained a full leg, and `run.reopened` for each that lost one. */
export function fullLegEvents(run: Run, before: Occupancy, after: Occupancy): DomainEvent[] {
  return run.layout.classes.flatMap((seatClass) => {
    const seats = run.layout.seatsOf(seatClass);
    const [was, fullLegs] = [fullLegsOf(before, seats), fullLegsOf(after, seats)];
    const eventOf = (type: string, legs: number[]): DomainEvent[] => {
      if (legs.length === 0) return [];
      const { id: runId, train, date } = run;
      const payload = { runId, train, date, class: seatClass, legs, fullLegs };
      return [{ id: randomUUID(), topic: INVENTORY_TOPIC, key: runId, type, payload }];
    };
    return [
      ...eventOf('run.reopened', without(was, fullLegs)),
      ...eventOf('run.sold-out', without(fullLegs, was)),
    ];
  });
}

/** The legs on which every one of the seats is taken. Leg `n` leaves stop `n`. */
function fullLegsOf(occupancy: Occupancy, seats: readonly Seat[]): number[] {
  const full: number[] = [];
  for (let leg = 0; leg < occupancy.legCount;) {
    const free = seats.find((seat) => occupancy.nextTakenLeg(seat.index, leg, leg + 1) > leg);
    // One free seat settles every leg of its gap.
    if (free) leg = occupancy.nextTakenLeg(free.index, leg);
    else full.push(leg++);
  }
  return full;
}

function without(legs: readonly number[], others: readonly number[]): number[] {
  return legs.filter((leg) => !others.includes(leg));
}
