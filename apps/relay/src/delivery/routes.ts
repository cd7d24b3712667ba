import { INVENTORY_TOPIC, ORDERS_TOPIC } from '@railseat/contracts';
import {
  type ChangeRow,
  eventTopic,
  isTopicName,
  type OutgoingMessage,
  seatPagesTopic,
  toChangeEvent,
  toCloudEvent,
} from '@railseat/kafka';
import { databaseNameOf } from '@railseat/mysql';
import type { RowData } from '@vlasky/zongji';
import type { BinlogRow } from '../binlog/binlog-reader';
import { Undecodable } from '../binlog/undecodable';

/** Which rows go to Kafka, and as what. */
export class Routes {
  readonly ticketDatabase = databaseNameOf('ticket');
  readonly orderDatabase = databaseNameOf('order');
  readonly seatPages = seatPagesTopic(this.ticketDatabase);
  readonly topics = [this.seatPages, eventTopic(ORDERS_TOPIC), eventTopic(INVENTORY_TOPIC)];
  /** Ticket's comes last, so that it wins if the two share a database. */
  readonly tables = {
    [this.orderDatabase]: ['outbox'],
    [this.ticketDatabase]: ['outbox', 'seat_pages'],
  };

  messagesOf(row: BinlogRow): OutgoingMessage[] {
    if (row.table === 'seat_pages') return this.changeEventsOf(row);
    // Pruning the outbox, or editing it, is no event.
    return row.after && !row.before ? [this.domainEventOf(row.database, row.after)] : [];
  }

  domainEventOf(database: string, row: RowData): OutgoingMessage {
    const text = (column: string): string => {
      const value = row[column];
      if (typeof value === 'string') return value;
      throw new Undecodable(`${database}.outbox row ${String(row.seq)} has no text in ${column}`);
    };
    const topic = text('topic');
    if (!isTopicName(topic)) {
      throw new Undecodable(`${database}.outbox row ${String(row.seq)} names no valid topic`);
    }
    return toCloudEvent({
      id: text('event_id'),
      service: database === this.orderDatabase ? 'order' : 'ticket',
      type: text('type'),
      time: `${text('created_at').replace(' ', 'T')}Z`,
      topic,
      key: text('event_key'),
      json: text('payload'),
    });
  }

  private changeEventsOf(row: BinlogRow): OutgoingMessage[] {
    const before = row.before && pageOf(row.before, row.gtid);
    const after = row.after && pageOf(row.after, row.gtid);
    const source = { db: row.database, table: row.table, gtid: row.gtid, ts_ms: row.timestampMs };
    const event = (from: ChangeRow | null, to: ChangeRow | null): OutgoingMessage => {
      const key = { run_id: (to ?? from)?.run_id };
      return toChangeEvent(this.seatPages.name, key, { before: from, after: to }, source);
    };
    // Like Debezium, send a changed primary key as a delete and an insert, each under its own key.
    const moved = before && after && (before.run_id !== after.run_id || before.page !== after.page);
    return moved ? [event(before, null), event(null, after)] : [event(before, after)];
  }
}

function pageOf({ run_id, page, version, masks }: RowData, gtid: string): ChangeRow {
  if (typeof run_id !== 'string' || page == null || version == null || !Buffer.isBuffer(masks)) {
    throw new Undecodable(`${gtid} lacks a column of seat_pages; is binlog_row_image FULL?`);
  }
  // zongji gives a 64-bit integer as a string when it is large.
  return { run_id, page, version: Number(version), masks: masks.toString('base64') };
}
