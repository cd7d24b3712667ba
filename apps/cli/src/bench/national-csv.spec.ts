import { nationalCsv } from './national-csv';

test('the made-up timetable is of national size, and the same every time', () => {
  const csv = nationalCsv();
  const rows = csv
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(','));
  const distinct = (column: number) => new Set(rows.map((row) => row[column])).size;
  expect([rows.length, distinct(0), distinct(2)]).toEqual([111_749, 8000, 3000]);
  expect(distinct(3)).toBeLessThan(distinct(2));
  expect(nationalCsv() === csv).toBe(true);
});
