// Orders a seat from the first stop of a run to the second, and returns it once it is paid.
const { randomUUID } = require('node:crypto');
const { connect } = require('./bus');

const [runId, seatClass = 'second'] = process.argv.slice(2);
const customerId = `example-${randomUUID()}`;

const mine = (type, then) => ({
  [type]: async (event, send) => {
    if (event.customerId !== customerId) return;
    console.log(type, event.detail ?? event.status);
    await then?.(event, send);
  },
});

connect(customerId, {
  ...mine('order.created'),
  ...mine('order.paid', ({ orderId, tickets }, send) => {
    const ticketIds = tickets.map((ticket) => ticket.id);
    return send('order.refund', orderId, { customerId, orderId, ticketIds, idempotencyKey: 'all' });
  }),
  ...mine('order.changed'),
  ...mine('refund.requested'),
  ...mine('refund.succeeded', () => process.exit(0)),
  ...mine('command.refused', () => process.exit(1)),
}).then((send) =>
  send('order.create', runId, {
    customerId,
    idempotencyKey: 'first',
    runId,
    fromStop: 0,
    toStop: 1,
    passengers: [{ name: 'Test Rider', documentId: randomUUID(), class: seatClass }],
  }),
);
