import { MAX_CLASS_LENGTH } from '@railseat/contracts';
import { DateField, FlagField, IntegerField, PatternField, TextField } from '@railseat/http';
import { MAX_STOPS } from '@railseat/seating';

const MAX_PLACE_LENGTH = 200;
const MAX_FILTER_LENGTH = MAX_CLASS_LENGTH * 4;
const MAX_SUGGESTIONS = 50;
const PLACE = "A station's code, a city, a station's name, or the pinyin or initials of a name";

export const PlaceField = (): PropertyDecorator =>
  TextField(MAX_PLACE_LENGTH, { description: PLACE });

const ClockField = (description: string): PropertyDecorator =>
  PatternField(/^([01]\d|2[0-3]):[0-5]\d$|^24:00$/, 'a time, as HH:MM', {
    optional: true,
    description,
  });

export class AvailabilityQuery {
  @PlaceField()
  from!: string;

  @PlaceField()
  to!: string;

  @DateField({ description: 'The local date of boarding' })
  date!: string;

  @FlagField({ optional: true, description: 'Does not take a name for a city' })
  exact?: boolean;

  @TextField(MAX_FILTER_LENGTH, { optional: true, description: 'Classes, separated by commas' })
  class?: string;

  @TextField(MAX_FILTER_LENGTH, { optional: true, description: 'Kinds of train, such as `G,D`' })
  kind?: string;

  @ClockField('The earliest local time of departure')
  departAfter?: string;

  @ClockField('The latest. If it is before `departAfter`, the hours between them are left out')
  departBefore?: string;
}

export class StationQuery {
  @TextField(MAX_PLACE_LENGTH, {
    description: 'The start of a name, code, city, pinyin or initials',
  })
  q!: string;

  @IntegerField(1, MAX_SUGGESTIONS, { optional: true })
  limit: number = 10;
}

export class StretchQuery {
  @IntegerField(0, MAX_STOPS - 1)
  fromStop!: number;

  @IntegerField(0, MAX_STOPS - 1)
  toStop!: number;
}
