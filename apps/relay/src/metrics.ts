import { Counter, Gauge } from 'prom-client';

export const sentMessages = new Counter({
  name: 'railseat_relay_messages_total',
  help: 'Messages that Kafka has acknowledged',
});

export const gaps = new Counter({
  name: 'railseat_relay_gaps_total',
  help: 'Times that the outbox was sent again, for want of a checkpoint that the binlog reaches',
});

export interface RelayStatus {
  readonly streaming: boolean;
  readonly lagSeconds: number;
  readonly bufferedBytes: number;
}

export function exposeStatus(status: () => RelayStatus): void {
  const gauge = (name: string, help: string, field: keyof RelayStatus): Gauge =>
    new Gauge({
      name: `railseat_relay_${name}`,
      help,
      collect() {
        this.set(Number(status()[field]));
      },
    });
  gauge('streaming', '1 while this copy reads the binlog', 'streaming');
  gauge('lag_seconds', 'Age of the oldest change read and not yet in Kafka', 'lagSeconds');
  gauge('buffered_bytes', 'Size of the messages that wait for Kafka', 'bufferedBytes');
}
