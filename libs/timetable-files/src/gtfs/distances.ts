import type { ReadContext } from '../context';
import type { FeedStop } from './places';
import type { StopTime } from './stop-times';

const KM_PER_UNIT = { km: 1, m: 0.001, mi: 1.609344, ft: 0.0003048 } as const;
type Unit = keyof typeof KM_PER_UNIT;

const KM_PER_DEGREE = 111.2;
/** Track is longer than the straight line, by less than a mile is longer than a kilometre. */
const DETOUR = { min: 0.95, max: 1.5 };

/** GTFS leaves the unit of `shape_dist_traveled` open, so it is measured against the stops' coordinates. */
export function kmPerDistanceUnit(
  trips: readonly (readonly StopTime[])[],
  { options, findings }: ReadContext,
): number | undefined {
  const measured = trips.filter((calls) => calls.some((call) => call.km));
  const unit = options.distanceUnit ?? likelyUnit(measured);
  if (measured.length > 0 && !options.distanceUnit) {
    findings.note(
      'distance-unit',
      unit ? `taken as ${unit}, from the stops' coordinates` : 'not used: its unit is unclear',
      measured.length,
    );
  }
  return unit && KM_PER_UNIT[unit];
}

function likelyUnit(trips: readonly (readonly StopTime[])[]): Unit | undefined {
  const ratios: number[] = [];
  for (const calls of trips) {
    calls.forEach((to, index) => {
      const from = calls[index - 1];
      const ratio = from
        ? ((to.km ?? NaN) - (from.km ?? NaN)) / straightKm(from.stop, to.stop)
        : NaN;
      if (ratio > 0 && Number.isFinite(ratio)) ratios.push(ratio);
    });
  }
  const median = Float64Array.from(ratios).sort()[ratios.length >> 1] ?? NaN;
  return (Object.keys(KM_PER_UNIT) as Unit[]).find((unit) => {
    const detour = median * KM_PER_UNIT[unit];
    return detour >= DETOUR.min && detour < DETOUR.max;
  });
}

/** On a flat map, which is close enough between neighbouring stops. */
function straightKm(a: FeedStop, b: FeedStop): number {
  const east = (a.longitude - b.longitude) * Math.cos(((a.latitude + b.latitude) * Math.PI) / 360);
  return Math.hypot(east, a.latitude - b.latitude) * KM_PER_DEGREE;
}
