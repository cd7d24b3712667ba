import { existsSync, readFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { once } from 'node:events';
import { join } from 'node:path';
import { readStackFile } from '@railseat/local-stack';
import { execa } from 'execa';
import { afterFile, eventually, railseat, tempFolder } from '../support';

const START_TIMEOUT_MS = 90_000;
const PARTS = ['kafka', 'mysql', 'order', 'redis', 'relay', 'ticket'];

function launch(dir: string, ...flags: string[]) {
  const child = railseat(['dev', '--dir', dir, '--free-ports', ...flags], {
    env: { RAILSEAT_HOLD_SECONDS: '7200' },
  });
  const dev = { child, output: '' };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (chunk) => (dev.output += String(chunk)));
  }
  return dev;
}

async function startDev(dir: string, ...flags: string[]) {
  const dev = launch(dir, ...flags);
  await eventually(
    () => dev.output.includes('Ctrl-C') || dev.child.exitCode !== null,
    START_TIMEOUT_MS,
  );
  expect(dev.output).toContain('railseat is ready');
  return dev;
}

async function processes() {
  const { stdout } = await execa('ps', ['-A', '-o', 'pid=,ppid=,pgid=,stat=']);
  return stdout
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => !state!.startsWith('Z'))
    .map(([pid, parent, group]) => ({
      pid: Number(pid),
      parent: Number(parent),
      group: Number(group),
    }));
}

async function childrenOf(pid: number | undefined) {
  return (await processes()).filter(({ parent }) => parent === pid).map((child) => child.pid);
}

/** Each part leads a process group, so this also finds whatever a part has started. */
async function survivorsOf(parts: number[]) {
  return (await processes()).filter(({ group }) => parts.includes(group));
}

