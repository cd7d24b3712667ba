import { failuresAreAnsweredProperly } from './answers';
import { changesAreAnnounced, eventsArriveInOrder } from './events';
import type { Evidence } from './evidence';
import { moneyIsTicketsOrRefunds, paymentsAreAsAnswered } from './money';
import * as orders from './orders';
import * as seats from './seats';

export interface Violation {
  promise: string;
  /** Whether no wait can excuse it. */
  final: boolean;
  text: string;
}

type Rule = [
  promise: string,
  holds: 'always' | 'in the end',
  find: (evidence: Evidence) => Iterable<string>,
];

/** P10 is not here: the faults of Redis and Kafka end only once sales have gone on during them. */
const RULES: Rule[] = [
  ['P1', 'always', seats.noLegHasTwoOwners],
  ['P1', 'always', seats.noSeatWasPromisedTwice],
  ['P2', 'always', orders.everySuccessIsStored],
  ['P2', 'in the end', orders.ordersFollowTheirHolds],
  ['P3', 'always', orders.ordersAreWhole],
  ['P3', 'always', orders.refusalsLeaveNothing],
  ['P3', 'in the end', orders.everyLiveHoldHasAnOrder],
  ['P4', 'always', orders.eachKeyHasOneEffect],
  ['P5', 'always', orders.holdsEndOnceAndNeverEarly],
  ['P5', 'in the end', orders.everyHoldEnds],
  ['P6', 'always', seats.masksAreTheOwnedLegs],
  ['P7', 'always', paymentsAreAsAnswered],
  ['P7', 'in the end', moneyIsTicketsOrRefunds],
  ['P8', 'always', changesAreAnnounced],
  ['P8', 'in the end', eventsArriveInOrder],
  ['P9', 'in the end', seats.searchIsExact],
  ['P9', 'in the end', seats.redisIsACopyOfMysql],
  ['P9', 'in the end', seats.soldOutWasTrue],
  ['P11', 'always', failuresAreAnsweredProperly],
];

/** The calls must have been copied before the rest of the evidence was read. */
export function check(evidence: Evidence): Violation[] {
  const calls = evidence.calls.filter(({ actor }) => !evidence.forgotten.has(actor));
  return RULES.flatMap(([promise, holds, find]) =>
    [...find({ ...evidence, calls })].map((text) => ({ promise, final: holds === 'always', text })),
  );
}
