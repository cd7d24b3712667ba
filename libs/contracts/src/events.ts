export const ORDERS_TOPIC = 'railseat.orders';
export const INVENTORY_TOPIC = 'railseat.inventory';

/** An event on its way to Kafka. It never holds a passenger's name or document. */
export interface DomainEvent {
  /** Unique, and the same on every redelivery. */
  readonly id: string;
  readonly topic: typeof ORDERS_TOPIC | typeof INVENTORY_TOPIC;
  readonly key: string;
  /** Without the `railseat.` prefix. */
  readonly type: string;
  readonly payload: object;
}
