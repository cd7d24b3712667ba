// A payment service that approves everything. A real one calls its provider in both handlers.
const { connect } = require('./bus');

connect('example-payments', {
  // An event can come twice. The payment's id follows from the order, so it is paid only once.
  'order.created': ({ orderId, total }, send) =>
    send('payment.captured', orderId, { orderId, paymentId: `example-${orderId}`, amount: total }),

  'refund.requested': ({ orderId, refundId }, send) =>
    send('refund.settled', orderId, { refundId, outcome: 'succeeded' }),
});
