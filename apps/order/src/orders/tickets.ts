import {
  type AllocationView,
  type HoldView,
  invalid,
  type Refusal,
  ticketIdOf,
  type TicketView,
} from '@railseat/contracts';
import type { Order, OrderStatus } from './order';

export interface Ticket {
  readonly id: string;
  readonly status: TicketView['status'];
  readonly hold: HoldView;
  readonly allocation: AllocationView;
}

type Holds = Order['contents']['holds'];

export function ticketsOf(holds: Holds): Ticket[] {
  const tickets: Ticket[] = [];
  for (const hold of holds) {
    for (const [index, allocation] of hold.allocations.entries()) {
      tickets.push({
        id: ticketIdOf(hold.id, index),
        status: ticketStatusOf(holds, hold, allocation),
        hold,
        allocation,
      });
    }
  }
  return tickets;
}

/** An order's status follows from its holds, which `ticket` alone decides. */
export function statusOf(holds: Holds): OrderStatus {
  const [{ status }] = holds;
  if (status === 'held') return 'pending';
  if (status !== 'confirmed') return status;
  return ticketsOf(holds).some((ticket) => ticket.status === 'issued') ? 'paid' : 'refunded';
}

/** Whether the allocation's fare has been paid back, as opposed to being put towards a change. */
export function isRefunded({ returned }: AllocationView): boolean {
  return returned !== undefined && returned.reason !== 'changed';
}

function ticketStatusOf(
  holds: Holds,
  hold: HoldView,
  allocation: AllocationView,
): Ticket['status'] {
  if (hold.status === 'held') return 'held';
  if (hold.status !== 'confirmed') return 'void';
  if (isRefunded(allocation)) return 'refunded';
  // Read from the change's own view, so that the old and the new ticket switch in one step.
  const isReplacedBy = ({ status, change }: HoldView): boolean =>
    status === 'confirmed' &&
    change?.replaces.id === hold.id &&
    change.replaces.passengers.includes(allocation.passenger);
  return holds.some(isReplacedBy) ? 'changed' : 'issued';
}

/** The named tickets, in the order's own order. One who changes seats must name all their parts. */
export function namedTickets(order: Order, ticketIds: readonly string[]): Ticket[] | Refusal {
  const all = ticketsOf(order.contents.holds);
  const named = all.filter((ticket) => ticketIds.includes(ticket.id));
  const unknown = ticketIds.findIndex((id) => !named.some((ticket) => ticket.id === id));
  if (unknown >= 0)
    return invalid([{ pointer: `/ticketIds/${unknown}`, detail: 'is not a ticket of this order' }]);
  const missing = all.find(
    (ticket) =>
      !named.includes(ticket) &&
      named.some(
        ({ hold, allocation }) =>
          hold === ticket.hold && allocation.passenger === ticket.allocation.passenger,
      ),
  );
  if (!missing) return named;
  return invalid([
    { pointer: '/ticketIds', detail: `must include ${missing.id}, another part of the same trip` },
  ]);
}

export function passengersOf(tickets: readonly Ticket[]): number[] {
  return [...new Set(tickets.map(({ allocation }) => allocation.passenger))];
}
