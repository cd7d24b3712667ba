import type { BerthLevel } from '@railseat/seating';
import type { ColumnField } from '../options';

/** A word as it is compared: without case, accents, punctuation, or a remark in brackets. */
export const wordKey = (text: string): string =>
  text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[([][^()[\]]*[)\]]/g, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

const words = (list: string): string[] => list.split(' ');

/** The headers of each field, the surest first. A header serves the first field that lists it. */
export const HEADERS: Readonly<Record<ColumnField, readonly string[]>> = {
  train: words(
    'train trainnumber trainno trainnum traincode trainid stationtraincode 车次 车次号 列车车次 車次 zug zugnummer trip number',
  ),
  station: words(
    'station stationname stopname sname 站名 车站 车站名称 车站名 站点 站点名称 停靠站 途经站 車站 bahnhof gare name 名称',
  ),
  stop: words(
    'stopsequence stopnumber stopno stoporder stationno sequence seq 站序 站次 stop order 序号 no',
  ),
  arrival: words(
    'arrival arrivaltime arrivetime arrives arrive arr arrtime 到站时间 到达时间 到达时刻 到点 到时 到达 到站 到達時間 ankunft arrivee',
  ),
  departure: words(
    'departure departuretime departtime departs depart dep deptime 发车时间 开车时间 离站时间 出发时间 出发时刻 开点 发点 发时 出发 发车 开车 出發時間 abfahrt starttime',
  ),
  day: words('day dayoffset arrivalday arrivedaydiff daycount 天数 第几天 日次'),
  km: words('km distance distancekm kilometres kilometers mileage 里程 公里 公里数 累计里程 距离'),
  dates: words('dates date servicedates servicedate runningdates 运行日期 开行日期 日期'),
  weekdays: words(
    'weekdays days runningdays daysofweek daysofoperation runson 星期 开行规律 运行日',
  ),
  firstDate: words('firstdate startdate validfrom 开始日期 起始日期 生效日期'),
  lastDate: words('lastdate enddate validto validuntil 结束日期 截止日期'),
  kind: words('kind trainkind traintype 车次类型 列车类型'),
  consist: words('consist rollingstock 编组'),
  open: words('open inuse 是否开通'),
  boarding: words('boarding 上车'),
  alighting: words('alighting 下车'),
  code: words('code stationcode stopcode stopid telecode 电报码 车站代码 站码 代码'),
  city: words('city cityname cname 城市 所在城市 所属城市'),
  timeZone: words('timezone tz 时区'),
  from: words('from fromstation origin 出发站 发站 起点 起点站 始发站 上车站'),
  to: words('to tostation destination 到达站 终点 终点站 终到站 下车站 到站'),
  class: words('class seatclass 席别 座位类型 座席 席位 等级'),
  berth: words('berth 铺位 铺别'),
  price: words('price fare amount 票价 价格'),
  currency: words('currency 币种 货币'),
};

const CLASSES: Readonly<Record<string, string>> = {
  business: 'business businessclass 商务座 商务',
  first: 'first firstclass 1st 1stclass 一等座 一等',
  second: 'second secondclass 2nd 2ndclass 二等座 二等',
  'hard-seat': 'hardseat 硬座',
  'hard-sleeper': 'hardsleeper 硬卧',
  'soft-sleeper': 'softsleeper 软卧',
  standing: 'standing 无座 站票',
};

const BERTHS: Readonly<Record<BerthLevel, string>> = {
  lower: 'lower 下 下铺',
  middle: 'middle 中 中铺',
  upper: 'upper 上 上铺',
};

export interface Accommodation {
  readonly class: string;
  readonly berth?: BerthLevel;
}

const BERTH_NAMES = new Map(
  Object.entries(BERTHS).flatMap(([level, names]) =>
    words(names).map((name) => [name, level as BerthLevel] as const),
  ),
);

const ACCOMMODATIONS = new Map<string, Accommodation>(
  Object.entries(CLASSES).flatMap(([seatClass, names]) =>
    words(names).flatMap((name): [string, Accommodation][] => [
      [name, { class: seatClass }],
      ...[...BERTH_NAMES].map(([suffix, berth]): [string, Accommodation] => [
        name + suffix,
        { class: seatClass, berth },
      ]),
    ]),
  ),
);

export const berthNamed = (text: string): BerthLevel | undefined => BERTH_NAMES.get(wordKey(text));

/** A built-in class under a usual name, such as 二等座, `Hard sleeper (lower)` or 硬卧上. */
export const accommodationNamed = (text: string): Accommodation | undefined =>
  ACCOMMODATIONS.get(wordKey(text.replace(/[()（）]/g, ''))) ?? ACCOMMODATIONS.get(wordKey(text));
