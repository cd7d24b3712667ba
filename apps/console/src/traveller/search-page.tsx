import type { VNode } from 'preact';
import { classText, dayText, moneyText, timeOf } from '../language/format';
import { useWords } from '../language/language';
import { linkTo } from '../route';
import type { Offer, Train } from '../session/answers';
import { useSession } from '../session/session';
import { Figure } from '../widgets/figure';
import { TrainFinder } from './train-finder';

const FEW_SEATS = 20;

export function SearchPage({ query }: { query: URLSearchParams }): VNode {
  const { title, subtitle, sampleHint } = useWords().search;
  const { payDemo } = useSession();
  return (
    <>
      <div class="hero">
        <h1>{title}</h1>
        <p class="quiet">{subtitle}</p>
      </div>
      <TrainFinder path="/search" query={query} actionsOf={(train) => <Offers train={train} />} />
      {payDemo && query.size === 0 && <p class="empty">{sampleHint}</p>}
    </>
  );
}

function Offers({ train }: { train: Train }): VNode {
  const words = useWords();
  const { saleOpensAt: opens } = train;
  return (
    <div class="offers">
      {train.classes.map((offer) => (
        <OfferLink key={offer.class} train={train} offer={offer} />
      ))}
      {!train.onSale && (
        <p class="quiet">
          {opens
            ? words.search.opens(`${dayText(words, opens)} ${timeOf(opens)}`)
            : words.problems['not-on-sale']}
        </p>
      )}
    </div>
  );
}

function OfferLink({ train, offer }: { train: Train; offer: Offer }): VNode {
  const words = useWords();
  const { runId, from, to, onSale } = train;
  const { available } = offer;
  const link = linkTo('/book', { runId, from: from.stop, to: to.stop, class: offer.class });
  return (
    <a class="offer" href={onSale && available > 0 ? link : undefined}>
      <span>{classText(words, offer.class)}</span>
      <strong>{moneyText(words, offer.price)}</strong>
      {available > 0 ? (
        <small class={available < FEW_SEATS ? 'few' : 'many'}>
          {words.search.left(<Figure value={available} />)}
        </small>
      ) : (
        <small>{words.problems['sold-out']}</small>
      )}
    </a>
  );
}
