import type { OutgoingMessage } from './message';

export interface CloudEvent {
  /** The same on every redelivery. */
  readonly id: string;
  /** The service that it happened in, such as `order`. */
  readonly service: string;
  /** Such as `order.created`. */
  readonly type: string;
  /** RFC 3339. */
  readonly time: string;
  readonly topic: string;
  readonly key: string;
  readonly json: string;
}

/** CloudEvents 1.0 in Kafka's binary mode: the attributes are headers and the value is the data. */
export function toCloudEvent(event: CloudEvent): OutgoingMessage {
  return {
    topic: event.topic,
    key: event.key,
    value: event.json,
    headers: {
      ce_specversion: '1.0',
      ce_id: event.id,
      ce_source: `/railseat/${event.service}`,
      ce_type: `railseat.${event.type}`,
      ce_time: event.time,
      'content-type': 'application/json',
    },
  };
}
