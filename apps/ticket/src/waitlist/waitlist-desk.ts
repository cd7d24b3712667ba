import { Inject, Injectable } from '@nestjs/common';
import {
  type EntryReceipt,
  type EntryRef,
  type EntryRequest,
  type EntryView,
  invalid,
  isRefusal,
  KEY_REUSED,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { Batcher } from '@railseat/runtime';
import { HolderRules } from '../booking/holder-rules';
import { SaleRules } from '../booking/sale-rules';
import { Inventory } from '../holds/inventory';
import type { Ledger } from '../holds/ledger';
import { POLICY, type Policy } from '../policy/policy';
import { TimetableStore } from '../timetable/timetable-store';
import { type Entry, type EntryTerms, holdRequestOf, queueOf } from './entry';
import {
  insertEntries,
  lockEntries,
  readEntries,
  readWaitingOf,
  updateEntries,
} from './entry-rows';
import { viewsOf } from './entry-view';
import { WaitlistServer } from './waitlist-server';

type NewEntry = Omit<Entry, 'seq'>;

const NO_SUCH_ENTRY = refuse('not-found', 'No such waitlist entry');
const MAX_JOINS_PER_BATCH = 100;

/** Joining the waitlist, leaving it, and seeing one's place in it. */
@Injectable()
export class WaitlistDesk {
  private readonly joins = new Batcher({
    name: 'waitlist joins',
    maxBatch: MAX_JOINS_PER_BATCH,
    run: (requests: EntryRequest[]) =>
      this.inventory.change((ledger) => this.joinAll(ledger, requests)),
  });
  private readonly reads = new Batcher({
    name: 'waitlist reads',
    run: async (ids: string[]) => {
      const entries = await readEntries(this.database, ids);
      const views = await viewsOf(this.database, entries, this.timetables.current);
      const found = new Map(
        entries.map(({ id, customerId }, at) => [id, { customerId, view: views[at] }]),
      );
      return ids.map((id) => found.get(id));
    },
  });

  constructor(
    @Inject(POLICY) private readonly policy: Policy,
    private readonly saleRules: SaleRules,
    private readonly holderRules: HolderRules,
    private readonly server: WaitlistServer,
    private readonly inventory: Inventory,
    private readonly timetables: TimetableStore,
    private readonly database: Database,
  ) {}

  async join(request: EntryRequest): Promise<EntryReceipt | Refusal> {
    const outcome = await this.joins.submit(request);
    if (isRefusal(outcome)) return outcome;
    const entry = await this.show(request);
    return isRefusal(entry) ? entry : { entry, replayed: outcome === 'repeat' };
  }

  async show({ id, customerId }: EntryRef): Promise<EntryView | Refusal> {
    const found = await this.reads.submit(id);
    return (found?.customerId === customerId ? found.view : undefined) ?? NO_SUCH_ENTRY;
  }

  async listWaiting(customerId: string): Promise<EntryView[]> {
    return viewsOf(
      this.database,
      await readWaitingOf(this.database, [customerId]),
      this.timetables.current,
    );
  }

  /** An entry that has already ended stays as it is. */
  async withdraw(ref: EntryRef): Promise<EntryView | Refusal> {
    await this.database.transaction(async (session) => {
      const owned = (await readEntries(session, [ref.id])).filter(
        (entry) => entry.customerId === ref.customerId,
      );
      const [entry] = await lockEntries(
        session,
        owned.map(({ seq }) => seq),
      );
      if (entry?.status === 'waiting')
        await updateEntries(session, [{ ...entry, status: 'withdrawn' }]);
    });
    return this.show(ref);
  }

  private async joinAll(
    ledger: Ledger,
    requests: readonly EntryRequest[],
  ): Promise<('new' | 'repeat' | Refusal)[]> {
    const runIds = requests.flatMap((request) => request.choices.map((choice) => choice.runId));
    await ledger.lockRuns(runIds.filter((runId) => ledger.timetable.run(runId)));
    await this.server.catchUp(ledger);
    await this.holderRules.lock(ledger, requests);
    const known: NewEntry[] = await readEntries(
      ledger.sql,
      requests.map((request) => request.id),
    );
    const waiting: NewEntry[] = await readWaitingOf(
      ledger.sql,
      requests.map((request) => request.customerId),
    );

    const added: NewEntry[] = [];
    const outcomes = requests.map((request) => {
      const { id, customerId, fingerprint } = request;
      const earlier = [...known, ...added].find((entry) => entry.id === id);
      if (earlier) return earlier.terms.fingerprint === fingerprint ? 'repeat' : KEY_REUSED;
      const own = [...waiting, ...added].filter((entry) => entry.customerId === customerId);
      const terms = this.limitRefusal(own.length) ?? this.termsOf(ledger, request);
      if (isRefusal(terms)) return terms;
      added.push({ id, customerId, status: 'waiting', terms });
      this.holderRules.touch(ledger, customerId);
      return 'new';
    });
    await insertEntries(ledger.sql, added);
    return outcomes;
  }

  private limitRefusal(waitingCount: number): Refusal | undefined {
    const { waitlistEntries } = this.policy.limits;
    if (waitingCount < waitlistEntries) return undefined;
    return refuse('waitlist-limit', `A customer may have ${waitlistEntries} entries waiting`);
  }

  private termsOf(ledger: Ledger, request: EntryRequest): EntryTerms | Refusal {
    const { fingerprint, passengers, choices } = request;
    let lastSaleMs = -Infinity;
    for (const [index, choice] of choices.entries()) {
      const wanted = holdRequestOf(request, choice);
      const run = this.saleRules.admit(wanted, ledger.timetable, ledger.nowMs);
      if (isRefusal(run)) return aboutChoice(index, run);
      const refusal = this.holderRules.conflictRefusal(ledger, wanted, run);
      if (refusal) return refusal;
      if (this.server.fits(ledger, queueOf(request, choice))) {
        return refuse('seats-available', 'Order these seats instead of waiting for them', {
          choice,
        });
      }
      lastSaleMs = Math.max(lastSaleMs, this.saleRules.closesAtMs(run, choice.fromStop));
    }
    const deadlineMs = Math.min(request.deadlineMs ?? Infinity, lastSaleMs);
    if (deadlineMs <= ledger.nowMs)
      return invalid([{ pointer: '/deadline', detail: 'must be in the future' }]);
    return { fingerprint, passengers, choices, deadlineMs };
  }
}

/** The first choice is the request's own run; the others are its `alternatives`. */
function aboutChoice(index: number, refusal: Refusal): Refusal {
  if (index === 0) return refusal;
  const pointer = `/alternatives/${index - 1}`;
  return {
    ...refusal,
    detail: `${pointer}: ${refusal.detail}`,
    errors: [{ pointer, detail: refusal.detail }],
  };
}
