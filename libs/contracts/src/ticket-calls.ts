import type {
  HoldDecision,
  HoldListing,
  HoldNotice,
  HoldRequest,
  HoldView,
  ReturnReceipt,
  ReturnRequest,
} from './holds';
import type { RunTickets } from './operations';
import type { Refusal } from './refusal';
import type { EntryReceipt, EntryRef, EntryRequest, EntryView } from './waitlist';

/** What `order` may ask of `ticket`. Every call is safe to repeat, on any copy. */
interface TicketCalls {
  'holds.create': (requests: readonly HoldRequest[]) => (HoldView | Refusal)[];
  'holds.decide': (decisions: readonly HoldDecision[]) => (HoldView | Refusal)[];
  'holds.return': (request: ReturnRequest) => ReturnReceipt | Refusal;
  'holds.get': (ids: readonly string[]) => HoldView[];
  /** Holds old enough to have their order by now; by default, those not yet reviewed. */
  'holds.list': (page: { readonly afterSeq?: number }) => HoldListing;
  'holds.reviewed': (progress: { readonly throughSeq: number }) => null;
  /** Holds that changed in a way that `order` may not have recorded. */
  'notices.list': (page: { readonly afterSeq: number }) => HoldNotice[];
  'notices.handled': (seqs: readonly number[]) => null;
  'waitlist.join': (request: EntryRequest) => EntryReceipt | Refusal;
  'waitlist.get': (ref: EntryRef) => EntryView | Refusal;
  'waitlist.list': (owner: { readonly customerId: string }) => EntryView[] | Refusal;
  'waitlist.withdraw': (ref: EntryRef) => EntryView | Refusal;
  'runs.tickets': (runId: string) => RunTickets | Refusal;
  ping: (nothing: null) => null;
}

export type TicketCall = keyof TicketCalls;
export type TicketRequest<Call extends TicketCall> = Parameters<TicketCalls[Call]>[0];
export type TicketReply<Call extends TicketCall> = ReturnType<TicketCalls[Call]>;
