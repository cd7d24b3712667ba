import { clockText } from '../clock';
import { readOptionsSchema } from '../options';
import { parseCalendar } from './dates';
import { parseNumber } from './numbers';
import { parseTime } from './times';

describe('a time', () => {
  it.each([
    ['9:56', '09:56'],
    ['25:10:30', '25:10:30'],
    ['９：５６', '09:56'],
    ['12:05 AM', '00:05'],
    ['1:05:00 pm', '13:05'],
    ['下午1:05', '13:05'],
    ['9h56', '09:56'],
    ['0956', '09:56'],
    ['0.413888889', '09:56'],
    ['00:30+1', '24:30'],
    ['次日00:30', '24:30'],
    ['1899-12-30 09:56:00', '09:56'],
    ['1900/1/1 1:10', '25:10'],
  ])('%s is %s', (cell, clock) =>
    expect(clockText(parseTime(cell, 'arrival')!.seconds)).toBe(clock),
  );

  it.each(['', '----', '--:--', '—', '-99:00', '始发站'])('"%s" is none', (cell) => {
    expect(parseTime(cell, 'arrival')).toBeUndefined();
  });

  it.each(['9.56', '0.45', '9:60', '13:00 PM', 'noon'])('%s is refused', (cell) => {
    expect(() => parseTime(cell, 'arrival')).toThrow('is not a time');
  });
});

describe('a number', () => {
  it.each([
    ['12,5', 12.5],
    ['1.234,5', 1234.5],
    ['1,234.5', 1234.5],
    ['1 234', 1234],
    ['0.125', 0.125],
    ['¥533', 533],
    ['406 km', 406],
    ['第2天', 2],
    ['1e3', 1000],
  ])('%s is %d', (cell, value) => expect(parseNumber(cell, 'km')).toBe(value));

  it('needs to be told what 1,234 is', () => {
    expect(() => parseNumber('1,234', 'km')).toThrow('--decimal');
    expect([parseNumber('1,234', 'km', 'point'), parseNumber('1,234', 'km', 'comma')]).toEqual([
      1234, 1.234,
    ]);
  });
});

describe('a calendar', () => {
  const calendar = (dates: string, weekdays = '', query = {}) =>
    parseCalendar({ dates, weekdays, firstDate: '', lastDate: '' }, readOptionsSchema.parse(query));

  it.each([
    '2016-01-30',
    '2016/1/30',
    '20160130',
    '2016年1月30日',
    '42399',
    '30.01.2016',
    '1/30/2016',
    '30 Jan 2016',
    'January 30, 2016',
  ])('reads the date %s', (cell) => expect(calendar(cell)).toEqual({ dates: ['2016-01-30'] }));

  it.each([
    ['ALL', '', {}],
    ['2027-01-02|2027-01-01', '', { dates: ['2027-01-01', '2027-01-02'] }],
    ['2027-01-01 2027-01-02', '', { dates: ['2027-01-01', '2027-01-02'] }],
    [
      '2027-01-01..2027-03-01',
      'Sat, Sun',
      { from: '2027-01-01', to: '2027-03-01', weekdays: ['sat', 'sun'] },
    ],
    ['2027-01-01~2027-01-05, 2027-01-11', 'mon', { dates: ['2027-01-04', '2027-01-11'] }],
    ['周五至周一', '', { weekdays: ['mon', 'fri', 'sat', 'sun'] }],
    ['', '1010000', { weekdays: ['mon', 'wed'] }],
    ['', '135', { weekdays: ['mon', 'wed', 'fri'] }],
  ])('reads "%s" on "%s"', (dates, weekdays, expected) =>
    expect(calendar(dates, weekdays)).toEqual(expected),
  );

  it('needs to be told what 01/02/2027 is', () => {
    expect(() => calendar('01/02/2027')).toThrow('--date-order');
    expect(calendar('01/02/2027', '', { dateOrder: 'dmy' })).toEqual({ dates: ['2027-02-01'] });
  });

  it.each([
    ['2027-02-30', '', 'not a date'],
    ['2027-02-02..2027-02-01', '', 'not a range'],
    ['2000-01-01..2100-01-01|2027-01-01', '', 'more than 1100 dates'],
    ['2000-01-01..2006-01-01|2000-01-01..2006-01-01', 'mon', 'more than 1100 dates'],
    ['', 'daily except Sunday', 'not a list of weekdays'],
    ['', 'monthly', 'not a list of weekdays'],
  ])('refuses "%s" on "%s"', (dates, weekdays, reason) =>
    expect(() => calendar(dates, weekdays)).toThrow(reason),
  );
});
