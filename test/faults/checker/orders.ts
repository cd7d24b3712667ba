import { byId, type Evidence, groups, orderIdOf, ownedSeats, successes } from './evidence';

const ENDINGS = ['order.paid', 'order.cancelled', 'order.expired'];

export function* everySuccessIsStored(evidence: Evidence) {
  const [orderOf, holdOf] = [byId(evidence.orders), byId(evidence.holds)];
  for (const { actor, answer } of successes(evidence, 'order')) {
    const told = answer.tickets.map((one: any) => [one.coach, one.seat, one.fromStop, one.toStop]);
    const stored = holdOf
      .get(answer.id)
      ?.terms.allocations.map((one: any) => [one.coach, one.label, one.fromStop, one.toStop]);
    if (orderOf.get(answer.id)?.customerId !== actor) yield `Order ${answer.id} is not stored`;
    const wasMoved = holdOf.get(answer.id)?.terms.disruption !== undefined;
    if (!wasMoved && String(told.slice(0, stored?.length)) !== String(stored))
      yield `Order ${answer.id} was given ${told}, and holds ${stored}`;
  }
  for (const { orderId } of successes(evidence, 'cancel')) {
    if (holdOf.get(orderId)?.status !== 'cancelled') yield `Order ${orderId} is not cancelled`;
  }
  for (const { answer } of successes(evidence, 'change')) {
    if (!holdOf.has(answer.changeId)) yield `Change ${answer.changeId} is not stored`;
  }
  for (const { request } of successes(evidence, 'refund')) {
    for (const [holdId, position] of request.ticketIds.map((id: string) => id.split('-'))) {
      if (holdOf.get(holdId)?.terms.allocations[position - 1].returned?.reason !== 'refund')
        yield `Ticket ${holdId}-${position} was refunded, and its seat is not returned`;
    }
  }
}

export function* ordersFollowTheirHolds({ orders, holds }: Evidence) {
  const holdsOf = groups(holds, orderIdOf);
  const seatsOf = (allocations: any[]) =>
    allocations.map((one) => `${one.coach}/${one.label ?? one.seat} ${one.returned?.reason ?? ''}`);
  const summary = (some: any[]) =>
    String(
      some
        .map((one) => `${one.id} ${one.status} ${seatsOf((one.terms ?? one).allocations)}`)
        .sort(),
    );
  for (const { id, contents, status } of orders) {
    const own = holdsOf.get(id) ?? [];
    if (summary(contents.holds) !== summary(own))
      yield `Order ${id} knows of ${summary(contents.holds)}, and there is ${summary(own)}`;
    const hasSeats = own.flatMap(ownedSeats).length > 0;
    if (hasSeats !== ['pending', 'paid'].includes(status))
      yield `Order ${id} is ${status}, and has ${hasSeats ? 'seats' : 'no seat'}`;
  }
}

export function* ordersAreWhole(evidence: Evidence) {
  const holdOf = byId(evidence.holds);
  for (const { answer, request } of successes(evidence, 'order')) {
    const wanted = request.passengers.map((one: any) => [
      one.class,
      request.fromStop,
      request.toStop,
    ]);
    const held = holdOf
      .get(answer.id)
      ?.terms.allocations.map((one: any) => [one.class, one.fromStop, one.toStop]);
    if (String(held) !== String(wanted)) yield `Order ${answer.id} holds ${held}, not ${wanted}`;
  }
}

/** An attempt that got no answer may have succeeded after a later one was refused. */
export function* refusalsLeaveNothing({ calls, holds }: Evidence) {
  const buyers = new Set(
    holds.filter(({ kind }) => kind === 'order').map(({ terms }) => terms.customerId),
  );
  const orderCalls = calls.filter(({ operation }) => operation === 'order');
  for (const [actor, own] of groups(orderCalls, (call) => call.actor)) {
    const refused = own.every((call) => call.outcome === 'refused' && call.attempts.length === 1);
    if (refused && buyers.has(actor)) yield `${actor} was refused, and has a hold`;
  }
}

export function* everyLiveHoldHasAnOrder({ holds, orders }: Evidence) {
  const orderOf = byId(orders);
  for (const hold of holds) {
    if (hold.kind !== 'block' && ownedSeats(hold).length > 0 && !orderOf.has(orderIdOf(hold)))
      yield `Hold ${hold.id} keeps seats and has no order`;
  }
}

export function* eachKeyHasOneEffect({ orders, holds, calls }: Evidence) {
  const placed = orders.filter(({ contents }) => contents.holds[0].kind === 'order');
  for (const [customer, own] of groups(placed, (order) => order.customerId)) {
    if (own.length > 1) yield `${customer} used one key, and has ${own.length} orders`;
  }
  const keyed = calls.filter(({ key }) => key !== undefined);
  for (const [key, repeats] of groups(keyed, (call) => `${call.actor} ${call.key}`)) {
    const succeeded = repeats.filter(({ outcome }) => outcome === 'succeeded');
    const effects = succeeded.map(({ answer }) => answer.id ?? JSON.stringify(answer.amount));
    if (new Set(effects).size > 1) yield `Key ${key} was answered with ${effects}`;
    const firstSuccessMs = Math.min(...succeeded.map(({ endMs }) => endMs));
    for (const { outcome, startMs, answer } of repeats) {
      if (outcome === 'refused' && startMs >= firstSuccessMs)
        yield `Key ${key} succeeded, and was then told ${answer.code}`;
    }
  }
  const changeCalls = groups(
    keyed.filter((call) => call.operation === 'change'),
    (call) => call.orderId,
  );
  for (const [orderId, changes] of groups(
    holds.filter(({ kind }) => kind === 'change'),
    orderIdOf,
  )) {
    const keys = new Set(changeCalls.get(orderId)?.map(({ key }) => key));
    if (keys.size > 0 && changes.length > keys.size)
      yield `Order ${orderId} has ${changes.length} changes from ${keys.size} keys`;
  }
}

export function* holdsEndOnceAndNeverEarly(evidence: Evidence) {
  const holdOf = byId(evidence.holds);
  for (const { id, events, status } of evidence.orders) {
    const endings = events.filter(({ type }) => ENDINGS.includes(type));
    if (endings.length !== (status === 'pending' ? 0 : 1))
      yield `Order ${id} is ${status} after [${endings.map(({ type }) => type)}]`;
    if (status === 'expired' && endings[0]!.createdAt < holdOf.get(id)?.terms.expiresAtMs)
      yield `Order ${id} expired early`;
    if (status === 'cancelled' && !evidence.askedToCancel.has(id))
      yield `Order ${id} was cancelled unasked`;
  }
  for (const { orderId } of successes(evidence, 'pay')) {
    if (holdOf.get(orderId)?.status !== 'confirmed') yield `Order ${orderId} was paid, and lost`;
  }
}

export function* everyHoldEnds({ holds }: Evidence) {
  for (const { id, status, kind } of holds)
    if (status === 'held' && kind !== 'block') yield `Hold ${id} is still held`;
}
