import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { seatNumber, seatText } from '../language/format';
import { useWords } from '../language/language';
import type { Seat } from '../session/answers';
import { Figure } from '../widgets/figure';
import { Choices } from '../widgets/form';
import { Live } from '../widgets/status';

const isSameSeat = (one: Seat | undefined, other: Seat): boolean =>
  one?.coach === other.coach && one.seat === other.seat;

interface Props {
  readonly seats: readonly Seat[];
  /** By passenger. */
  readonly chosen: readonly (Seat | undefined)[];
  readonly chooser: number;
  readonly onChoose: (seat: Seat) => void;
}

export function SeatMap(props: Props): VNode {
  const words = useWords();
  const coaches = Map.groupBy(props.seats, (seat) => seat.coach);
  const [coach, setCoach] = useState(
    (props.seats.find((seat) => seat.available) ?? props.seats[0])?.coach ?? '',
  );
  const options = [...coaches].map(([value, seats]) => ({
    value,
    text: (
      <>
        <strong>{words.coach(value)}</strong>
        <small>
          <Figure value={seats.filter((seat) => seat.available).length} />
        </small>
      </>
    ),
  }));
  const rows = Map.groupBy(coaches.get(coach) ?? [], (seat) => seat.row);
  const { title, coaches: label, free, taken, yours } = words.seatMap;
  return (
    <section class="card stack">
      <div class="heading">
        <h2>{title(props.chooser + 1)}</h2>
        <Live />
        <ul class="legend">
          <li class="free">{free}</li>
          <li class="taken">{taken}</li>
          <li class="yours">{yours}</li>
        </ul>
      </div>
      <Choices class="consist" label={label} options={options} value={coach} onChange={setCoach} />
      <div class="scroller">
        <div class="coach" role="radiogroup" aria-label={words.coach(coach)}>
          {[...rows].map(([row, seats]) => (
            <div key={`${coach} ${row}`} class="seat-row">
              {sidesOf(seats).map((side) => (
                <div class="side">
                  {side.map((seat) => (
                    <SeatButton key={seat.seat} seat={seat} {...props} />
                  ))}
                </div>
              ))}
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}

/** A row's seats on each side of the aisle, or a bay's two stacks of berths. */
function sidesOf(row: readonly Seat[]): Seat[][] {
  const firstByAisle = row.findIndex((seat) => seat.position === 'aisle');
  const split = firstByAisle < 0 ? Math.ceil(row.length / 2) : firstByAisle + 1;
  return [row.slice(0, split), row.slice(split)];
}

function SeatButton({ seat, chosen, chooser, onChoose }: Props & { seat: Seat }): VNode {
  const words = useWords();
  const owner = chosen.findIndex((one) => isSameSeat(one, seat));
  const state = !seat.available ? 'taken' : owner < 0 ? 'free' : 'yours';
  return (
    <label class={`choice seat ${state}`}>
      <input
        type="radio"
        name="seat"
        aria-label={seatText(words, seat)}
        checked={owner === chooser}
        disabled={state !== 'free' && owner !== chooser}
        onChange={() => onChoose(seat)}
      />
      {seatNumber(seat)}
      {seat.berth && <small>{words.berths[seat.berth]}</small>}
    </label>
  );
}
