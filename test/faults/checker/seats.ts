import {
  byId,
  type Call,
  type Evidence,
  groups,
  type Hold,
  orderIdOf,
  ownedSeats,
  type Train,
} from './evidence';

const SEATS_PER_PAGE = 64;
const VERSION_BYTES = 6;

interface Stretch {
  fromStop: number;
  toStop: number;
}

const overlap = (a: Stretch, b: Stretch) => a.fromStop < b.toStop && b.fromStop < a.toStop;
const holdsOn = (holds: Hold[], runId: string) => holds.filter((hold) => hold.runId === runId);

function legsOf(seat: number, { fromStop, toStop }: Stretch) {
  return Array.from({ length: toStop - fromStop }, (_, at) => `seat ${seat} leg ${fromStop + at}`);
}

function* pairsOf<T>(items: readonly T[]) {
  for (const [at, first] of items.entries())
    for (const second of items.slice(at + 1)) yield [first, second] as const;
}

export function* noLegHasTwoOwners({ holds }: Evidence) {
  const owners = new Map<string, string>();
  for (const hold of holds) {
    for (const leg of ownedSeats(hold).flatMap((owned) => legsOf(owned.seat, owned))) {
      const other = owners.get(`${hold.runId} ${leg}`);
      if (other) yield `${hold.runId} ${leg} is owned by both ${other} and ${hold.id}`;
      owners.set(`${hold.runId} ${leg}`, hold.id);
    }
  }
}

/** Where the operator blocks seats and moves passengers, so that the answers alone prove nothing. */
function managedRuns(calls: readonly Call[]) {
  return new Set(
    calls.filter(({ operation }) => operation === 'block').map((call) => call.request.runId),
  );
}

/** Each ticket that a customer was shown, with the time during which it was theirs for certain. */
function ticketsShown(calls: readonly Call[]) {
  const tickets = new Map<string, any>();
  const callsOf = groups(calls, (call) => call.orderId);
  for (const call of calls.filter(({ outcome }) => outcome === 'succeeded')) {
    const order = call.answer.order ?? call.answer;
    for (const ticket of order.tickets ?? []) {
      if (ticket.status !== 'held' && ticket.status !== 'issued') continue;
      const change = order.changes.find((one: any) => one.newTicketIds.includes(ticket.id));
      const givingUp = (callsOf.get(order.id) ?? []).filter(
        ({ operation, request }) =>
          (operation === 'cancel' && ticket.status === 'held') ||
          request?.ticketIds?.includes(ticket.id),
      );
      const untilMs = Math.min(
        ticket.status === 'held' ? Date.parse((change ?? order).expiresAt) : Infinity,
        ...givingUp.map(({ startMs }) => startMs),
      );
      const known = tickets.get(ticket.id) ?? { fromMs: Infinity, untilMs: -Infinity };
      tickets.set(ticket.id, {
        ...ticket,
        fromMs: Math.min(known.fromMs, call.endMs),
        untilMs: Math.max(known.untilMs, untilMs),
      });
    }
  }
  return [...tickets.values()];
}

/** Finds a double sale from the answers alone, even one that was refunded before the end. */
export function* noSeatWasPromisedTwice({ calls }: Evidence) {
  const managed = managedRuns(calls);
  const unmoved = ticketsShown(calls).filter(({ runId }) => !managed.has(runId));
  const bySeat = groups(unmoved, (one) => `${one.runId} ${one.coach} ${one.seat}`);
  for (const [seat, tickets] of bySeat) {
    for (const [a, b] of pairsOf(tickets)) {
      if (overlap(a, b) && Math.max(a.fromMs, b.fromMs) < Math.min(a.untilMs, b.untilMs))
        yield `${seat} was promised to ${a.id} and ${b.id} at once`;
    }
  }
}

