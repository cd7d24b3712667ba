import { Random } from './random';

// The size of China's network, which has about four trains for each station pair that it serves.
export const ROWS = 111_749;
const TRAINS = 8000;
const LINES = 40;
const STATIONS_PER_LINE = 75;

const SEED = 12_306;
const MAX_STOPS = 45;
/** Every so many stations of a line are in a big city, which other lines serve too. */
const BIG_CITY_SPACING = 7;
const BIG_CITIES = 160;
/** How much likelier a train is to call at a big city. */
const BIG_CITY_PULL = 5;
const KM_PER_MINUTE = 2.5;
const DWELL_MINUTES = 3;
const FIRST_HAN_CHARACTER = 0x4e00;

/** What `POST /v1/admin/imports` needs beside the file. */
export const IMPORT_OPTIONS = {
  filename: 'national.csv',
  consist: 'CR400-16',
  rate: 0.46,
  currency: 'CNY',
  timeZone: 'Asia/Shanghai',
};

interface Station {
  readonly name: string;
  readonly city: string;
  readonly km: number;
  readonly pull: number;
}

/** A made-up stop list, the same every time: busy and quiet lines that meet in big cities. */
export function nationalCsv(): string {
  const random = new Random(SEED);
  const lines = Array.from({ length: LINES }, (_, line) => stationsOf(line, random));
  const rows = stopCounts(random).flatMap((stopCount, train) => {
    const line = lines[Math.floor(random.fraction() ** 2 * LINES)] ?? [];
    return rowsOf(`G${train + 1}`, chooseStops(line, stopCount, random), random);
  });
  return ['train,stop,station,city,arrival,departure,km', ...rows, ''].join('\n');
}

/** Two Han characters for each number, so that names weigh as much as real ones. */
const nameOf = (number: number): string =>
  String.fromCodePoint(FIRST_HAN_CHARACTER + (number >> 6), FIRST_HAN_CHARACTER + (number % 64));

function stationsOf(line: number, random: Random): Station[] {
  let km = 0;
  return Array.from({ length: STATIONS_PER_LINE }, (_, position) => {
    const name = nameOf(line * STATIONS_PER_LINE + position);
    const isBig = position % BIG_CITY_SPACING === 0;
    const bigCity = (line * 3 + position / BIG_CITY_SPACING) % BIG_CITIES;
    km += random.integer(10, 40);
    return {
      name: `${name}站`,
      city: isBig ? `${nameOf(bigCity)}市` : `${name}县`,
      km,
      pull: isBig ? BIG_CITY_PULL : 1,
    };
  });
}

/** Mostly short trains and a few long ones, with exactly `ROWS` stops in all. */
function stopCounts(random: Random): number[] {
  const counts = Array.from({ length: TRAINS }, () => 2);
  for (let left = ROWS - 2 * TRAINS; left > 0;) {
    const train = Math.floor(random.fraction() ** 1.6 * TRAINS);
    const count = counts[train] ?? MAX_STOPS;
    if (count === MAX_STOPS) continue;
    counts[train] = count + 1;
    left--;
  }
  return counts;
}

function chooseStops(line: readonly Station[], count: number, random: Random): Station[] {
  const direction = random.pick([1, -1]);
  return line
    .map((station) => ({ station, draw: random.fraction() ** (1 / station.pull) }))
    .sort((a, b) => b.draw - a.draw)
    .slice(0, count)
    .map(({ station }) => station)
    .sort((a, b) => direction * (a.km - b.km));
}

function rowsOf(train: string, stops: readonly Station[], random: Random): string[] {
  const startMinute = random.integer(5 * 60, 22 * 60);
  const time = (minutes: number): string =>
    [Math.floor(minutes / 60), minutes % 60].map((n) => String(n).padStart(2, '0')).join(':');
  return stops.map(({ name, city, km: lineKm }, stop) => {
    const km = Math.abs(lineKm - (stops[0]?.km ?? 0));
    const leaves = startMinute + Math.round(km / KM_PER_MINUTE) + stop * DWELL_MINUTES;
    const arrival = stop === 0 ? '' : time(leaves - DWELL_MINUTES);
    const departure = stop === stops.length - 1 ? '' : time(leaves);
    return [train, stop + 1, name, city, arrival, departure, km].join();
  });
}
