import type { VNode } from 'preact';
import { dateOf, DAY_MS, timeOf } from '../language/format';
import { useWords } from '../language/language';
import type { StopCall } from '../session/answers';

const MINUTE_MS = 60_000;

export function Journey(props: { train: string; from: StopCall; to: StopCall }): VNode {
  const { train, from, to } = props;
  const { duration } = useWords();
  const minutes = Math.round((Date.parse(to.time) - Date.parse(from.time)) / MINUTE_MS);
  const days = (Date.parse(dateOf(to.time)) - Date.parse(dateOf(from.time))) / DAY_MS;
  return (
    <div class="journey">
      <div>
        <time dateTime={from.time}>{timeOf(from.time)}</time>
        <span>{from.station}</span>
      </div>
      <div class="track">
        <strong>{train}</strong>
        <small>{duration(Math.floor(minutes / 60), minutes % 60)}</small>
      </div>
      <div>
        <time dateTime={to.time}>
          {timeOf(to.time)}
          {days > 0 && <sup>+{days}</sup>}
        </time>
        <span>{to.station}</span>
      </div>
    </div>
  );
}
