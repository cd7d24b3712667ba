import { checkDocument } from './check';
import { Draft } from './draft';
import { Timetable } from './timetable';

/** The timetable that a document makes of `base`, outside any database. It throws on a fault. */
export async function timetableOf(input: unknown, base = Timetable.EMPTY): Promise<Timetable> {
  const checked = checkDocument(input);
  if ('errors' in checked) throw new Error(JSON.stringify(checked.errors));
  const { stations, consists, trains } = checked.document;
  const draft = new Draft(base);
  const errors = [
    ...stations.map((station) => draft.stations.put(station)),
    ...consists.map((consist) => draft.putConsist(consist)),
    ...trains.map((train) => draft.putTrain(train)),
  ].flatMap((fault) => fault?.errors ?? []);
  if (errors.length > 0) throw new Error(JSON.stringify(errors));
  return base.with(draft.changes, base.revision + 1);
}
