import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram, PROGRAMS } from '@railseat/local-stack';
import { cached } from '../../libs/local-stack/src/install/cache';
import { tempFolder } from '../support';

const quiet = { report: () => undefined };

beforeEach(() => {
  process.env.RAILSEAT_CACHE_DIR = tempFolder();
});

test('two installs at once build once', async () => {
  const build = jest.fn((folder, run) => run({ file: 'mkdir', args: [folder] }));
  const [one, other] = await Promise.all([cached('x', quiet, build), cached('x', quiet, build)]);
  expect(one).toBe(other);
  expect(build).toHaveBeenCalledTimes(1);
});

test('a failed install shows its output, and the next starts afresh', async () => {
  const failing = cached('x', quiet, (folder, run) => {
    mkdirSync(folder);
    writeFileSync(join(folder, 'half'), '');
    return run({ file: 'sh', args: ['-c', 'echo disk full; exit 3'] });
  });
  await expect(failing).rejects.toThrow(/exit code 3.*disk full/s);
  const folder = await cached('x', quiet, (folder, run) => run({ file: 'mkdir', args: [folder] }));
  expect(existsSync(join(folder, 'half'))).toBe(false);
});

test('an empty setting counts as unset, and does not make the working folder the cache', async () => {
  const home = tempFolder();
  Object.assign(process.env, { RAILSEAT_CACHE_DIR: '', XDG_CACHE_HOME: home });
  const folder = await cached('x', quiet, (folder, run) => run({ file: 'mkdir', args: [folder] }));
  expect(folder).toBe(join(home, 'railseat/x'));
});

test('a suitable program on PATH is used as it is', async () => {
  const node = { ...PROGRAMS.wrk, command: 'node', suitable: /^v\d+\./ };
  expect(await findProgram(node, quiet)).toBe('node');
});

test.each([
  ['mysql', 'mysqld  Ver 8.4.2 for Linux on x86_64 (conda-forge)', true],
  ['mysql', 'mysqld  Ver 8.0.36 for Linux on x86_64', false],
  ['mysql', 'mysqld  Ver 10.11.6-MariaDB-0+deb12u1 for debian-linux-gnu', false],
  ['redis', 'Redis server v=7.0.15 sha=00000000:0', true],
  ['redis', 'Redis server v=6.2.14 sha=00000000:0', false],
  ['java', 'openjdk version "17.0.15" 2025-04-15', true],
  ['java', 'openjdk version "25" 2025-09-16', true],
  ['java', 'java version "1.8.0_472"', false],
  ['maven', 'Apache Maven 3.8.7', true],
  ['maven', 'Apache Maven 3.5.4', false],
] as const)('%s: "%s" is suitable: %s', (program, version, suitable) => {
  expect(PROGRAMS[program].suitable.test(version)).toBe(suitable);
});
