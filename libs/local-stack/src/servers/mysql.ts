import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cached, type Progress } from '../install/cache';
import { findProgram, PROGRAMS, versionText } from '../install/programs';
import { LOOPBACK, seedData, type Server } from './server';

const USER = 'railseat';

const DURABILITY = ['--sync-binlog=1', '--innodb-flush-log-at-trx-commit=1'];

const BINLOG = [
  '--server-id=1',
  '--log-bin=binlog',
  '--gtid-mode=ON',
  '--enforce-gtid-consistency=ON',
  '--binlog-row-image=FULL',
  '--binlog-row-metadata=FULL',
  '--binlog-expire-logs-seconds=604800',
  '--max-binlog-size=256M',
];

// On a few shared cores, a thread that spins or hands work over takes time from the services.
const SPEED = [
  '--performance-schema=OFF',
  '--innodb-buffer-pool-size=1G',
  '--innodb-buffer-pool-instances=1',
  '--innodb-redo-log-capacity=256M',
  '--innodb-log-writer-threads=OFF',
  '--innodb-sync-spin-loops=0',
  '--innodb-log-wait-for-flush-spin-hwm=0',
  '--innodb-purge-threads=1',
  // The history only lets a replica apply in parallel, and this server has none.
  '--binlog-transaction-dependency-history-size=1',
  '--max-connections=500',
];

const ACCESS = [
  `--bind-address=${LOOPBACK}`,
  // No Unix socket, whose path could not be longer than about 100 bytes.
  '--socket=',
  '--mysqlx=OFF',
  '--skip-name-resolve',
  '--secure-file-priv=NULL',
  '--tls-version=',
  '--auto-generate-certs=OFF',
];

/** MySQL 8.4's login needs the server's key when there is no TLS. On loopback it is safe to ask. */
export function mysqlUrl(port: number, password: string): string {
  return `mysql://${USER}:${password}@${LOOPBACK}:${port}/?allowPublicKeyRetrieval=true`;
}

export async function findMysql(progress: Progress): Promise<Server> {
  const file = await findProgram(PROGRAMS.mysql, progress);
  const template = await emptyData(file, progress);
  return {
    readyLine: 'ready for connections',
    async prepare({ folder, port, password }) {
      const data = join(folder, 'data');
      const accounts = join(folder, 'accounts.sql');
      await seedData(template, data);
      await writeFile(accounts, accountsSql(password), { mode: 0o600 });
      const own = [`--port=${port}`, `--init-file=${accounts}`, '--pid-file=mysqld.pid'];
      return {
        file,
        args: [...baseArgs(data), ...own, ...ACCESS, ...DURABILITY, ...BINLOG, ...SPEED],
      };
    },
  };
}

function baseArgs(data: string): string[] {
  const asRoot = process.getuid?.() === 0 ? ['--user=root'] : [];
  // conda-forge's build defaults to three-byte UTF-8.
  const text = ['--character-set-server=utf8mb4', '--collation-server=utf8mb4_0900_ai_ci'];
  return ['--no-defaults', ...asRoot, ...text, `--datadir=${data}`];
}

/** Runs before the first connection is accepted, so the passwordless root is never reachable. */
function accountsSql(password: string): string {
  return `SET sql_log_bin = 0;
ALTER USER root@localhost ACCOUNT LOCK;
CREATE USER IF NOT EXISTS ${USER}@'${LOOPBACK}';
ALTER USER ${USER}@'${LOOPBACK}' IDENTIFIED BY '${password}';
GRANT ALL ON *.* TO ${USER}@'${LOOPBACK}' WITH GRANT OPTION;
`;
}

async function emptyData(file: string, progress: Progress): Promise<string> {
  const version = await versionText(file, PROGRAMS.mysql.versionFlag);
  const build = createHash('sha256').update(version).digest('hex').slice(0, 8);
  const template = await cached(`mysql-data-${build}`, progress, async (folder, run) => {
    const data = join(folder, 'data');
    await mkdir(folder);
    const small = ['--skip-log-bin', '--innodb-redo-log-capacity=8M'];
    await run({ file, args: [...baseArgs(data), '--initialize-insecure', ...small] });
    // Each copy makes its own identity and keys.
    for (const name of await readdir(data)) {
      if (name === 'auto.cnf' || name.endsWith('.pem')) await rm(join(data, name));
    }
  });
  return join(template, 'data');
}