export function* masksAreTheOwnedLegs({ trains, holds, pages }: Evidence) {
  for (const { runId, stopCount } of trains) {
    const owned = holdsOn(holds, runId).flatMap(ownedSeats);
    const unmarked = new Set(owned.flatMap((one) => legsOf(one.seat, one)));
    const bitsPerSeat = Math.ceil((stopCount - 1) / 8) * 8;
    for (const { page, masks } of pages.filter((row) => row.runId === runId)) {
      for (let bit = 0; bit < masks.length * 8; bit++) {
        if (!(masks[Math.floor(bit / 8)]! & (2 ** (bit % 8)))) continue;
        const seat = page * SEATS_PER_PAGE + Math.floor(bit / bitsPerSeat);
        const leg = `seat ${seat} leg ${bit % bitsPerSeat}`;
        if (!unmarked.delete(leg)) yield `${runId} ${leg} is marked as taken and has no owner`;
      }
    }
    for (const leg of unmarked) yield `${runId} ${leg} has an owner and is marked as free`;
  }
}

function freeSeats(train: Train, taken: any[], wanted: Stretch & { class: string }) {
  const inTheWay = taken.filter((one) => one.class === wanted.class && overlap(one, wanted));
  return train.seats[wanted.class]! - new Set(inTheWay.map((one) => one.seat)).size;
}

export function* searchIsExact({ trains, holds, offered }: Evidence) {
  for (const { copy, runId, pairs } of offered) {
    const train = trains.find((one) => one.runId === runId)!;
    const pairCount = (train.stopCount * (train.stopCount - 1)) / 2;
    if (pairs?.length !== pairCount * Object.keys(train.seats).length) {
      yield `${copy} does not list every pair of ${runId}`;
      continue;
    }
    const taken = holdsOn(holds, runId).flatMap(ownedSeats);
    const wrong = pairs.find((pair) => pair.available !== freeSeats(train, taken, pair));
    if (wrong)
      yield `${copy} offers ${JSON.stringify(wrong)} on ${runId}, not ${freeSeats(train, taken, wrong)}`;
  }
}

/** A run that is not loaded may lack pages. */
export function* redisIsACopyOfMysql({ cached, pages }: Evidence) {
  for (const [runId, hash] of cached) {
    if (!hash) yield `Redis does not answer for ${runId}`;
    if (!hash?.checkedAt) continue;
    const stored = pages.filter((row) => row.runId === runId);
    if (Object.keys(hash).filter((field) => /^\d+$/.test(field)).length !== stored.length)
      yield `Redis and MySQL have different pages of ${runId}`;
    for (const { page, version, masks } of stored) {
      const value = hash[page];
      const cachedVersion = value?.readUIntBE(0, VERSION_BYTES);
      if (value && (cachedVersion !== version || !value.subarray(VERSION_BYTES).equals(masks)))
        yield `Redis has version ${cachedVersion} of ${runId} page ${page}, and MySQL ${version}`;
    }
  }
}

/** Counts a seat as taken if any hold may have had it during the call. */
export function* soldOutWasTrue({ calls, trains, holds, orders }: Evidence) {
  const [orderOf, managed] = [byId(orders), managedRuns(calls)];
  const latestEndMs = (hold: Hold, allocation: any) => {
    const lapsedUnannounced = hold.kind === 'change' && hold.status !== 'confirmed';
    if (lapsedUnannounced || ownedSeats(hold).includes(allocation)) return Infinity;
    return orderOf.get(orderIdOf(hold))?.events.at(-1)?.createdAt.getTime() ?? Infinity;
  };
  for (const { operation, answer, request, actor, startMs, endMs } of calls) {
    if (operation !== 'order' || answer?.code !== 'sold-out' || managed.has(request.runId))
      continue;
    const taken = holdsOn(holds, request.runId)
      .filter((hold) => hold.createdAt.getTime() <= endMs)
      .flatMap((hold) =>
        hold.terms.allocations.filter((one: any) => latestEndMs(hold, one) >= startMs),
      );
    const train = trains.find(({ runId }) => runId === request.runId)!;
    const free = freeSeats(train, taken, { ...request, class: request.passengers[0].class });
    if (free >= request.passengers.length)
      yield `${actor} was told "sold out" with ${free} seats free all along`;
  }
}
