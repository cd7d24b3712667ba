import type { StationDefinition } from '@railseat/timetable';
import type { Sourced } from '../reading';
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
  const coded = new Set(
    rows.filter((row) => sheet.value(row, 'code')).map((row) => sheet.text(row, 'station')),
  );
  for (const row of rows) {
    const name = sheet.text(row, 'station');
    if (name === '') continue;
    const code = sheet.value(row, 'code') || name;
    const city = sheet.value(row, 'city');
    const timeZone = withZones ? sheet.value(row, 'timeZone') : '';
    // A stop list may give a station's code on some of its rows only.
    if (!withZones && coded.has(name) && !sheet.value(row, 'code')) continue;
    const definition = {
      code,
      name,
      ...(city && { city }),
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
