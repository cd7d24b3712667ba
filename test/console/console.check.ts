import { mintToken, readStackFile } from '@railseat/local-stack';
import { createConnection } from 'mysql2/promise';
import type { Page } from 'playwright-core';
import {
  ADMIN,
  HttpClient,
  lineOf,
  rider,
  row,
  SHOP_CLOCK,
  tempFolder,
  TRAVEL_DATE,
} from '../support';
import { BIN } from '../support/cli';
import { runDev, type RunningDev } from '../support/dev';
import { expectTexts, launchBrowser, PHONE } from './browser';

const START_TIMEOUT_MS = 300_000;
const MARKUP = '<img src=x onerror=alert(1)><b>&amp;';

let dev: RunningDev;
let browser: Awaited<ReturnType<typeof launchBrowser>>;
let ticket: HttpClient;
let order: HttpClient;
let tokenOf: (customer?: string, scopes?: string[]) => string;

beforeAll(async () => {
  [dev, browser] = await Promise.all([
    runDev(BIN, tempFolder(), '--clock', SHOP_CLOCK),
    launchBrowser(),
  ]);
  const { jwtSecret } = readStackFile(dev.dir)!;
  tokenOf = (customer = 'tester', scopes = []) => mintToken(jwtSecret, { customer, scopes });
  ticket = new HttpClient(dev.ticketUrl, tokenOf);
  order = new HttpClient(dev.orderUrl, tokenOf);
}, START_TIMEOUT_MS);

afterEach(async () => expect(await browser.closePages()).toEqual([]));

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });

async function open(url: string, options = {}) {
  const page = await browser.newPage(options);
  await page.goto(url);
  return page;
}

const searchUrl = (from: string, to: string, path = 'search') =>
  `${dev.ticketUrl}/#/${path}?${new URLSearchParams({ from, to, date: TRAVEL_DATE })}`;

async function publish(number: string, train: ReturnType<typeof lineOf>) {
  expect((await ticket.put(`/v1/admin/trains/${number}`, train, ADMIN)).status).toBeLessThan(300);
  const [from, to] = train.stops.map(({ station }) => station);
  const { body } = await ticket.get('/v1/availability', { query: { from, to, date: TRAVEL_DATE } });
  return body.trains[0].runId as string;
}

async function buy(runId: string, fromStop: number, toStop: number, wish?: object) {
  const passenger = { ...rider(), wish };
  const call = { customer: passenger.documentId, key: 'only' };
  const body = { runId, fromStop, toStop, passengers: [passenger] };
  const answer = await order.post('/v1/orders', body, call);
  expect(answer.status).toBe(201);
  return { id: answer.body.id as string, token: tokenOf(call.customer) };
}

async function expectNoSidewaysScroll(page: Page) {
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
}

