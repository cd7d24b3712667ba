import { CreateOutbox1798000000000, OutboxEntity, type Schema } from '@railseat/mysql';
import { CreateTimetable1798000001000 } from './migrations/create-timetable';
import { TIMETABLE_ENTITIES } from './timetable/timetable.entities';

export const ticketSchema: Schema = {
  service: 'ticket',
  entities: [OutboxEntity, ...TIMETABLE_ENTITIES],
  migrations: [CreateOutbox1798000000000, CreateTimetable1798000001000],
};
