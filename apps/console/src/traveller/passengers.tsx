import type { VNode } from 'preact';
import { seatText } from '../language/format';
import { useWords } from '../language/language';
import type { Seat, Ticket } from '../session/answers';
import { Select, TextField } from '../widgets/form';

export interface Passenger {
  readonly name: string;
  readonly documentId: string;
  readonly type: Ticket['passenger']['type'];
  readonly seat?: Seat;
}

export const NEW_PASSENGER: Passenger = { name: '', documentId: '', type: 'adult' };

interface Props {
  readonly passenger: Passenger;
  readonly number: number;
  /** Whether the seat map chooses for this passenger. */
  readonly isChooser: boolean;
  readonly onFocus: () => void;
  readonly onChange: (change: Partial<Passenger>) => void;
  readonly onRemove?: () => void;
}

export function PassengerFields(props: Props): VNode {
  const { passenger, number, onChange, onRemove } = props;
  const { seat } = passenger;
  const words = useWords();
  const { booking } = words;
  const types = (['adult', 'child', 'student'] as const).map((value) => ({
    value,
    text: words.passengerTypes[value],
  }));
  return (
    <div
      role="group"
      class={`passenger ${props.isChooser ? 'chooser' : ''}`}
      aria-label={booking.passenger(number)}
    >
      <button
        type="button"
        class="number"
        aria-label={words.seatMap.title(number)}
        aria-pressed={props.isChooser}
        onClick={props.onFocus}
      >
        {number}
      </button>
      <TextField
        required
        label={booking.name}
        value={passenger.name}
        onChange={(name) => onChange({ name })}
      />
      <TextField
        required
        label={booking.document}
        value={passenger.documentId}
        onChange={(documentId) => onChange({ documentId })}
      />
      <Select
        label={booking.type}
        options={types}
        value={passenger.type}
        onChange={(type) => onChange({ type })}
      />
      <div class="actions">
        <button type="button" class={seat ? 'chosen' : ''} onClick={props.onFocus}>
          {seat ? `${words.coach(seat.coach)} · ${seatText(words, seat)}` : booking.anySeat}
        </button>
        {seat && (
          <button type="button" class="plain" onClick={() => onChange({ seat: undefined })}>
            {booking.clearSeat}
          </button>
        )}
        {onRemove && (
          <button type="button" class="plain" onClick={onRemove}>
            {booking.remove}
          </button>
        )}
      </div>
    </div>
  );
}
