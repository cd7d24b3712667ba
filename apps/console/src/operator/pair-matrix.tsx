import type { VNode } from 'preact';
import { useWords } from '../language/language';
import { Figure } from '../widgets/figure';
import type { Pair } from './answers';

interface Props {
  readonly stations: readonly string[];
  /** Of one class. */
  readonly pairs: readonly Pair[];
  readonly seatCount: number;
}

export function PairMatrix({ stations, pairs, seatCount }: Props): VNode {
  const words = useWords().run;
  const counts = new Map(pairs.map((pair) => [`${pair.fromStop}-${pair.toStop}`, pair.available]));
  const cell = (fromStop: number, toStop: number): VNode => {
    const available = counts.get(`${fromStop}-${toStop}`);
    if (available === undefined) return <td />;
    return (
      <td class="pair" style={{ '--taken': `${100 - (100 * available) / seatCount}%` }}>
        <Figure value={available} />
      </td>
    );
  };
  return (
    <section class="card stack">
      <h2>{words.pairs}</h2>
      <div class="scroller" tabIndex={0}>
        <table class="matrix" aria-label={words.pairs}>
          <thead>
            <tr>
              <td class="quiet">{words.fromTo}</td>
              {stations.slice(1).map((station) => (
                <th scope="col">{station}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {stations.slice(0, -1).map((station, fromStop) => (
              <tr>
                <th scope="row">{station}</th>
                {stations.slice(1).map((_, leg) => cell(fromStop, leg + 1))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}
