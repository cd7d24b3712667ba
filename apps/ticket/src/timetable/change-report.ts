import { type ChangeReport, type Difference, listed } from '@railseat/contracts';
import type { Draft } from '@railseat/timetable';

/** The names of what an edit was given, whether or not it differs from what is stored. */
export type Sent = Partial<Record<'trains' | 'stations' | 'consists', Iterable<string>>>;

export function reportOf({ base, changes }: Draft, sent: Sent): ChangeReport {
  return {
    published: false,
    revision: base.revision,
    trains: differenceOf(base.trains, changes.trains, sent.trains),
    stations: differenceOf(base.stations.all, changes.stations, sent.stations),
    consists: differenceOf(base.consists, changes.consists, sent.consists),
    disrupted: listed([]),
    stranded: listed([]),
  };
}

function differenceOf(
  stored: ReadonlyMap<string, unknown>,
  changes: ReadonlyMap<string, unknown>,
  sent: Iterable<string> = [],
): Difference {
  const names = [...changes.keys()];
  return {
    added: listed(names.filter((name) => !stored.has(name))),
    changed: listed(names.filter((name) => stored.has(name) && changes.get(name))),
    removed: listed(names.filter((name) => !changes.get(name))),
    unchanged: [...sent].filter((name) => stored.has(name) && !changes.has(name)).length,
  };
}
