import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { addDays, dateOf, dayText } from '../language/format';
import { useWords } from '../language/language';
import { goTo, linkTo } from '../route';
import { bodyOf, type Train } from '../session/answers';
import { LIVE_INTERVAL_MS, useLoad } from '../session/calls';
import { useSession } from '../session/session';
import { Field, Form } from '../widgets/form';
import { Live, Status } from '../widgets/status';
import { Journey } from './journey';
import { type Place, StationField } from './station-field';

interface Props {
  /** The page that holds the search in its URL. */
  readonly path: string;
  readonly query: URLSearchParams;
  /** What stands beside a train's times. */
  readonly actionsOf: (train: Train) => VNode;
}

export function TrainFinder(props: Props): VNode {
  const isAsked = ['from', 'to', 'date'].every((name) => props.query.get(name));
  return (
    <>
      <SearchForm key={props.query.toString()} {...props} />
      {isAsked && <Results {...props} />}
    </>
  );
}

function placeIn(query: URLSearchParams, end: 'from' | 'to'): Place {
  return { text: query.get(end) ?? '', code: query.get(`${end}Code`) || undefined };
}

function SearchForm({ path, query }: Props): VNode {
  const words = useWords().search;
  const today = dateOf(new Date(useSession().now()).toISOString());
  const [from, setFrom] = useState(placeIn(query, 'from'));
  const [to, setTo] = useState(placeIn(query, 'to'));
  const [date, setDate] = useState(query.get('date') ?? addDays(today, 1));
  const search = (): void =>
    goTo(path, {
      from: from.text.trim(),
      to: to.text.trim(),
      date,
      ...(from.code && { fromCode: from.code }),
      ...(to.code && { toCode: to.code }),
    });
  const swap = (): void => {
    setFrom(to);
    setTo(from);
  };
  return (
    <Form class="card search" onSubmit={search}>
      <StationField label={words.from} placeholder={words.hint} place={from} onChange={setFrom} />
      <button type="button" class="swap" aria-label={words.swap} onClick={swap}>
        ⇄
      </button>
      <StationField label={words.to} placeholder={words.hint} place={to} onChange={setTo} />
      <Field label={words.date}>
        <input type="date" required value={date} onInput={(e) => setDate(e.currentTarget.value)} />
      </Field>
      <button class="primary">{words.submit}</button>
    </Form>
  );
}

function Results({ path, query, actionsOf }: Props): VNode {
  const words = useWords();
  const { ticket } = useSession();
  const [from, to] = [placeIn(query, 'from'), placeIn(query, 'to')];
  const date = query.get('date') ?? '';
  const params = { query: { from: from.code ?? from.text, to: to.code ?? to.text, date } };
  const found = useLoad(
    query.toString(),
    () => bodyOf(ticket.GET('/v1/availability', { params })),
    LIVE_INTERVAL_MS,
  );
  if (!found.value) return <Status of={found} />;
  const { trains } = found.value;
  const dayLink = (days: number): string =>
    linkTo(path, { ...Object.fromEntries(query), date: addDays(date, days) });
  return (
    <section class="stack">
      <div class="heading">
        <h2>
          {dayText(words, date)} · {words.search.trains(trains.length)}
        </h2>
        <Live />
        <div class="actions">
          <a href={dayLink(-1)}>‹ {words.search.dayBefore}</a>
          <a href={dayLink(1)}>{words.search.dayAfter} ›</a>
        </div>
      </div>
      <Status of={found} />
      {trains.length === 0 && <p class="empty">{words.search.none}</p>}
      {trains.map((train) => (
        <article key={`${train.runId} ${train.from.stop} ${train.to.stop}`} class="card train">
          <Journey {...train} />
          {actionsOf(train)}
        </article>
      ))}
    </section>
  );
}
