import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { moneyText } from '../language/format';
import { useWords } from '../language/language';
import { bodyOf, type Money, type Ticket } from '../session/answers';
import { LIVE_INTERVAL_MS, useAction, useLoad } from '../session/calls';
import { randomId, useSession } from '../session/session';
import { Failure, Status } from '../widgets/status';

/** The fee rises as the departure nears, so an open quote is renewed. */
const QUOTE_INTERVAL_MS = 10 * LIVE_INTERVAL_MS;

interface Props {
  readonly orderId: string;
  readonly ticket: Ticket;
  readonly onClose: () => void;
}

export function RefundDialog({ orderId, ticket, onClose }: Props): VNode {
  const words = useWords();
  const { order } = useSession();
  const dialog = useRef<HTMLDialogElement>(null);
  const [key] = useState(randomId);
  const { run, busy, error } = useAction();
  const refund = (dryRun: boolean): Promise<{ fee: Money; amount: Money }> =>
    bodyOf(
      order.POST('/v1/orders/{id}/refunds', {
        params: { path: { id: orderId }, query: { dryRun }, header: { 'Idempotency-Key': key } },
        body: { ticketIds: [ticket.id] },
      }),
    );
  const quote = useLoad(ticket.id, () => refund(true), QUOTE_INTERVAL_MS);
  useEffect(() => dialog.current?.showModal(), []);
  const close = (): void => dialog.current?.close();

  const { title, fare, fee, amount, keep, confirm } = words.refund;
  const sums = quote.value && [
    { label: fare, money: ticket.price },
    { label: fee, money: quote.value.fee },
    { label: amount, money: quote.value.amount },
  ];
  return (
    <dialog ref={dialog} class="card stack" aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      <Status of={quote} />
      <dl class="sum">
        {sums?.map(({ label, money }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{moneyText(words, money)}</dd>
          </div>
        ))}
      </dl>
      <Failure error={error} />
      <div class="actions end">
        <button onClick={close}>{keep}</button>
        <button
          class="primary"
          disabled={!sums}
          aria-busy={busy}
          onClick={() => run(() => refund(false).then(close))}
        >
          {confirm}
        </button>
      </div>
    </dialog>
  );
}
