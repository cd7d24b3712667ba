import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dayText } from '../language/format';
import { useWords } from '../language/language';
import { bodyOf } from '../session/answers';
import { useAction, useLoad } from '../session/calls';
import { useSession } from '../session/session';
import { Failure, Live, Status } from '../widgets/status';
import type { Difference } from './answers';

/** Each look at the lag opens a connection to Kafka. */
const STATUS_INTERVAL_MS = 5000;

export function CachePage(): VNode {
  return (
    <>
      <div class="columns">
        <Lag />
        <Drift />
      </div>
      <HotKeys />
    </>
  );
}

function Lag(): VNode {
  const words = useWords().cache;
  const { ticket } = useSession();
  const load = useLoad('lag', () => bodyOf(ticket.GET('/v1/admin/reconciler')), STATUS_INTERVAL_MS);
  const status = load.value;
  return (
    <section class="card stack" aria-label={words.lag}>
      <div class="heading">
        <h2>{words.lag}</h2>
        {status && (
          <span class={`badge ${status.consuming ? 'good' : 'bad'}`}>
            {status.consuming ? words.consuming : words.stopped}
          </span>
        )}
      </div>
      <Status of={load} />
      <output class="reading">{status?.lagEvents ?? '–'}</output>
      <p class="quiet">{words.lagNote}</p>
    </section>
  );
}

/** The audit reads every sold run, so it waits to be asked. */
function Drift(): VNode {
  const words = useWords().cache;
  const { ticket } = useSession();
  const [differences, setDifferences] = useState<Difference[]>();
  const { run, busy, error } = useAction();
  const audit = async (repair: boolean): Promise<void> => {
    const found: Difference[] = [];
    let cursor: string | undefined;
    do {
      const params = { query: { cursor } };
      const page = await bodyOf(
        repair
          ? ticket.POST('/v1/admin/audit/repair', { params })
          : ticket.GET('/v1/admin/audit', { params }),
      );
      found.push(...page.differences);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    setDifferences(found);
  };
  const remaining = differences?.filter(({ repaired }) => !repaired).length;
  return (
    <section class="card stack" aria-label={words.drift} aria-busy={busy}>
      <div class="heading">
        <h2>{words.drift}</h2>
        {!!remaining && <button onClick={() => run(() => audit(true))}>{words.repair}</button>}
        <button onClick={() => run(() => audit(false))}>{words.audit}</button>
      </div>
      <Failure error={error} />
      <output class="reading">{remaining ?? '–'}</output>
      <p class="quiet">{words.driftNote}</p>
      {differences?.map(({ kind, subject, detail, repaired }) => (
        <p class={repaired ? 'notice' : 'notice bad'}>
          <strong>{repaired ? words.repaired : kind}</strong> <code>{subject}</code> {detail}
        </p>
      ))}
    </section>
  );
}

function HotKeys(): VNode {
  const words = useWords();
  const { cache } = words;
  const { ticket } = useSession();
  const load = useLoad('keys', () => bodyOf(ticket.GET('/v1/admin/hot-keys')), STATUS_INTERVAL_MS);
  const keys = load.value?.keys;
  return (
    <section class="card stack">
      <div class="heading">
        <h2>{cache.hotKeys}</h2>
        <Live />
      </div>
      <Status of={load} />
      {keys?.length === 0 && <p class="quiet">{cache.noHotKeys}</p>}
      <div class="scroller" hidden={!keys?.length}>
        <table class="list" aria-label={cache.hotKeys}>
          <thead>
            <tr>
              {[cache.route, words.search.date, cache.searches, cache.warmRuns].map((heading) => (
                <th>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {keys?.map(({ from, to, date, pinned, searchesPerSecond, warmRuns }) => (
              <tr>
                <td>
                  {from} → {to} {pinned && <span class="badge">{cache.pinned}</span>}
                </td>
                <td>{date ? dayText(words, date) : cache.everyDate}</td>
                <td>{searchesPerSecond.toFixed(1)}</td>
                <td>{warmRuns}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
