import { randomUUID } from 'node:crypto';
import type { OrderView, TrainOffer } from '@railseat/contracts';
import { InvalidArgumentError, type Command } from 'commander';
import {
  addJourneyArguments,
  formatJourney,
  formatMoney,
  formatTime,
  searchJourneys,
  today,
  type JourneyQuery,
} from '../journeys';
import { CliError, printResult, type GlobalOptions } from '../output';
import { Target } from '../target';

interface Passenger {
  readonly name: string;
  readonly documentId: string;
  readonly class?: string;
}

interface Options extends GlobalOptions {
  readonly exact?: boolean;
  readonly passenger: readonly Passenger[];
  readonly class: string;
  readonly customer: string;
  readonly key?: string;
  readonly pay?: boolean;
}

export function define(command: Command): void {
  addJourneyArguments(command.argument('<train>', "the train's number"))
    .requiredOption(
      '--passenger <name:document[:class]>',
      'who travels; repeat it for a party',
      addPassenger,
    )
    .option('--class <class>', 'for passengers who name none', 'second')
    .option('--customer <id>', 'whose order it is', 'demo')
    .option(
      '--key <key>',
      'the idempotency key; a repeat gives the same order (default: a new one)',
    )
    .option('--pay', 'record a payment of the total, as a payment gateway would')
    .action(async (train: string, from: string, to: string, date?: string) => {
      const options = command.optsWithGlobals<Options>();
      const target = Target.find(options);
      const query = { from, to, date: date ?? today(target), exact: options.exact };
      const journey = await findJourney(target, train, query);
      const order = await place(target, journey, options);
      printResult(options, options.pay ? await pay(target, order) : order, (result) =>
        describe(journey, result),
      );
    });
}

function addPassenger(text: string, earlier: readonly Passenger[] = []): Passenger[] {
  const [name, documentId, seatClass, ...rest] = text.split(':');
  if (name && documentId && rest.length === 0) {
    return [...earlier, { name, documentId, class: seatClass }];
  }
  throw new InvalidArgumentError("Give a name and a document number, as in 'Test Rider:P0000001'.");
}

/** When the train offers the journey more than once, as a loop can, it is the first. */
async function findJourney(
  target: Target,
  train: string,
  query: JourneyQuery,
): Promise<TrainOffer> {
  const { trains } = await searchJourneys(target, query);
  const journey = trains.find((found) => found.train === train || found.aliases?.includes(train));
  if (journey) return journey;
  const others =
    trains.length > 0 ? ` They are: ${trains.map((found) => found.train).join(', ')}.` : '';
  throw new CliError(
    `${train} is not among the trains from ${query.from} to ${query.to} still to leave on ${query.date}.${others}`,
  );
}

function place(target: Target, journey: TrainOffer, options: Options): Promise<OrderView> {
  return target.order.post('/v1/orders', {
    token: target.token({ customer: options.customer }),
    headers: { 'idempotency-key': options.key ?? randomUUID() },
    json: {
      runId: journey.runId,
      fromStop: journey.from.stop,
      toStop: journey.to.stop,
      passengers: options.passenger.map((one) => ({ ...one, class: one.class ?? options.class })),
    },
  });
}

async function pay(target: Target, order: OrderView): Promise<OrderView> {
  try {
    return await target.order.post(`/v1/orders/${order.id}/payments`, {
      token: target.token({ customer: 'railseat-cli', scopes: ['payments'] }),
      // It follows from the order, so that a repeated command pays once.
      json: { paymentId: `cli-${order.id}`, amount: order.total },
    });
  } catch (error) {
    if (!(error instanceof CliError)) throw error;
    throw new CliError(`Order ${order.id} was placed, but paying failed. ${error.message}`, {
      ...error.json,
      orderId: order.id,
    });
  }
}

function describe(journey: TrainOffer, order: OrderView): string {
  const due = order.status === 'pending' ? `, to be paid by ${formatTime(order.expiresAt)}` : '';
  return [
    `Order ${order.id} is ${order.status}: ${formatMoney(order.total)}${due}`,
    formatJourney(journey),
    ...order.tickets.map(({ class: seatClass, coach, seat, price }) => {
      const place = seat === null ? 'standing' : `seat ${seat}`;
      return `  coach ${coach}, ${place}, ${seatClass}, ${formatMoney(price)}`;
    }),
  ].join('\n');
}
