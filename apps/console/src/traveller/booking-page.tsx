import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { TicketClient } from 'railseat/client';
import { classText, dateOf, dayText, moneyText } from '../language/format';
import { useWords } from '../language/language';
import { goTo } from '../route';
import { bodyOf, type Seat, type Train } from '../session/answers';
import { LIVE_INTERVAL_MS, useAction, useLoad } from '../session/calls';
import { randomId, useSession } from '../session/session';
import { Form } from '../widgets/form';
import { Failure, Status } from '../widgets/status';
import { Journey } from './journey';
import { NEW_PASSENGER, type Passenger, PassengerFields } from './passengers';
import { SeatMap } from './seat-map';

const MAX_PASSENGERS = 9;

interface Trip {
  readonly runId: string;
  readonly fromStop: number;
  readonly toStop: number;
}

export function BookingPage({ query }: { query: URLSearchParams }): VNode {
  const words = useWords();
  const { ticket } = useSession();
  const runId = query.get('runId') ?? '';
  const stretch = { fromStop: Number(query.get('from')), toStop: Number(query.get('to')) };
  const trip = { runId, ...stretch };
  const seatClass = query.get('class') ?? '';
  const found = useLoad('train', () => findTrain(ticket, trip));
  const map = useLoad(
    'seats',
    () =>
      bodyOf(ticket.GET('/v1/runs/{runId}/seats', { params: { path: { runId }, query: stretch } })),
    LIVE_INTERVAL_MS,
  );
  if (found.value === undefined) return <Status of={found} />;
  const train = found.value;
  const offer = train?.classes.find((each) => each.class === seatClass);
  if (!train || !offer) return <p class="empty">{words.problems['not-on-sale']}</p>;
  const seats = map.value?.seats.filter((seat) => seat.class === seatClass && seat.seat !== null);
  return (
    <>
      <h1>{words.booking.title}</h1>
      <section class="card train">
        <Journey {...train} />
        <dl class="facts">
          <div>
            <dt>{words.search.date}</dt>
            <dd>{dayText(words, train.from.time)}</dd>
          </div>
          {(offer.berths ?? [{ berth: undefined, price: offer.price }]).map(({ berth, price }) => (
            <div key={berth}>
              <dt>
                {classText(words, seatClass)} {berth && words.berths[berth]}
              </dt>
              <dd>{moneyText(words, price)}</dd>
            </div>
          ))}
        </dl>
      </section>
      <Status of={map} />
      <PartyForm trip={trip} seatClass={seatClass} seats={seats ?? []} />
    </>
  );
}

/** Prices come only with a search. */
async function findTrain(ticket: TicketClient, trip: Trip): Promise<Train | null> {
  const { runId, fromStop, toStop } = trip;
  const { stops } = await bodyOf(ticket.GET('/v1/runs/{runId}', { params: { path: { runId } } }));
  const [from, to] = [stops[fromStop], stops[toStop]];
  if (!from?.departure || !to) return null;
  const query = { from: from.code, to: to.code, date: dateOf(from.departure) };
  const { trains } = await bodyOf(ticket.GET('/v1/availability', { params: { query } }));
  const isTrip = (train: Train): boolean =>
    train.runId === runId && train.from.stop === fromStop && train.to.stop === toStop;
  return trains.find(isTrip) ?? null;
}

function PartyForm(props: { trip: Trip; seatClass: string; seats: readonly Seat[] }): VNode {
  const words = useWords().booking;
  const { order } = useSession();
  const [party, setParty] = useState([NEW_PASSENGER]);
  const [chooser, setChooser] = useState(0);
  // One key for the page: a refusal does not use it up, and a retry cannot order twice.
  const [key] = useState(randomId);
  const { run, busy, error } = useAction();

  const change = (index: number, fields: Partial<Passenger>): void =>
    setParty((old) => old.map((one, at) => (at === index ? { ...one, ...fields } : one)));
  const add = (): void => {
    setParty([...party, NEW_PASSENGER]);
    setChooser(party.length);
  };
  const remove = (index: number): void => {
    setParty(party.toSpliced(index, 1));
    setChooser(0);
  };
  const place = async (): Promise<void> => {
    const passengers = party.map(({ seat, ...person }) => ({
      ...person,
      class: props.seatClass,
      wish: seat?.seat ? { coach: seat.coach, seat: seat.seat, required: true } : undefined,
    }));
    const params = { header: { 'Idempotency-Key': key } };
    const body = { ...props.trip, passengers };
    const { id } = await bodyOf(order.POST('/v1/orders', { params, body }));
    goTo('/order', { id });
  };

  return (
    <Form class="stack" onSubmit={() => run(place)}>
      <section class="card stack">
        <div class="heading">
          <h2>{words.passengers}</h2>
          <button type="button" disabled={party.length >= MAX_PASSENGERS} onClick={add}>
            {words.add}
          </button>
        </div>
        {party.map((passenger, index) => (
          <PassengerFields
            passenger={passenger}
            number={index + 1}
            isChooser={index === chooser}
            onFocus={() => setChooser(index)}
            onChange={(fields) => change(index, fields)}
            onRemove={party.length > 1 ? () => remove(index) : undefined}
          />
        ))}
      </section>
      {props.seats.length > 0 && (
        <SeatMap
          seats={props.seats}
          chosen={party.map(({ seat }) => seat)}
          chooser={chooser}
          onChoose={(seat) => change(chooser, { seat })}
        />
      )}
      <Failure error={error} />
      <div class="actions end">
        <span class="quiet">{words.holdNote}</span>
        <button class="primary" aria-busy={busy}>
          {words.submit}
        </button>
      </div>
    </Form>
  );
}
