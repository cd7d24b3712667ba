import { orderIdOfHold, type RunTicket, ticketIdOf } from '@railseat/contracts';
import type { Allocation, Hold } from '../holds/hold';

export function ticketOf({ id, status, terms }: Hold, allocation: Allocation): RunTicket {
  return {
    ticketId: ticketIdOf(id, terms.allocations.indexOf(allocation)),
    orderId: orderIdOfHold({ id, change: terms.change }),
    status: status === 'held' ? 'held' : 'issued',
    fromStop: allocation.fromStop,
    toStop: allocation.toStop,
    class: allocation.class,
    coach: allocation.coach,
    seat: allocation.label,
  };
}
