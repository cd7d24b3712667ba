import { Unavailable } from '@railseat/runtime';
import ZongJi, {
  type AnyBinlogEvent,
  type BinlogEventByTypeName,
  type QueryEvent,
  type RowData,
} from '@vlasky/zongji';
import { connectionOptions, cut } from '../connection';
import { Undecodable } from './undecodable';

const HEARTBEAT_NS = 1e9;
const SILENCE_CHECK_MS = 1000;
/** Counted in checks, not by the clock, so that a pause of this process is not taken for silence. */
const MAX_SILENT_CHECKS = 4;

export interface BinlogRow {
  readonly database: string;
  readonly table: string;
  readonly gtid: string;
  readonly timestampMs: number;
  readonly before: RowData | null;
  readonly after: RowData | null;
}

export interface BinlogListener {
  /** A throw stops the reader. */
  row(row: BinlogRow): void;
  transactionEnd(gtid: string): void;
  /** The files so far may now be purged. */
  newFile(): void;
  /** Called once, and nothing is called after it. */
  failure(error: unknown): void;
}

export interface BinlogRequest {
  /** MySQL ends an earlier connection that has the same one. */
  readonly serverId: number;
  /** The transactions to leave out. */
  readonly gtidSet: string;
  /** By database. Rows of other tables are not decoded. */
  readonly tables: Readonly<Record<string, string[]>>;
}

type RowsEvent = BinlogEventByTypeName<'WriteRows' | 'UpdateRows' | 'DeleteRows'>;

/** One replication connection: zongji with heartbeats, backpressure and no skipping. */
export class BinlogReader {
  private readonly zongji = new ZongJi(connectionOptions());
  private readonly watchdog = setInterval(() => this.checkSilence(), SILENCE_CHECK_MS);
  private silentChecks = 0;
  private paused = false;
  private heard = false;
  private gtid = '';
  private insideTransaction = false;

  constructor(
    private readonly request: BinlogRequest,
    private readonly listener: BinlogListener,
  ) {
    const { serverId, gtidSet, tables } = request;
    this.zongji.on('error', (error) => this.fail(error));
    this.zongji.on('binlog', (event) => {
      this.silentChecks = 0;
      this.heard = true;
      try {
        this.handle(event);
      } catch (error) {
        this.fail(error);
      }
    });
    this.zongji.start({ serverId, gtidSet, includeSchema: tables });
    // This is queued ahead of the dump command. MySQL renamed the variable in 8.0.26.
    this.zongji.connection?.query(
      'SET @source_heartbeat_period = ?, @master_heartbeat_period = ?',
      [HEARTBEAT_NS, HEARTBEAT_NS],
      (error) => error && this.fail(error),
    );
  }

  /** Whether MySQL has accepted the request and is sending. */
  get isStreaming(): boolean {
    return this.heard && !this.zongji.stopped;
  }

  pause(): void {
    this.paused = true;
    this.zongji.connection?.pause();
  }

  resume(): void {
    if (!this.paused) return;
    this.paused = false;
    this.zongji.connection?.resume();
  }

  stop(): void {
    if (this.zongji.stopped) return;
    clearInterval(this.watchdog);
    const { connection, ctrlConnection } = this.zongji;
    // Otherwise zongji sends KILL for its thread id, which after a failover is a stranger's.
    if (ctrlConnection) cut(ctrlConnection);
    this.zongji.stop();
    if (connection) cut(connection);
  }

  private fail(error: unknown): void {
    if (this.zongji.stopped) return;
    this.stop();
    this.listener.failure(error);
  }

  private checkSilence(): void {
    this.silentChecks = this.paused ? 0 : this.silentChecks + 1;
    if (this.silentChecks > MAX_SILENT_CHECKS) {
      this.fail(new Unavailable('The binlog connection has gone silent'));
    }
  }

  private handle(event: AnyBinlogEvent): void {
    switch (event.getTypeName()) {
      case 'Gtid':
        this.gtid = event.gtid ?? '';
        break;
      case 'Query':
        this.handleStatement(event as QueryEvent);
        break;
      case 'Xid':
      case 'XaPrepare':
        this.endTransaction();
        break;
      case 'TableMap':
        if (!(event as BinlogEventByTypeName<'TableMap'>).hasSelfDescribingMetadata()) {
          throw new Undecodable(`${this.gtid} was written without binlog_row_metadata=FULL`);
        }
        break;
      case 'WriteRows':
      case 'UpdateRows':
      case 'DeleteRows':
        this.handleRows(event as RowsEvent);
        break;
      case 'Rotate':
        this.listener.newFile();
        break;
      default:
    }
  }

  /** zongji's own GTID set leaves a schema change open until the next transaction. */
  private handleStatement({ query, schema }: QueryEvent): void {
    if (query === 'BEGIN' || query.startsWith('XA START')) {
      this.insideTransaction = true;
    } else if (!this.insideTransaction || query === 'COMMIT' || query === 'ROLLBACK') {
      this.endTransaction();
    } else if (this.namesRelayedTable(query, schema)) {
      throw new Undecodable(`${this.gtid} was written without binlog_format=ROW`);
    }
  }

  private namesRelayedTable(statement: string, defaultDatabase: string): boolean {
    const words = new Set([defaultDatabase, ...statement.split(/\W+/)]);
    return Object.entries(this.request.tables).some(
      ([database, tables]) => words.has(database) && tables.some((table) => words.has(table)),
    );
  }

  private endTransaction(): void {
    this.insideTransaction = false;
    this.listener.transactionEnd(this.gtid);
  }

  private handleRows(event: RowsEvent): void {
    const entry = event.tableMap[event.tableId];
    if (!entry) throw new Undecodable(`${this.gtid} has rows of an unknown table`);
    const { parentSchema: database, tableName: table } = entry;
    const emit = (before: RowData | null, after: RowData | null): void => {
      const { gtid } = this;
      this.listener.row({ database, table, gtid, timestampMs: event.timestamp, before, after });
    };
    const kind = event.getTypeName();
    for (const row of event.rows as RowData[]) {
      if (kind === 'WriteRows') emit(null, row);
      else if (kind === 'DeleteRows') emit(row, null);
      else emit(row.before as RowData, row.after as RowData);
    }
  }
}