describe('railseat dev', () => {
  // Longer than a Unix socket's path may be, and in need of quoting.
  const dir = join(tempFolder(), "it's deep, ".repeat(12), 'data');
  const clock = ['--clock', '2031-03-01T08:00:00+08:00'];
  const date = '2031-03-02';
  let dev: ReturnType<typeof launch>;

  async function cli(...args: string[]) {
    return JSON.parse((await railseat([...args, '--dir', dir, '--json'])).stdout);
  }

  async function secondClassLeft() {
    const { trains } = await cli('search', 'VNP', 'NKH', date);
    return trains[0].classes.find((offer) => offer.class === 'second').available;
  }

  beforeAll(async () => {
    dev = await startDev(dir, ...clock);
  });

  test('writes stack.json', async () => {
    const stack = readStackFile(dir)!;
    expect(stack).toMatchObject({
      ticketUrl: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
      orderUrl: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+$/),
      jwtSecret: expect.stringMatching(/^.{32,}$/),
      redisUrl: expect.stringMatching(/^redis:/),
      mysqlUrl: expect.stringMatching(/^mysql:/),
      kafkaBrokers: [expect.stringMatching(/^127\.0\.0\.1:\d+$/)],
    });
    expect(Object.keys(stack.pids).sort()).toEqual(PARTS);
    expect(Object.values(stack.pids).sort()).toEqual((await childrenOf(dev.child.pid)).sort());
  });

  test('suggests commands that work', async () => {
    const outputs: string[] = [];
    for (const [line] of dev.output.matchAll(/(?<=^ {2}npx railseat ).*/gm)) {
      const cwd = join(__dirname, '../..');
      outputs.push((await execa('sh', ['-c', `bin/railseat.js ${line}`], { cwd })).stdout);
    }
    expect(outputs[0]).toContain(`G35  北京南 ${date} 09:56 → 南京南 ${date} 13:20`);
    expect(outputs[0]).toMatch(/second +CNY\s533\.00 +1023 left/);
    expect(outputs[0]).toContain(`T109  北京 ${date} 20:05 → 南京 2031-03-03 07:48`);
    expect(outputs[1]).toMatch(/^Order \S+ is paid: CNY\s533\.00/);
    await eventually(async () => expect(await secondClassLeft()).toBe(1022));
  });

  test('books a party once for a key, with the settings that it was given', async () => {
    const party = ['--passenger', 'One:P1000001', '--passenger', 'Two:P1000002:business'];
    const book = () => cli('book', 'G36', '宁波', '杭州', date, ...party, '--key', 'party');
    const order = await book();
    expect(order).toMatchObject({ status: 'pending', total: { amount: 7100 + 22450 } });
    expect(order.expiresAt).toMatch(/^2031-03-01T10:0/);
    expect((await book()).id).toBe(order.id);
  });

  test('prints a refusal plainly, and fails', async () => {
    const result = await railseat(['search', 'VNP', 'NKH', 'soon', '--dir', dir]);
    expect(result).toMatchObject({ exitCode: 1, stdout: '' });
    expect(result.stderr).toMatch(/^railseat: .*\(invalid-request\):\n {2}\/date: /);
  });

  test('migrates the running stack', async () => {
    expect(await cli('migrate')).toEqual({ migrated: ['ticket', 'order', 'relay'] });
  });

  test('refuses a second stack in the folder', async () => {
    const { exitCode, stderr } = await launch(dir).child;
    expect(exitCode).toBe(1);
    expect(stderr).toContain('A stack is already running in');
    expect(readStackFile(dir)).toBeDefined();
  });

  test('starts a part again when it dies, and leaves the others alone', async () => {
    const { redis, ...others } = readStackFile(dir)!.pids;
    process.kill(redis!, 'SIGKILL');
    await eventually(() => dev.output.includes('redis is running again'));
    expect(dev.output).toContain('redis ended with SIGKILL');
    const { pids } = readStackFile(dir)!;
    expect(pids).toMatchObject(others);
    expect(await childrenOf(dev.child.pid)).toContain(pids.redis);
  });

  test('leaves no child after SIGKILL, and comes back with its ports, orders and edits', async () => {
    const { pids, clockOffsetMs, ...addresses } = readStackFile(dir)!;
    const { token } = await cli('token', '--scope', 'admin', 'agency');
    const removal = await fetch(`${addresses.ticketUrl}/v1/admin/trains/D7301`, {
      method: 'DELETE',
      headers: { authorization: `Bearer ${token}` },
    });
    expect(removal.ok).toBe(true);

    const parts = await childrenOf(dev.child.pid);
    dev.child.kill('SIGKILL');
    await eventually(async () => expect(await survivorsOf(parts)).toEqual([]));

    dev = await startDev(dir, ...clock);
    expect(readStackFile(dir)).toMatchObject(addresses);
    expect(await secondClassLeft()).toBe(1022);
    expect(await cli('search', '海口', '三亚', date)).toMatchObject({ trains: [] });
  });

  test('stops every part in good order on SIGINT', async () => {
    const parts = await childrenOf(dev.child.pid);
    expect(parts).toHaveLength(PARTS.length);
    dev.child.kill('SIGINT');
    expect((await dev.child).exitCode).toBe(0);
    expect((await processes()).filter(({ pid }) => parts.includes(pid))).toEqual([]);
    await eventually(async () => expect(await survivorsOf(parts)).toEqual([]));
    expect(readFileSync(join(dir, 'logs/mysql.log'), 'utf8')).toContain('Shutdown complete');
    expect(existsSync(join(dir, 'stack.json'))).toBe(false);
  });
});

describe('a start that does not finish', () => {
  test.each(['SIGTERM', 'SIGHUP'] as const)('leaves no child after %s', async (signal) => {
    const dev = launch(tempFolder());
    await eventually(() => dev.output.includes('Starting mysql'));
    const parts = await eventually(async () => {
      const children = await childrenOf(dev.child.pid);
      expect(children.length).toBeGreaterThanOrEqual(3);
      return children;
    });
    dev.child.kill(signal);
    expect((await dev.child).exitCode).toBe(0);
    await eventually(async () => expect(await survivorsOf(parts)).toEqual([]));
  });

  test('names a busy port', async () => {
    const squatter = createServer().listen(0, '127.0.0.1');
    afterFile(() => squatter.close());
    await once(squatter, 'listening');
    const { port } = squatter.address() as AddressInfo;
    const env = { RAILSEAT_TICKET_PORT: String(port) };
    const { exitCode, stderr } = await railseat(['dev', '--dir', tempFolder()], { env });
    expect(exitCode).toBe(1);
    expect(stderr).toContain(`Port ${port}, for ticket, is in use`);
  });

  test('says what to install when there is no server and no installer', async () => {
    const env = { PATH: tempFolder(), RAILSEAT_CACHE_DIR: tempFolder() };
    const { exitCode, stderr } = await railseat(['dev', '--free-ports', '--dir', tempFolder()], {
      env,
    });
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/needs MySQL 8\.4.*micromamba.*docker compose up$/s);
  });
});
