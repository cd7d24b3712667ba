import { type CalendarDefinition, type Weekday, WEEKDAYS } from '@railseat/timetable';
import { DateTime } from 'luxon';
import { periodEnd, WEEKDAY_NAMES } from '../clock';
import { quoted, UnusableValue } from '../findings';
import type { FeedFiles } from './feed-files';

interface Service {
  weekly?: { from: string; to: string; weekdays: Weekday[] };
  readonly added: Set<string>;
  readonly removed: Set<string>;
  fault?: string;
}

/** `never` has no date at all; a fault spoils every trip of its service. */
export type ServiceDays = CalendarDefinition | 'never' | { readonly fault: string };

export function readServices(feed: FeedFiles): Map<string, ServiceDays> {
  const services = new Map<string, Service>();
  const dates = new Map<string, string | null>();

  const date = (text: string): string => {
    if (!dates.has(text))
      dates.set(
        text,
        DateTime.fromFormat(text.replaceAll('-', ''), 'yyyyMMdd', { zone: 'utc' }).toISODate(),
      );
    const iso = dates.get(text);
    if (!iso) throw new UnusableValue(`${quoted(text)} is not a date in the form YYYYMMDD`);
    return iso;
  };
  const update = (
    id: string,
    file: string,
    row: number,
    change: (service: Service) => void,
  ): void => {
    const service = services.get(id) ?? { added: new Set(), removed: new Set() };
    services.set(id, service);
    try {
      change(service);
    } catch (error) {
      if (!(error instanceof UnusableValue)) throw error;
      service.fault ??= `${file}, row ${row}: ${error.message}`;
    }
  };

  feed.each(
    'calendar.txt',
    ['service_id', ...WEEKDAY_NAMES, 'start_date', 'end_date'],
    (field, row) =>
      update(field('service_id'), 'calendar.txt', row, (service) => {
        const flags = WEEKDAY_NAMES.map(field);
        if (flags.some((flag) => !/^[01]?$/.test(flag)))
          throw new UnusableValue('a weekday is neither 0 nor 1');
        const weekdays = WEEKDAYS.filter((_, index) => flags[index] === '1');
        const end = (column: string): string => periodEnd(date(field(column)));
        const weekly = { from: end('start_date'), to: end('end_date'), weekdays };
        if (service.weekly && JSON.stringify(service.weekly) !== JSON.stringify(weekly)) {
          throw new UnusableValue('the service_id is on an earlier row too');
        }
        service.weekly = weekly;
      }),
  );
  feed.each('calendar_dates.txt', ['service_id', 'date', 'exception_type'], (field, row) =>
    update(field('service_id'), 'calendar_dates.txt', row, (service) => {
      const type = field('exception_type');
      if (type !== '1' && type !== '2')
        throw new UnusableValue('exception_type is neither 1 nor 2');
      (type === '1' ? service.added : service.removed).add(date(field('date')));
    }),
  );
  return new Map([...services].map(([id, service]) => [id, daysOf(service)]));
}

function daysOf({ weekly, added, removed, fault }: Service): ServiceDays {
  if (fault) return { fault };
  const dates = [...added].filter((date) => !removed.has(date)).sort();
  if (!weekly?.weekdays.length) return dates.length > 0 ? { dates } : 'never';
  const { weekdays, ...range } = weekly;
  return {
    ...range,
    ...(weekdays.length < WEEKDAYS.length && { weekdays }),
    ...(dates.length > 0 && { dates }),
    ...(removed.size > 0 && { except: [...removed].sort() }),
  };
}