describe('a traveller', () => {
  it('finds a train, chooses a seat, pays and takes a refund, by keyboard', async () => {
    const page = await open(dev.ticketUrl);
    const { keyboard } = page;
    await page.getByRole('combobox', { name: 'From' }).focus();
    for (const [typed, name, tabs] of [
      ['beijingnan', '北京南', 2],
      ['nanjingnan', '南京南', 0],
    ] as const) {
      await keyboard.insertText(typed);
      await page.getByRole('option', { name }).waitFor();
      for (const key of ['ArrowDown', 'Enter', ...Array(tabs).fill('Tab')])
        await keyboard.press(key);
    }
    expect(await page.getByLabel('Date').inputValue()).toBe('2030-03-02');
    await keyboard.press('Enter');
    await page.getByRole('link', { name: /Second class ¥533/ }).press('Enter');

    await page.getByLabel('Name').fill(MARKUP);
    await page.getByLabel('Document number').fill('P0000001');
    await page.getByRole('radio', { name: '3D', exact: true }).press('Space');
    await keyboard.press('ArrowDown');
    await button(page, 'Place order').press('Enter');
    await expectTexts(page.locator('.place'), '3F');
    await expectTexts(page.locator('.ticket bdi'), MARKUP);
    // By the browser's own clock, which is years behind, it would be far longer.
    await expectTexts(page.getByRole('timer'), expect.stringMatching(/^(1\d|20):\d\d$/));

    await button(page, 'Pay (demo)').press('Enter');
    await button(page, 'Refund').press('Enter');
    await expectTexts(page.locator('dialog dd'), '¥533', '¥106.50', '¥426.50');
    await button(page, 'Confirm refund').press('Enter');
    await expectTexts(page.locator('h1'), 'Refunded');
    await page.getByRole('link', { name: 'Orders' }).press('Enter');
    await page.reload();
    await expectTexts(page.locator('.badge'), 'Refunded');
  });

  it('sees seats go, is told of a lost one, and cancels, in Chinese on a phone', async () => {
    const runId = await publish('PHONE', lineOf('PHONE', 3, [row('ABC DF')]));
    const origin = dev.ticketUrl.replace('127.0.0.1', 'localhost');
    const url = searchUrl('PHONE-0', 'PHONE-2').replace(dev.ticketUrl, origin);
    const page = await open(url, { ...PHONE, locale: 'zh-CN' });
    await expectTexts(page.locator('.offer small'), '余 5 张');
    await buy(runId, 1, 2, { coach: '1', seat: '1A' });
    await expectTexts(page.locator('.offer small'), '余 4 张');
    await expectNoSidewaysScroll(page);

    await page.locator('.offer').tap();
    await page.getByLabel('姓名').fill('测试');
    await page.getByLabel('证件号码').fill('P0000002');
    await page.getByRole('radio', { name: '1B' }).tap();
    await buy(runId, 0, 1, { coach: '1', seat: '1B' });
    await expectTexts(page.locator('.seat.taken'), '1A', '1B');
    await button(page, '提交订单').tap();
    await expectTexts(page.locator('[role=alert] strong'), '所选座位刚刚被别人订走');
    await page.getByRole('radio', { name: '1F' }).tap();
    await expectNoSidewaysScroll(page);
    await button(page, '提交订单').tap();
    await expectTexts(page.locator('.place'), '1F');
    await expectNoSidewaysScroll(page);

    await button(page, '取消订单').tap();
    await expectTexts(page.locator('h1'), '已取消');
    await button(page, 'English').tap();
    await page.reload();
    await expectTexts(page.locator('h1'), 'Cancelled');
  });

  it('brings a token in a deployment, where there is no demo and no signing in by link', async () => {
    const placed = await buy(await publish('REAL', lineOf('REAL', 2, [row('A')])), 0, 1);
    const page = await browser.newPage();
    await page.route('**/v1/console', async (route) => {
      const { demoUrl, ...setup } = await (await route.fetch()).json();
      await route.fulfill({ json: setup });
    });
    await page.goto(dev.operatorUrl);
    await expectTexts(page.locator('h1'), 'Sign in as an operator');

    await page.goto(`${dev.ticketUrl}/#/order?id=${placed.id}`);
    await expectTexts(page.locator('h1'), 'Sign in to order');
    await page.getByLabel('Token').fill(placed.token);
    await button(page, 'Sign in').click();
    await expectTexts(page.locator('.payment button'), 'Cancel order');
  });
});

