import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { dayText, moneyText } from '../language/format';
import { useWords } from '../language/language';
import { linkTo } from '../route';
import { bodyOf, type Order, type Ticket } from '../session/answers';
import { LIVE_INTERVAL_MS, useAction, useLoad } from '../session/calls';
import { useSession } from '../session/session';
import { Failure, Status } from '../widgets/status';
import { Countdown } from './countdown';
import { Journey } from './journey';
import { RefundDialog } from './refund-dialog';
import { TicketCard } from './ticket-card';

export function OrdersPage({ cursor }: { cursor?: string }): VNode {
  const words = useWords();
  const session = useSession();
  const page = useLoad(cursor ?? '', () =>
    bodyOf(session.order.GET('/v1/orders', { params: { query: { cursor } } })),
  );
  const { orders, nextCursor } = page.value ?? {};
  return (
    <>
      <h1>{words.sections.orders}</h1>
      <Status of={page} />
      {orders?.length === 0 && <p class="empty">{words.order.none}</p>}
      {orders?.map(({ id, status, total, tickets }) => {
        const { train, from, to } = tickets.at(-1) ?? {};
        return (
          <a key={id} class="card train" href={linkTo('/order', { id })}>
            {train && from && to && <Journey train={train} from={from} to={to} />}
            <div class="actions end">
              <span>{from && dayText(words, from.time)}</span>
              <strong>{moneyText(words, total)}</strong>
              <span class={`badge ${status}`}>{words.orderStatuses[status]}</span>
            </div>
          </a>
        );
      })}
      {nextCursor && <a href={linkTo('/orders', { cursor: nextCursor })}>{words.order.older} ›</a>}
    </>
  );
}

export function OrderPage({ id }: { id: string }): VNode {
  const words = useWords();
  const session = useSession();
  const [refunding, setRefunding] = useState<Ticket>();
  // A payment or an expiry happens elsewhere, so the page keeps asking.
  const loaded = useLoad(
    id,
    () => bodyOf(session.order.GET('/v1/orders/{id}', { params: { path: { id } } })),
    LIVE_INTERVAL_MS,
  );
  const order = loaded.value;
  if (!order) return <Status of={loaded} />;
  const endRefund = (): void => {
    setRefunding(undefined);
    loaded.refresh();
  };
  return (
    <>
      <div class="heading">
        <h1 aria-live="polite">{words.orderStatuses[order.status]}</h1>
        <span class="quiet">
          {words.order.number} <code>{order.id}</code>
        </span>
      </div>
      <Status of={loaded} />
      {order.status === 'pending' && <Payment order={order} onChange={loaded.refresh} />}
      {order.tickets.map((ticket) => (
        <TicketCard key={ticket.id} ticket={ticket}>
          {ticket.status === 'issued' && (
            <button onClick={() => setRefunding(ticket)}>{words.refund.start}</button>
          )}
        </TicketCard>
      ))}
      {order.refunds.map(({ refundId, amount }) => (
        <p key={refundId} class="notice">
          {words.refund.made(moneyText(words, amount))}
        </p>
      ))}
      {refunding && <RefundDialog orderId={id} ticket={refunding} onClose={endRefund} />}
    </>
  );
}

function Payment({ order, onChange }: { order: Order; onChange: () => void }): VNode {
  const words = useWords();
  const session = useSession();
  const { payDemo } = session;
  const { run, busy, error } = useAction();
  const { id } = order;
  const cancel = (): Promise<unknown> =>
    bodyOf(session.order.POST('/v1/orders/{id}/cancel', { params: { path: { id } } }));
  return (
    <>
      <section class="card payment" aria-busy={busy}>
        <Countdown until={order.expiresAt} />
        <p>
          <strong>{words.order.due(moneyText(words, order.total))}</strong>
          <span class="quiet">{payDemo ? words.order.demoNote : words.order.payElsewhere}</span>
        </p>
        <div class="actions">
          <button onClick={() => run(() => cancel().then(onChange))}>{words.order.cancel}</button>
          {payDemo && (
            <button class="primary" onClick={() => run(() => payDemo(id).then(onChange))}>
              {words.order.pay}
            </button>
          )}
        </div>
      </section>
      <Failure error={error} />
    </>
  );
}
