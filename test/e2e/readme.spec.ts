import { PROBLEMS } from '@railseat/contracts';
import { execa } from 'execa';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadPolicy } from '../../apps/ticket/src/policy/policy';
import { startWithoutKafka, tempFolder } from '../support';
import { BIN } from '../support/cli';

const ROOT = join(__dirname, '../..');
const READMES = ['README.md', 'README.zh.md'];
const PAGES = [...READMES, ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)].filter(
  (name) => name.endsWith('.md'),
);

const read = (page: string) => readFileSync(join(ROOT, page), 'utf8');
const blocksOf = (page: string, language: string) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(
    ([, text]) => text!,
  );

it("sells a ticket by each README's example", async () => {
  const stack = await startWithoutKafka();
  await stack.cli(['sample']);
  const follow = async (page: string) => {
    const script = blocksOf(page, 'bash')
      .join('\n')
      .replaceAll('http://127.0.0.1:3001', stack.info.ticketUrl)
      .replaceAll('http://127.0.0.1:3002', stack.info.orderUrl)
      .replaceAll('npx railseat', '"$BIN" --dir "$DIR"');
    const env = { BIN, DIR: stack.dir };
    return (await execa('bash', ['-eu', '-c', script], { cwd: tempFolder(), env })).stdout;
  };
  const [english, chinese] = await Promise.all(READMES.map(follow));
  expect(english!.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { trains: [{ train: 'G35' }] },
    { status: 'pending', total: { amount: 53300 }, tickets: [{ train: 'G35' }] },
  ]);
  expect(chinese).toMatch(/^G35 .*^Order \S+ is paid: CNY\s533\.00/ms);
});

it.each(PAGES)('%s names only scripts and files that exist', (page) => {
  const { scripts } = JSON.parse(read('package.json'));
  const named = [...read(page).matchAll(/npm (?:run ([\w:]+)|(start|test))/g)].map(
    ([, run, own]) => (run ?? own)!,
  );
  expect(named.filter((name) => !(name in scripts))).toEqual([]);
  const links = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => path!);
  expect(links.filter((path) => !existsSync(join(ROOT, dirname(page), path)))).toEqual([]);
});

it('documents the default policy and every problem code', () => {
  expect(JSON.parse(blocksOf('docs/booking-rules.md', 'json')[0]!)).toEqual(loadPolicy({}));
  const listed = [...read('docs/http.md').matchAll(/^\| (\d{3}) +\| `([\w-]+)`/gm)].map(
    ([, status, code]) => `${status} ${code}`,
  );
  expect(listed.sort()).toEqual(
    Object.entries(PROBLEMS)
      .map(([code, { status }]) => `${status} ${code}`)
      .sort(),
  );
});
