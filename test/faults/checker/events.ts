import { type Evidence, groups } from './evidence';

export function* changesAreAnnounced({ orders }: Evidence) {
  for (const { id, events, refunds } of orders) {
    if (events[0]?.type !== 'order.created') yield `Order ${id} has no order.created`;
    const announced = events.filter(({ type }) => type === 'refund.requested').length;
    if (announced !== refunds.length)
      yield `Order ${id} has ${refunds.length} refunds, and announced ${announced}`;
  }
}

/** With repeats left out, each key's messages must be its outbox rows, in their order. */
export function* eventsArriveInOrder({ outbox, delivered, forgotten }: Evidence) {
  const textOf = ({ id, type, payload }: (typeof outbox)[number]) => `${id} ${type} ${payload}`;
  for (const [key, stored] of groups(outbox, (event) => event.key)) {
    const expected = stored.map(textOf);
    let arrived = [...new Set(delivered.get(key!)?.map(textOf))];
    // Kafka keeps what was announced between a backup and its restore.
    if (forgotten.size > 0) arrived = expected.filter((text) => arrived.includes(text));
    const at = [...expected, undefined].findIndex((text, index) => text !== arrived[index]);
    const brief = (text = 'nothing') => text.split(' ')[0];
    if (at >= 0)
      yield `Event ${at} of ${key} is ${brief(expected[at])}, and Kafka has ${brief(arrived[at])}`;
  }
}
