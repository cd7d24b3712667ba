import type { OrderView } from '@railseat/contracts';
import { groupBy } from '@railseat/runtime';
import type { Run } from '@railseat/timetable';
import type { Bench } from '../bench';
import { randomTrip } from '../requests';

const MIN_ORDERS_PER_RUN = 20;
const CANCEL_EVERY = 5;

/** An order that the services placed. `turn` is its place among those of its run. */
export interface Original {
  readonly orderId: string;
  readonly runId: string;
  readonly turn: number;
}

/** A run that is to get a copy of every order of `sourceId`. */
export interface Twin {
  readonly run: Run;
  readonly sourceId: string;
}

/**
 * Picks runs for `count` orders, and sells on one of each shape: four orders in five are paid, and
 * the rest cancelled. Runs with the same coaches and number of stops can have the same tickets.
 */
export async function placeOriginals(
  bench: Bench,
  count: number,
): Promise<{ originals: Original[]; twins: Twin[] }> {
  const { runs } = await bench.timetables.national();
  const perRun = Math.max(MIN_ORDERS_PER_RUN, Math.ceil(count / runs.length));
  const chosen = runs
    .map((run) => ({ run, draw: bench.random.fraction() }))
    .sort((a, b) => a.draw - b.draw)
    .slice(0, Math.ceil(count / perRun))
    .map(({ run }) => run);
  const shapes = [...groupBy(chosen, (run) => run.layout).values()].flatMap((alike) => [
    ...groupBy(alike, (run) => run.stops.length).values(),
  ]);
  const sources = shapes.flatMap((shape) => shape.slice(0, 1));
  const originals: Original[] = [];
  for (let turn = 0; turn < perRun; turn++) {
    bench.options.signal.throwIfAborted();
    originals.push(...(await Promise.all(sources.map((run) => place(bench, run, turn)))));
  }
  const twins = shapes.flatMap(([source, ...others]) =>
    source ? others.map((run) => ({ run, sourceId: source.id })) : [],
  );
  return { originals, twins };
}

async function place(
  { target, customers, random }: Bench,
  run: Run,
  turn: number,
): Promise<Original> {
  const call = customers.order(randomTrip(() => run, random));
  const { id, total } = await target.order.post<OrderView>('/v1/orders', call);
  if ((turn + 1) % CANCEL_EVERY === 0) {
    await target.order.post(`/v1/orders/${id}/cancel`, { token: call.token });
  } else {
    await target.order.post(`/v1/orders/${id}/payments`, {
      token: target.mint({ customer: 'railseat-bench', scopes: ['payments'] }),
      json: { paymentId: `${id}-paid`, amount: total },
    });
  }
  return { orderId: id, runId: run.id, turn };
}
