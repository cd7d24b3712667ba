import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { bodyOf, type Station } from '../session/answers';
import { useLoad } from '../session/calls';
import { useSession } from '../session/session';

const MAX_SUGGESTIONS = 8;

/** What was typed, and the station's code if it was then chosen from the list. */
export interface Place {
  readonly text: string;
  readonly code?: string;
}

interface Props {
  readonly label: string;
  readonly placeholder: string;
  readonly place: Place;
  readonly onChange: (place: Place) => void;
}

export function StationField({ label, placeholder, place, onChange }: Props): VNode {
  const { ticket } = useSession();
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const q = isOpen ? place.text.trim() : '';
  const { value: stations = [] } = useLoad(q, async () => {
    if (!q) return [];
    const params = { query: { q, limit: MAX_SUGGESTIONS } };
    return (await bodyOf(ticket.GET('/v1/stations', { params }))).stations;
  });

  const choose = ({ name, code }: Station): void => {
    onChange({ text: name, code });
    setOpen(false);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // An input method uses the same keys to choose its characters.
    if (event.isComposing) return;
    const station = stations[active];
    if (event.key === 'ArrowDown') {
      setOpen(true);
      setActive(Math.min(active + 1, stations.length - 1));
    } else if (event.key === 'ArrowUp') setActive(Math.max(active - 1, -1));
    else if (event.key === 'Escape') setOpen(false);
    else if (event.key === 'Enter' && station) choose(station);
    else return;
    event.preventDefault();
  };

  return (
    <div class="field station">
      <label for={id}>{label}</label>
      <input
        id={id}
        type="text"
        role="combobox"
        required
        autocomplete="off"
        spellcheck={false}
        placeholder={placeholder}
        aria-autocomplete="list"
        aria-controls={`${id}-list`}
        aria-expanded={stations.length > 0}
        aria-activedescendant={stations[active] && `${id}-${active}`}
        value={place.text}
        onKeyDown={onKeyDown}
        onBlur={() => setOpen(false)}
        onInput={(event) => {
          onChange({ text: event.currentTarget.value });
          setOpen(true);
          setActive(-1);
        }}
      />
      <ul id={`${id}-list`} role="listbox" hidden={stations.length === 0}>
        {stations.map((station, index) => (
          <li
            key={station.code}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === active}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => choose(station)}
          >
            {station.name} <small>{station.code}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
