import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { SHOP_CLOCK, tempFolder, TRAVEL_DATE } from '../support';
import { runDev, type RunningDev } from '../support/dev';

const ROOT = join(__dirname, '../..');
const INSTALL_TIMEOUT_MS = 400_000;

const CLIENT_PROGRAM = `
import { createTicketClient } from 'railseat/client';

declare const process: { argv: [string, string, string] };
const ticket = createTicketClient({ baseUrl: process.argv[2] });
const { data } = await ticket.GET('/v1/stations', { params: { query: { q: 'VNP' } } });
console.log(data?.stations[0]?.name);
// @ts-expect-error: there is no such route
void (() => ticket.GET('/v1/nowhere'));
`;

describe('the package, installed in an empty folder', () => {
  const folder = tempFolder();
  const run = execa({ cwd: folder });
  const bin = join(folder, 'node_modules/.bin/railseat');
  let files: string[];
  let dev: RunningDev;

  beforeAll(async () => {
    const pack = ['pack', ROOT, '--json', '--ignore-scripts', '--foreground-scripts=false'];
    const [packed] = JSON.parse((await run('npm', pack)).stdout);
    files = packed.files.map(({ path }: { path: string }) => path);
    writeFileSync(join(folder, 'package.json'), '{}');
    await run('npm', ['install', '--prefer-offline', '--no-audit', `./${packed.filename}`]);
    dev = await runDev(bin, join(folder, 'data'), '--clock', SHOP_CLOCK);
  }, INSTALL_TIMEOUT_MS);

  it('holds what runs, and nothing else', () => {
    const wanted =
      /^(package\.json|README.*|LICENSE|bin\/.*|dist\/.*\.(m?js|d\.m?ts|lua|xml|html|css|svg))$/;
    expect(files.filter((file) => !wanted.test(file) || /\.(spec|check)\./.test(file))).toEqual([]);
  });

  it('sells a ticket', async () => {
    const trip = ['G35', '北京南', '南京南', TRAVEL_DATE];
    const flags = ['--passenger', 'Test Rider:P0000001', '--pay', '--json', '--dir', dev.dir];
    const { stdout } = await run(bin, ['book', ...trip, ...flags]);
    expect(JSON.parse(stdout)).toMatchObject({ status: 'paid', total: { amount: 53300 } });
  });

  it('serves the console', async () => {
    for (const file of ['index.html', 'main.js', 'main.css', 'icon.svg']) {
      const served = await fetch(`${dev.ticketUrl}/${file.replace('index.html', '')}`);
      expect(await served.text()).toBe(readFileSync(join(ROOT, 'dist/apps/console', file), 'utf8'));
    }
  });

  it('gives a typed client', async () => {
    writeFileSync(join(folder, 'program.mts'), CLIENT_PROGRAM);
    const tsc = join(ROOT, 'node_modules/.bin/tsc');
    await run(tsc, ['--strict', '--module', 'node20', 'program.mts']);
    expect((await run(process.execPath, ['program.mjs', dev.ticketUrl])).stdout).toBe('北京南');
  });
});
