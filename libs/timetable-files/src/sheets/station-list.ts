import type { StationDefinition } from '@railseat/timetable';
import type { Sourced } from '../reading';
import { meansNothing } from './numbers';
import { type Row, type Sheet, SHIFTED_ROW } from './sheet';

export function readStationList(sheet: Sheet): Sourced<StationDefinition>[] {
  sheet.noteUnreadColumns(['station', 'code', 'city', 'timeZone']);
  const rows = sheet.rows().filter((row) => {
    const reason = sheet.overflows(row)
      ? SHIFTED_ROW
      : sheet.text(row, 'station') === '' && 'the station is blank';
    if (reason) sheet.context.findings.problems.push({ file: sheet.file, row: row.row, reason });
    return !reason;
  });
  return stationsIn(sheet, rows, true);
}

/** Each station that `rows` describe, once. In a stop list, a time zone is the train's. */
export function stationsIn(
  sheet: Sheet,
  rows: readonly Row[],
  withZones: boolean,
): Sourced<StationDefinition>[] {
  const { file } = sheet;
  const stations = new Map<string, Sourced<StationDefinition>>();
  for (const row of rows) {
    const name = sheet.text(row, 'station');
    if (name === '') continue;
    const code = sheet.text(row, 'code') || name;
    const city = sheet.text(row, 'city');
    const timeZone = withZones ? sheet.text(row, 'timeZone') : '';
    const definition = {
      code,
      name,
      ...(!meansNothing(city) && { city }),
      ...(timeZone && { timeZone }),
    };
    const earlier = stations.get(code);
    if (!earlier) {
      stations.set(code, { file, row: row.row, definition });
    } else if (
      JSON.stringify({ ...earlier.definition, ...definition }) !==
      JSON.stringify(earlier.definition)
    ) {
      const reason = `station ${code} is described differently on row ${earlier.row ?? 0}`;
      sheet.context.findings.problems.push({ file, row: row.row, reason });
    }
  }
  return [...stations.values()];
}
