import { isRefusal, type Refusal } from '@railseat/contracts';
import { ownedAllocations, tripOf } from '../../holds/hold';
import type { SaleRequest } from '../operations.requests';
import { stopsNamed } from '../targets';
import type { Fate, Plan, RunState } from './plan';

/** The whole run's switch and each stop's are apart: resuming one leaves the others as they are. */
export function planSale(
  { run }: RunState,
  request: SaleRequest,
  stopped: boolean,
): Plan | Refusal {
  const named = stopsNamed(run, ['stop', request.stop], ['station', request.station]);
  if (isRefusal(named)) return named;
  const { controls = {} } = run;
  if (named.length === 0) return { controls: { ...controls, saleStopped: stopped || undefined } };
  const stoppedStops = [...run.stops.keys()].filter((stop) =>
    named.includes(stop) ? stopped : controls.stoppedStops?.includes(stop),
  );
  return { controls: { ...controls, stoppedStops } };
}

/** Passengers who have already arrived have had their journey, and keep their tickets. */
export async function planCancel({ run, nowMs, holds }: RunState): Promise<Plan> {
  const { cancelledAtMs = nowMs } = run.controls ?? {};
  const fates = (await holds()).flatMap((hold) =>
    ownedAllocations(hold)
      .filter(({ passenger }) => run.arrivalMs(tripOf(hold, passenger).toStop) > cancelledAtMs)
      .map((allocation): Fate => ({ hold, allocation, to: 'unseated' })),
  );
  const cause = `${run.train} is cancelled on ${run.date}`;
  return { controls: { ...run.controls, cancelledAtMs, quotas: [] }, fates, cause };
}
