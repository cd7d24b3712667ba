import {
  ADMIN,
  eventually,
  lineOf,
  openShop,
  rider,
  type Shop,
  type TestStack,
} from '../../support';

export let stack: TestStack;
export let shop: Shop;

beforeAll(async () => {
  shop = await openShop({ copies: { ticket: 2 } });
  stack = shop.stack;
});

export const admin = async (path: string, query = {}) =>
  (await stack.ticket.get(`/v1/admin/${path}`, { ...ADMIN, query })).body;
export const codeOf = async (...purchase: Parameters<Shop['buy']>) =>
  (await shop.buy(...purchase)).body.code ?? 'sold';
export const seatsOf = (order: any) =>
  order.tickets.map(({ coach, seat }: any) => `${coach}/${seat}`);
export const on = (coach: string, ...seats: string[]) => ({
  riders: seats.map((seat) => ({ ...rider(), wish: { coach, seat, required: true } })),
});
export const pairsAre = (runId: string, expected: object) =>
  eventually(async () => expect(await shop.pairs(runId)).toMatchObject(expected));

export async function consist(name: string, ...coaches: object[]) {
  expect((await stack.ticket.put(`/v1/admin/consists/${name}`, { coaches }, ADMIN)).status).toBe(
    200,
  );
  return name;
}

export async function inventoryEvents(runId: string) {
  const query = 'SELECT type FROM railseat_ticket.outbox WHERE event_key = ? ORDER BY seq';
  return (await stack.sql(query, [runId])).map((event: any) => event.type);
}

/** The train with one more stop, which gives its runs other ids. */
export const extended = (number: string, stopCount: number, ...coaches: object[]) =>
  shop.publish(number, lineOf(number, stopCount + 1, coaches));
