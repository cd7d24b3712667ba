import { SettingsError } from '@railseat/runtime';

const REQUIRED = {
  log_bin: 'ON',
  gtid_mode: 'ON',
  enforce_gtid_consistency: 'ON',
  binlog_format: 'ROW',
  binlog_row_image: 'FULL',
  binlog_row_metadata: 'FULL',
  binlog_row_value_options: '',
  binlog_transaction_compression: 'OFF',
};

interface Variable {
  readonly Variable_name: string;
  readonly Value: string;
}

/** Throws, saying what to change, unless MySQL writes a binlog that can be relayed in full. */
export async function checkBinlogSettings(
  query: (sql: string, values: unknown[]) => Promise<Variable[]>,
): Promise<void> {
  const variables = await query('SHOW GLOBAL VARIABLES WHERE Variable_name IN (?)', [
    Object.keys(REQUIRED),
  ]);
  const actual = new Map(variables.map((each) => [each.Variable_name, each.Value]));
  const faults = Object.entries(REQUIRED)
    .filter(([name, value]) => actual.get(name) !== value)
    .map(([name, value]) => `${name} to '${value}' (it is '${actual.get(name) ?? 'missing'}')`);
  if (faults.length > 0) {
    throw new SettingsError(`The relay cannot use this MySQL server. Set ${faults.join(', ')}.`);
  }
}
