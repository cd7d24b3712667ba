import { BINLOG_FAULTS } from './binlog';
import { FAILOVER_FAULTS } from './failovers';
import { KAFKA_FAULTS } from './kafka';
import { MYSQL_FAULTS } from './mysql';
import { PROCESS_FAULTS } from './processes';
import { REDIS_FAULTS } from './redis';
import { STAGED_FAULTS } from './staged';

export const FAULTS = {
  ...STAGED_FAULTS,
  ...REDIS_FAULTS,
  ...FAILOVER_FAULTS,
  ...PROCESS_FAULTS,
  ...MYSQL_FAULTS,
  ...KAFKA_FAULTS,
  ...BINLOG_FAULTS,
};
