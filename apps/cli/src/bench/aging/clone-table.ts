import type { Connection, RowDataPacket } from 'mysql2/promise';

export const SCRATCH = 'railseat_bench';

// A copy's ids are hashes of the original's and of its own run, so they agree from table to table.
const digestOf = (id: string): string => `MD5(CONCAT(${id}, twin.run_id))`;
const hexFor = (id: string): string => `LEFT(${digestOf(id)}, LENGTH(${id}))`;
const base64For = (id: string): string =>
  `LEFT(REPLACE(REPLACE(TO_BASE64(UNHEX(SHA1(CONCAT(${id}, twin.run_id)))), '+', '-'), '/', '_'), LENGTH(${id}))`;

/** By kind of id: the SQL for the original's, and for what a copy has in its place. */
const IDS = {
  order: ['source._order_id', hexFor('source._order_id')],
  customer: ['source._customer_id', hexFor('source._customer_id')],
  document: ['source._document_hash', base64For('source._document_hash')],
  holder: ['source.id', base64For('source.id')],
  run: ['source._run_id', 'twin.run_id'],
} as const;

export interface ClonedTable {
  readonly table: string;
  /** Joins its rows, as `item`, to the `original` orders that they belong to. */
  readonly on: string;
}

/**
 * Copies the originals' rows to every twin run. It knows no row's format: it replaces an id in
 * whichever columns the originals have it.
 */
export async function cloneTable(
  mysql: Connection,
  database: string,
  { table, on }: ClonedTable,
  signal: AbortSignal,
): Promise<void> {
  const rows = async (sql: string): Promise<RowDataPacket[]> =>
    (await mysql.query<RowDataPacket[]>(sql))[0];
  const source = `${SCRATCH}.${table}`;
  await mysql.query(
    `CREATE TABLE ${source} (KEY (_turn, _run_id)) SELECT original.*, item.*
     FROM ${SCRATCH}.originals AS original JOIN ${database}.${table} AS item ON ${on}`,
  );
  const columns = (await rows(`SHOW COLUMNS FROM ${database}.${table}`))
    .filter(({ Extra }) => Extra !== 'auto_increment')
    .map(({ Field }) => String(Field));
  const values: string[] = [];
  for (const column of columns) {
    let value = `source.${column}`;
    for (const [kind, [before, after]] of Object.entries(IDS)) {
      if (kind === 'holder' && table !== 'holders') continue;
      const having = `INSTR(CAST(source.${column} AS BINARY), CAST(${before} AS BINARY))`;
      if ((await rows(`SELECT 1 FROM ${source} AS source WHERE ${having} LIMIT 1`)).length === 0)
        continue;
      // As bytes, which MySQL searches several times faster than text.
      value = `REPLACE(CAST(${value} AS BINARY), CAST(${before} AS BINARY), CAST(${after} AS BINARY))`;
    }
    values.push(value);
  }
  // A turn at a time, so that a run's rows lie scattered as those of real sales do.
  for (const { _turn: turn } of await rows(`SELECT DISTINCT _turn FROM ${source} ORDER BY 1`)) {
    signal.throwIfAborted();
    await mysql.query(
      `INSERT INTO ${database}.${table} (${columns.join()}) SELECT ${values.join()}
       FROM ${SCRATCH}.twins AS twin STRAIGHT_JOIN ${source} AS source
       ON source._turn = ? AND source._run_id = twin.source_id`,
      [turn],
    );
  }
  // A table that had grown over months would have statistics to match.
  await mysql.query(`ANALYZE TABLE ${database}.${table}`);
}
