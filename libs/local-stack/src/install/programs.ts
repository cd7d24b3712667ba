import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { StackError } from '../stack-error';
import { cached, type Progress } from './cache';

export interface Program {
  readonly command: string;
  /** What will do, in words. */
  readonly wanted: string;
  readonly versionFlag: string;
  /** Matches the version text of a suitable copy. */
  readonly suitable: RegExp;
  /** Pinned conda-forge packages. The first names the cache folder. */
  readonly packages: readonly [string, ...string[]];
}

const OPENJDK = 'openjdk=21.0.10';

export const PROGRAMS = {
  mysql: {
    command: 'mysqld',
    wanted: 'MySQL 8.4',
    versionFlag: '--version',
    suitable: /\bVer 8\.4\.\d+/,
    packages: ['mysql-server=8.4.2'],
  },
  redis: {
    command: 'redis-server',
    wanted: 'Redis 7 or later',
    versionFlag: '--version',
    suitable: /\bv=([7-9]|\d{2,})\./,
    packages: ['redis-server=8.8.0'],
  },
  java: {
    command: 'java',
    wanted: 'Java 17 or later',
    versionFlag: '-version',
    suitable: /version "(1[7-9]|[2-9]\d)\b/,
    packages: [OPENJDK],
  },
  maven: {
    command: 'mvn',
    wanted: 'Maven 3.8 or later',
    versionFlag: '--version',
    suitable: /Apache Maven (3\.([89]|\d{2,})|[4-9])\./,
    packages: ['maven=3.9.16', OPENJDK],
  },
  nginx: {
    command: 'nginx',
    wanted: 'nginx 1.20 or later',
    versionFlag: '-v',
    suitable: /nginx\/1\.[2-9]\d\./,
    packages: ['nginx=1.30.0'],
  },
  wrk: {
    command: 'wrk',
    wanted: 'wrk',
    versionFlag: '--version',
    suitable: /^wrk /,
    packages: ['wrk=4.2.0'],
  },
} as const satisfies Record<string, Program>;

const INSTALLERS = ['micromamba', 'mamba', 'conda'];
const VERSION_TIMEOUT_MS = 30_000;

/** What to run for `program`: a suitable copy on PATH, or else one installed into the cache. */
export async function findProgram(program: Program, progress: Progress = {}): Promise<string> {
  if (program.suitable.test(await versionText(program.command, program.versionFlag))) {
    return program.command;
  }
  const name = program.packages[0].replace('=', '-');
  const prefix = await cached(name, progress, async (folder, run) => {
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run({
      file: await findInstaller(program),
      args: ['create', '--yes', '--prefix', folder, ...channel, ...program.packages],
    });
  });
  return join(prefix, 'bin', program.command);
}

async function findInstaller(program: Program): Promise<string> {
  for (const installer of INSTALLERS) {
    if (/\d+\.\d+/.test(await versionText(installer, '--version'))) return installer;
  }
  throw new StackError(
    [
      `railseat needs ${program.wanted} (${program.command}), and PATH has neither that nor a tool to install it with.`,
      'Do one of these:',
      '  - install micromamba, mamba or conda, and railseat fetches what it needs from conda-forge, without root',
      '    (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)',
      `  - install ${program.wanted} yourself and put ${program.command} on PATH`,
      '  - run the whole stack in containers: docker compose up',
    ].join('\n'),
  );
}

/** Empty when the command is missing. Programs differ in the stream and exit code that they use. */
export function versionText(command: string, flag: string): Promise<string> {
  return new Promise((resolve) => {
    execFile(command, [flag], { timeout: VERSION_TIMEOUT_MS }, (_error, stdout, stderr) =>
      resolve(stdout + stderr),
    );
  });
}
