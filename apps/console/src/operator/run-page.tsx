import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { classText, dayText } from '../language/format';
import { useWords } from '../language/language';
import { bodyOf } from '../session/answers';
import { LIVE_INTERVAL_MS, useLoad } from '../session/calls';
import { useSession } from '../session/session';
import { Choices } from '../widgets/form';
import { Live, Status } from '../widgets/status';
import { Blocks } from './blocks';
import { LegLoad } from './leg-load';
import { PairMatrix } from './pair-matrix';
import { SeatsByLeg } from './seats-by-leg';

export function RunPage({ runId }: { runId: string }): VNode {
  const words = useWords();
  const { ticket } = useSession();
  const [chosenClass, setClass] = useState<string>();
  const params = { path: { runId } };
  const loaded = useLoad(
    runId,
    () =>
      Promise.all([
        bodyOf(ticket.GET('/v1/runs/{runId}', { params })),
        bodyOf(ticket.GET('/v1/runs/{runId}/availability', { params })),
        bodyOf(ticket.GET('/v1/admin/runs/{runId}/occupancy', { params })),
        bodyOf(ticket.GET('/v1/admin/runs/{runId}/load', { params })),
      ]),
    LIVE_INTERVAL_MS,
  );
  if (!loaded.value) return <Status of={loaded} />;
  const [run, { pairs }, { seats }, { legs }] = loaded.value;
  const [largest] = run.classes.toSorted((one, other) => other.seats - one.seats);
  const shown = run.classes.find((each) => each.class === chosenClass) ?? largest;
  if (!shown) return <p class="empty">{words.problems['not-on-sale']}</p>;
  const isShown = (item: { class: string }): boolean => item.class === shown.class;
  const stations = run.stops.map(({ station }) => station);
  const classes = run.classes.map(({ class: value }) => ({ value, text: classText(words, value) }));
  return (
    <>
      <div class="heading">
        <h1>
          {run.train}{' '}
          <small class="quiet">
            {stations[0]} → {stations.at(-1)} · {dayText(words, run.date)}
          </small>
        </h1>
        <Live />
        <Choices
          label={words.run.class}
          options={classes}
          value={shown.class}
          onChange={setClass}
        />
      </div>
      <Status of={loaded} />
      <div key={shown.class} class="stack">
        <SeatsByLeg stations={stations} seats={seats.filter(isShown)} />
        <div class="columns">
          <PairMatrix stations={stations} pairs={pairs.filter(isShown)} seatCount={shown.seats} />
          <LegLoad legs={legs} seatClass={shown.class} />
        </div>
      </div>
      <Blocks
        run={run}
        coaches={[...new Set(seats.map(({ coach }) => coach))]}
        onChange={loaded.refresh}
      />
    </>
  );
}
