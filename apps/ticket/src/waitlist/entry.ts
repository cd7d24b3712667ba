import type { EntryChoice, EntryRequest, EntryView, HoldRequest } from '@railseat/contracts';
import type { SeatRequest } from '../booking/seat-picker';

export interface EntryTerms extends Pick<EntryRequest, 'fingerprint' | 'passengers' | 'choices'> {
  readonly deadlineMs: number;
  /** Choices that were cancelled, or came up when a passenger had another ticket for their time. */
  dropped?: readonly number[];
}

export interface Entry {
  readonly seq: number;
  /** Also the id of the hold and the order that fulfil it. */
  readonly id: string;
  readonly customerId: string;
  status: EntryView['status'];
  readonly terms: EntryTerms;
}

/** Everyone who wants the same classes for the same stretch of a run, in order of arrival. */
export interface Queue {
  readonly runId: string;
  readonly shape: string;
}

export function holdRequestOf(
  entry: Omit<EntryRequest, 'choices' | 'deadlineMs'>,
  choice: EntryChoice,
): HoldRequest {
  const { id, customerId, fingerprint } = entry;
  const { runId, fromStop, toStop } = choice;
  const passengers = entry.passengers.map((rider) => ({
    ...rider,
    class: choice.class ?? rider.class,
  }));
  return { id, runId, fromStop, toStop, customerId, fingerprint, passengers };
}

export function queueOf(
  { passengers }: Pick<EntryTerms, 'passengers'>,
  choice: EntryChoice,
): Queue {
  const classes = passengers.map((rider) => choice.class ?? rider.class).sort();
  return {
    runId: choice.runId,
    shape: JSON.stringify([choice.fromStop, choice.toStop, ...classes]),
  };
}

/** What everyone in a queue wants. Whether it can be had is the same for all of them. */
export function wantOf({ runId, shape }: Queue): SeatRequest & { runId: string } {
  const [fromStop, toStop, ...classes] = JSON.parse(shape) as [number, number, ...string[]];
  return { runId, fromStop, toStop, passengers: classes.map((name) => ({ class: name })) };
}

/** Whether a seat of one run that is given for one want could have gone to the other. */
export function compete(a: SeatRequest, b: SeatRequest): boolean {
  if (a.fromStop >= b.toStop || b.fromStop >= a.toStop) return false;
  return a.passengers.some((ours) => b.passengers.some((theirs) => theirs.class === ours.class));
}