describe('an operator', () => {
  it('sees one purchase lower every overlapping pair, and blocks a seat', async () => {
    const train = lineOf('OPS', 4, [row('AB CD')]);
    train.stops[3]!.station = MARKUP;
    const runId = await publish('OPS', train);
    const page = await open(dev.operatorUrl);
    await page.getByRole('link', { name: 'Runs' }).waitFor();
    expect(page.url()).not.toContain('token');
    await page.goto(searchUrl('OPS-0', MARKUP, 'operator/runs'));
    await page.getByRole('link', { name: 'Open the run' }).click();
    const pairs = page.locator('.pair');
    const bars = page.locator('.seat-column');
    const expectPairs = (counts: string) => expectTexts(pairs, ...counts.split(' '));
    await expectPairs('4 4 4 4 4 4');
    await expectTexts(page.locator('.matrix thead th'), 'OPS-1', 'OPS-2', MARKUP);

    await buy(runId, 1, 2, { coach: '1', seat: '1A' });
    // 0-1, 0-2, 0-3, 1-2, 1-3, 2-3
    await expectPairs('4 3 3 3 3 4');
    await expectTexts(page.locator('.leg-load strong'), '0%', '25%', '0%');
    await bars.getByRole('img', { name: '1A, OPS-1 → OPS-2, Held' }).waitFor();

    await page.getByRole('textbox', { name: 'Seats' }).fill('1C, 1D');
    await page.getByRole('combobox', { name: 'From' }).selectOption('OPS-2');
    await button(page, 'Block').click();
    await expectPairs('4 3 1 3 1 2');
    await bars.getByRole('img', { name: `1C, OPS-2 → ${MARKUP}, Blocked` }).waitFor();
    await page.setViewportSize(PHONE.viewport);
    await expectNoSidewaysScroll(page);
    await button(page, 'Unblock').click();
    await expectPairs('4 3 3 3 3 4');
  });

  it("publishes a timetable only after its dry run's errors are dealt with", async () => {
    const page = await open(dev.operatorUrl);
    await page.getByRole('link', { name: 'Timetable' }).click();
    const rows = ['train,station,arrival,departure', 'U1,Upton,,08:00', `U1,New ${MARKUP},09:00,`];
    const buffer = Buffer.from([...rows, 'U2,Upton,,soon', 'U2,Downton,09:00,'].join('\n'));
    await page
      .locator('[type=file]')
      .setInputFiles({ name: 'up.csv', mimeType: 'text/csv', buffer });
    const supplied = {
      Consist: 'CR400-8',
      Rate: '0.5',
      Currency: 'CNY',
      'Time zone': 'Asia/Shanghai',
    };
    for (const [label, value] of Object.entries(supplied)) await page.getByLabel(label).fill(value);
    await button(page, 'Dry run').click();
    await page.getByText('up.csv · row 4 · U2').waitFor();
    expect(await button(page, 'Publish').isDisabled()).toBe(true);

    await page.getByLabel('Skip the trains').check();
    await button(page, 'Dry run').click();
    await page
      .getByRole('row', { name: /Stations/ })
      .getByText(MARKUP)
      .waitFor();
    const suggested = async () => (await ticket.get('/v1/stations?q=Upton')).body.stations;
    expect(await suggested()).toEqual([]);
    await button(page, 'Publish').click();
    await page.getByText(/Published as revision/).waitFor();
    expect(await suggested()).toHaveLength(1);
  });

  it('sees the lag and the hot keys, and finds and repairs drift', async () => {
    const runId = await publish('DRIFT', lineOf('DRIFT', 2, [row('AB')]));
    await buy(runId, 0, 1);
    await ticket.put('/v1/admin/hot-keys/pins', { from: 'DRIFT-0', to: 'DRIFT-1' }, ADMIN);
    const mysql = await createConnection(readStackFile(dev.dir)!.mysqlUrl);
    const freeSeats = "UPDATE railseat_ticket.seat_pages SET masks = REPEAT(x'00', LENGTH(masks))";
    await mysql.query(`${freeSeats} WHERE run_id = ?`, [runId]).finally(() => mysql.end());

    const page = await open(dev.operatorUrl);
    await page.getByRole('link', { name: 'Cache' }).click();
    await page.getByRole('cell', { name: /DRIFT-0 → DRIFT-1 Pinned/i }).waitFor();
    const drift = page.getByRole('region', { name: 'Drift' });
    await button(page, 'Check now').click();
    await drift.getByText('seat-mask').waitFor();
    await button(page, 'Repair').click();
    await expectTexts(drift.locator('output'), '0');
    await expectTexts(page.getByRole('region', { name: 'Reconciler lag' }).locator('output'), '0');
  });
});

describe('another site', () => {
  const post = (url: string, origin: string, body: object) =>
    fetch(url, {
      method: 'POST',
      headers: { origin, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  it('gets nothing from the demo or the order API, and no demo token has a scope', async () => {
    const { demoUrl } = (await ticket.get('/v1/console')).body;
    const visit = { visitor: '0'.repeat(32), scopes: ['admin'] };
    const rebound = `http://rebound.example:${new URL(demoUrl).port}`;
    for (const origin of ['https://other.example', rebound, 'null']) {
      expect((await post(`${demoUrl}/token`, origin, visit)).status).toBe(403);
      const { headers } = await post(`${dev.orderUrl}/v1/orders`, origin, {});
      expect(headers.get('access-control-allow-origin')).toBeNull();
    }

    const { token } = (await (await post(`${demoUrl}/token`, dev.ticketUrl, visit)).json()) as any;
    const headers = { authorization: `Bearer ${token}` };
    expect((await fetch(`${dev.ticketUrl}/v1/admin/reconciler`, { headers })).status).toBe(403);
    const others = await buy(await publish('THEIRS', lineOf('THEIRS', 2, [row('A')])), 0, 1);
    const payment = { token, orderId: others.id };
    expect((await post(`${demoUrl}/payment`, dev.ticketUrl, payment)).status).toBe(404);
    expect((await post(`${demoUrl}/payment`, dev.ticketUrl, {})).status).toBe(400);
    const policy = (await fetch(dev.ticketUrl)).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  });
});
