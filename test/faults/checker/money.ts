import { byId, type Evidence, groups, orderIdOf, successes, sum } from './evidence';

export function* paymentsAreAsAnswered(evidence: Evidence) {
  const orderOf = byId(evidence.orders);
  for (const { operation, outcome, orderId, request } of evidence.calls) {
    if (operation !== 'pay' || outcome === 'unknown') continue;
    const payment = orderOf.get(orderId)?.payments.find(({ id }) => id === request.paymentId);
    const status = outcome === 'succeeded' ? 'accepted' : 'refused';
    if (payment?.status !== status || payment.amount !== request.amount.amount)
      yield `Payment ${request.paymentId} was ${status}, and is stored as ${JSON.stringify(payment)}`;
  }
  for (const [orderId, calls] of groups(successes(evidence, 'refund'), (call) => call.orderId)) {
    const promised = sum([
      ...new Map(calls.map((call) => [call.key, call.answer.amount.amount])).values(),
    ]);
    const refunds = orderOf.get(orderId)?.refunds.filter(({ reason }) => reason === 'refund') ?? [];
    const recorded = sum(refunds.map(({ amount }) => amount));
    if (recorded < promised)
      yield `Order ${orderId} was promised ${promised} back, and gets ${recorded}`;
  }
}

/** What is kept of an order's payments is the fare of the seats that it still has, and the fees. */
export function* moneyIsTicketsOrRefunds({ orders, holds }: Evidence) {
  const holdsOf = groups(holds, orderIdOf);
  for (const { id, payments, refunds } of orders) {
    let kept = 0;
    for (const payment of payments) {
      const own = refunds.filter((refund) => refund.payment_id === payment.id);
      const left = payment.amount - sum(own.map(({ amount }) => amount));
      if (payment.status === 'accepted' ? left < 0 : left !== 0)
        yield `Payment ${payment.id} is ${payment.status}, with ${left} not refunded`;
      kept += left;
    }
    const paidHolds = (holdsOf.get(id) ?? []).filter(({ status }) => status === 'confirmed');
    const earned = sum(
      paidHolds.flatMap(({ terms }) => [
        terms.change?.fee ?? 0,
        ...terms.allocations.map((one: any) => one.returned?.fee ?? one.amount),
      ]),
    );
    if (kept !== earned) yield `Order ${id} keeps ${kept} for tickets and fees of ${earned}`;
  }
}
