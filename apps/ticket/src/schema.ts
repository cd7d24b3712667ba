import { CreateOutbox1798000000000, OutboxEntity, type Schema } from '@railseat/mysql';

export const ticketSchema: Schema = {
  service: 'ticket',
  entities: [OutboxEntity],
  migrations: [CreateOutbox1798000000000],
};
