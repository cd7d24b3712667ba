import { checkBinlogSettings, POOL_SIZE, serverOptions, type Service } from '@railseat/mysql';
import { withDeadline } from '@railseat/runtime';
import { createConnection, type QueryValues } from 'mysql2/promise';
import { attempt, type Examination, type Finding, judge, judgeEncryption } from './finding';
import { judgeGrants, type Query } from './mysql-grants';

const QUERY_TIMEOUT_MS = 5000;
const MIN_BINLOG_SECONDS = 86_400;
/** Two copies of each of the three services, and the connections that they keep outside the pool. */
const MIN_CONNECTIONS = 2 * 3 * (POOL_SIZE + 2);

export async function* examineMysql(services: readonly Service[]): Examination {
  const options = serverOptions();
  const connection = await createConnection(options);
  const query: Query = async <Row>(sql: string, values?: unknown[]) => {
    const answer = connection.query(sql, values as QueryValues);
    return (await withDeadline('MySQL', QUERY_TIMEOUT_MS, answer))[0] as Row[];
  };
  try {
    const { host, hostname } = new URL(options.uri);
    yield { level: 'ok', check: 'connection', detail: `logged in at ${host}` };
    yield judgeEncryption(
      Boolean(connection.config.ssl),
      [hostname],
      'Set RAILSEAT_MYSQL_CA_FILE.',
    );
    const rows = await query<{ Variable_name: string; Value: string }>('SHOW GLOBAL VARIABLES');
    yield* judgeVariables(new Map(rows.map((row) => [row.Variable_name, row.Value])));
    if (services.includes('relay')) {
      yield await attempt('binlog', () => checkBinlogSettings(query), 'full rows, with GTIDs');
    }
    for (const service of services) yield await judgeGrants(query, service);
  } finally {
    connection.destroy();
  }
}

function* judgeVariables(variables: ReadonlyMap<string, string>): Iterable<Finding> {
  const check = (
    name: string,
    passes: (value: string) => boolean,
    ...otherwise: ['warning' | 'fault', string]
  ): Finding => {
    const value = variables.get(name) ?? 'missing';
    return judge(name, value, passes(value), otherwise);
  };
  const isUnusable = /^[0-7]\.|MariaDB/.test(variables.get('version') ?? '');
  yield check(
    'version',
    (version) => version.startsWith('8.4.'),
    isUnusable ? 'fault' : 'warning',
    'railseat is tested with MySQL 8.4.',
  );
  yield check('read_only', (value) => value === 'OFF', 'fault', 'Give the address of the primary.');
  for (const name of ['innodb_flush_log_at_trx_commit', 'sync_binlog']) {
    const advice = 'Set it to 1, or a crash can lose a confirmed sale or its events.';
    yield check(name, (value) => value === '1', 'fault', advice);
  }
  yield check(
    'binlog_expire_logs_seconds',
    (value) => value === '0' || Number(value) >= MIN_BINLOG_SECONDS,
    'warning',
    `Set it to ${MIN_BINLOG_SECONDS} or more: a relay that is down for longer sends every stored event again.`,
  );
  yield check(
    'max_connections',
    (value) => Number(value) >= MIN_CONNECTIONS,
    'warning',
    `Two copies of each service can use ${MIN_CONNECTIONS}.`,
  );
}
