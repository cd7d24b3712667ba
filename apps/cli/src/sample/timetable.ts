import type {
  FareDefinition,
  StationDefinition,
  StopDefinition,
  TimetableDocument,
  TrainDefinition,
  VariantDefinition,
} from '@railseat/timetable';

// G35's times and fares are real. The other trains' are made up.

export const SAMPLE_TIME_ZONE = 'Asia/Shanghai';

const STATIONS = [
  ['VNP', '北京南', '北京'],
  ['BJP', '北京', '北京'],
  ['TXP', '天津西', '天津'],
  ['JGK', '济南西', '济南'],
  ['JNK', '济南', '济南'],
  ['XCH', '徐州', '徐州'],
  ['NKH', '南京南', '南京'],
  ['NJH', '南京', '南京'],
  ['SHH', '上海', '上海'],
  ['HGH', '杭州东', '杭州'],
  ['NGH', '宁波', '宁波'],
  ['HMQ', '海口东', '海口'],
  ['VUQ', '海口', '海口'],
  ['QYQ', '琼海', '琼海'],
  ['SEQ', '三亚', '三亚'],
  ['UFQ', '东方', '东方'],
] as const;

const FARE_CLASSES = ['business', 'first', 'second'];
const FEN_PER_YUAN = 100;
const G35_LAST_STOP = 4;

/** From stop, to stop, and yuan for each of `FARE_CLASSES`. */
const G35_YUAN = [
  [0, 1, [782, 357, 223]],
  [0, 2, [1864, 852, 533]],
  [0, 3, [2313, 1077, 674]],
  [0, 4, [2537.5, 1197, 745]],
  [1, 2, [1165, 533, 333]],
  [1, 3, [1614, 758, 474]],
  [1, 4, [1838.5, 878, 545]],
  [2, 3, [449, 225, 141]],
  [2, 4, [673.5, 345, 212]],
  [3, 4, [224.5, 120, 71]],
] as const;

const G35_FARES = G35_YUAN.flatMap(([fromStop, toStop, yuan]) =>
  FARE_CLASSES.map((seatClass, index): FareDefinition => {
    return { fromStop, toStop, class: seatClass, amount: Number(yuan[index]) * FEN_PER_YUAN };
  }),
);

const G36_FARES = G35_FARES.map((fare) => ({
  ...fare,
  fromStop: G35_LAST_STOP - fare.toStop,
  toStop: G35_LAST_STOP - fare.fromStop,
}));

function daily(
  number: string,
  sale: Pick<VariantDefinition, 'consist' | 'fares' | 'tariff'>,
  stops: StopDefinition[],
): TrainDefinition {
  const variants = [{ calendar: {}, stops, ...sale }];
  return { number, timeZone: SAMPLE_TIME_ZONE, currency: 'CNY', variants };
}

export const SAMPLE_TIMETABLE: TimetableDocument = {
  stations: STATIONS.map(([code, name, city]): StationDefinition => {
    return { code, name, city, timeZone: SAMPLE_TIME_ZONE };
  }),
  consists: [],
  trains: [
    daily('G35', { consist: 'CR400-16', fares: G35_FARES }, [
      { station: 'VNP', departure: '09:56' },
      { station: 'JGK', arrival: '11:19', departure: '11:21' },
      { station: 'NKH', arrival: '13:20', departure: '13:22' },
      { station: 'HGH', arrival: '14:26', departure: '14:28' },
      { station: 'NGH', arrival: '15:14' },
    ]),
    daily('G36', { consist: 'CR400-16', fares: G36_FARES }, [
      { station: 'NGH', departure: '16:00' },
      { station: 'HGH', arrival: '16:46', departure: '16:48' },
      { station: 'NKH', arrival: '17:52', departure: '17:54' },
      { station: 'JGK', arrival: '19:53', departure: '19:55' },
      { station: 'VNP', arrival: '21:18' },
    ]),
    // An overnight sleeper.
    daily('T109', { consist: '25G', tariff: { rate: 41 } }, [
      { station: 'BJP', departure: '20:05', km: 0 },
      { station: 'TXP', arrival: '21:35', departure: '21:39', km: 148 },
      { station: 'JNK', arrival: '24:52', departure: '24:58', km: 495 },
      { station: 'XCH', arrival: '28:10', departure: '28:16', km: 814 },
      { station: 'NJH', arrival: '31:48', departure: '31:54', km: 1162 },
      { station: 'SHH', arrival: '35:00', km: 1463 },
    ]),
    // A loop, round Hainan.
    daily('D7301', { consist: 'CR400-8', tariff: { rate: 38 } }, [
      { station: 'HMQ', departure: '08:00', km: 0 },
      { station: 'QYQ', arrival: '08:44', departure: '08:46', km: 124 },
      { station: 'SEQ', arrival: '09:45', departure: '09:52', km: 284 },
      { station: 'UFQ', arrival: '10:53', departure: '10:55', km: 439 },
      { station: 'VUQ', arrival: '12:08', departure: '12:12', km: 629 },
      { station: 'HMQ', arrival: '12:30', km: 653 },
    ]),
  ],
};
