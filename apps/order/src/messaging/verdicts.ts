import { Injectable } from '@nestjs/common';
import { type DomainEvent, isRefusal, type Refusal } from '@railseat/contracts';
import { refusalOf } from '@railseat/http';
import { appendEvents, Database, datetimeOf, type Sql } from '@railseat/mysql';
import { Batcher, Clock, Unavailable } from '@railseat/runtime';
import type { VerdictEntity } from './verdict.entity';

export interface Verdict {
  readonly refusal?: Refusal;
  readonly orderId?: string;
  /** Tells a repeat from another request under the same id. */
  readonly fingerprint?: string;
}

interface Entry {
  readonly id: string;
  readonly verdict: Verdict;
  readonly event?: DomainEvent;
}

/** Remembers how requests ended, in batches. The first verdict under an id stands. */
@Injectable()
export class Verdicts {
  private readonly reads = new Batcher({
    name: 'verdict reads',
    run: (ids: string[]) => readVerdicts(this.database, ids),
  });
  private readonly writes = new Batcher({
    name: 'verdict writes',
    run: (entries: Entry[]) => this.recordAll(entries),
  });

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  find(id: string): Promise<Verdict | undefined> {
    return this.reads.submit(id);
  }

  /** The event is committed with it. */
  record(id: string, verdict: Verdict, event?: DomainEvent): Promise<void> {
    return this.writes.submit({ id, verdict, event });
  }

  private async recordAll(entries: readonly Entry[]): Promise<undefined[]> {
    const nowMs = this.clock.now();
    const decidedAt = datetimeOf(nowMs);
    const rows = entries
      .toSorted((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id)))
      .map(({ id, verdict }) => [id, JSON.stringify(verdict), decidedAt]);
    await this.database.transaction(async (session) => {
      await session.write(
        'INSERT INTO verdicts (id, contents, decided_at) VALUES ? ON DUPLICATE KEY UPDATE id = id',
        [rows],
      );
      await appendEvents(
        session,
        entries.flatMap(({ event }) => event ?? []),
        nowMs,
      );
    });
    return [];
  }
}

/** Gives an answer that may be recorded. A passing failure is none, and throws. */
export async function finalAnswerOf<Answer>(work: Promise<Answer>): Promise<Answer | Refusal> {
  const answer = await work.catch(refusalOf);
  if (isRefusal(answer) && answer.refused === 'unavailable') throw new Unavailable(answer.detail);
  return answer;
}

/** As `Promise.all`, but nothing is still running when it throws, so that a retry races nothing. */
export async function allFinished<T>(works: readonly Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
}

async function readVerdicts(sql: Sql, ids: readonly string[]): Promise<(Verdict | undefined)[]> {
  const rows = await sql.rows<Pick<VerdictEntity, 'id' | 'contents'>>(
    'SELECT id, contents FROM verdicts WHERE id IN (?)',
    [ids],
  );
  const found = new Map(rows.map(({ id, contents }) => [id, JSON.parse(contents) as Verdict]));
  return ids.map((id) => found.get(id));
}
