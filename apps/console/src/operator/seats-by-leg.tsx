import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { seatNumber, seatText } from '../language/format';
import { useWords } from '../language/language';
import { Figure } from '../widgets/figure';
import { Choices } from '../widgets/form';
import { type SeatUses, TAKEN_STATES } from './answers';

const SEATS_PER_LABEL = 5;

interface Props {
  readonly stations: readonly string[];
  /** Of one class. */
  readonly seats: readonly SeatUses[];
}

const countInUse = (seats: readonly SeatUses[]): number =>
  seats.filter(({ taken }) => taken.length > 0).length;

/** The route runs down, each seat is a column, and each ticket is a bar over its stretch. */
export function SeatsByLeg({ stations, seats }: Props): VNode {
  const words = useWords();
  const coaches = Map.groupBy(seats, (seat) => seat.coach);
  const [busiest] = [...coaches].sort(([, one], [, other]) => countInUse(other) - countInUse(one));
  // Until one is chosen, it shows where the seats are selling.
  const [coach = busiest?.[0] ?? '', setCoach] = useState<string>();
  const shown = coaches.get(coach) ?? [];
  const options = [...coaches].map(([value, ofCoach]) => ({
    value,
    text: (
      <>
        <strong>{words.coach(value)}</strong>
        <small>
          <Figure value={countInUse(ofCoach)} />/{ofCoach.length}
        </small>
      </>
    ),
  }));
  const { seatsByLeg, states } = words.run;
  return (
    <section class="card stack" aria-label={seatsByLeg}>
      <div class="heading">
        <h2>{seatsByLeg}</h2>
        <ul class="legend">
          {TAKEN_STATES.map((state) => (
            <li class={state}>{states[state]}</li>
          ))}
        </ul>
      </div>
      <Choices
        class="consist"
        label={words.seatMap.coaches}
        options={options}
        value={coach}
        onChange={setCoach}
      />
      <div class="occupancy" style={{ '--legs': stations.length - 1 }}>
        <ol>
          {stations.map((station) => (
            <li>{station}</li>
          ))}
        </ol>
        <div class="scroller seat-columns" tabIndex={0}>
          {shown.map((seat, index) => (
            <div key={`${coach} ${index}`} class="seat-column">
              {seat.taken.map(({ fromStop, toStop, state }) => {
                const stretch = [stations[fromStop], stations[toStop]].join(' → ');
                const title = `${seatText(words, seat)}, ${stretch}, ${states[state]}`;
                const style = { gridRow: `${fromStop + 1} / ${toStop + 1}` };
                return <i key={title} class={state} role="img" title={title} style={style} />;
              })}
              {index % SEATS_PER_LABEL === 0 && <small>{seatNumber(seat)}</small>}
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
