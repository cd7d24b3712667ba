import type { VNode } from 'preact';
import { useWords } from '../language/language';
import { type Leg, TAKEN_STATES } from './answers';

export function LegLoad({ legs, seatClass }: { legs: readonly Leg[]; seatClass: string }): VNode {
  const words = useWords().run;
  return (
    <section class="card stack" aria-label={words.load}>
      <h2>{words.load}</h2>
      {legs.map(({ fromStop, from, to, classes }) => {
        const load = classes.find((each) => each.class === seatClass);
        if (!load) return null;
        const percentOf = (seats: number): number => (100 * seats) / load.seats;
        const ordered = load.sold + load.held;
        const summary = TAKEN_STATES.map((state) => `${words.states[state]} ${load[state]}`).join(
          ', ',
        );
        return (
          <div key={fromStop} class="leg-load">
            <span>
              {from} → {to}
            </span>
            <span class="quiet">
              {ordered} / {load.seats}
            </span>
            <strong>{Math.round(percentOf(ordered))}%</strong>
            <div class="bar" role="img" aria-label={summary} title={summary}>
              {TAKEN_STATES.map((state) => (
                <i class={state} style={{ width: `${percentOf(load[state])}%` }} />
              ))}
            </div>
          </div>
        );
      })}
    </section>
  );
}
