import type { ComponentChildren, VNode } from 'preact';
import { classText, dayText, moneyText, seatText } from '../language/format';
import { useWords } from '../language/language';
import type { Ticket } from '../session/answers';
import { Journey } from './journey';

export function TicketCard(props: { ticket: Ticket; children: ComponentChildren }): VNode {
  const words = useWords();
  const { status, train, from, to, passenger } = props.ticket;
  const { ticket } = props;
  return (
    <article class={`card ticket ${status}`}>
      <div class="stack">
        <div class="heading">
          <h2>{from && dayText(words, from.time)}</h2>
          <span class={`badge ${status}`}>{words.ticketStatuses[status]}</span>
        </div>
        {train && from && to && <Journey train={train} from={from} to={to} />}
        <p>
          <bdi>{passenger.name}</bdi>{' '}
          <span class="quiet">
            · {passenger.documentId} · {words.passengerTypes[passenger.type]}
          </span>
        </p>
      </div>
      <div class="stub">
        <span class="quiet">
          {words.coach(ticket.coach)} · {classText(words, ticket.class)}
        </span>
        <strong class="place">{seatText(words, ticket)}</strong>
        <span>{moneyText(words, ticket.price)}</span>
        {props.children}
      </div>
    </article>
  );
}
