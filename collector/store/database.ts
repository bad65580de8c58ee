import { DatabaseSync, type DatabaseSyncInstance } from '@photostructure/sqlite';
import { UserError } from '../../shared/user-error.ts';
import { MIGRATIONS } from './migrations.ts';

export type Database = DatabaseSyncInstance;

/** "TuSc", so that another program's SQLite file is never taken for ours. */
const APPLICATION_ID = 0x54755363;
const LOCK_WAIT_MS = 1000;
const LOCK_RACE_MS = 250;
/** The check reads every page, which for a larger store would hold up each start by seconds. */
const CHECKED_AT_START_BYTES = 100e6;
const SQLITE_ERROR = 1;
const SQLITE_BUSY = 5;
const SQLITE_IOERR = 10;
const SQLITE_CORRUPT = 11;
const SQLITE_FULL = 13;
const SQLITE_CONSTRAINT = 19;
const SQLITE_NOTADB = 26;

/** The driver's `all()` throws with SQLite's fixed wording, but without its code. */
const CODES_BY_MESSAGE = new Map([
  ['database is locked', SQLITE_BUSY],
  ['disk I/O error', SQLITE_IOERR],
  ['database disk image is malformed', SQLITE_CORRUPT],
  ['database or disk is full', SQLITE_FULL],
  ['file is not a database', SQLITE_NOTADB],
]);

function primaryCode(error: unknown): number {
  const { errcode, message } = error as Error & { errcode?: number };
  return (errcode ?? CODES_BY_MESSAGE.get(message) ?? 0) & 0xff;
}

/** Trouble with the file or its disk, as against a mistake in a statement of ours. */
export const isStoreError = (error: unknown): boolean =>
  ![0, SQLITE_ERROR, SQLITE_CONSTRAINT].includes(primaryCode(error));

const damaged = (file: string, reason: string): UserError =>
  new UserError(`${file} is damaged (${reason}). Restore it from a backup, or move it away to start afresh.`);

export function inTransaction<Result>(database: Database, work: () => Result): Result {
  database.exec('BEGIN IMMEDIATE');
  try {
    const result = work();
    database.exec('COMMIT');
    return result;
  } catch (error) {
    // A full disk has rolled back already.
    if (database.isTransaction) database.exec('ROLLBACK');
    throw error;
  }
}

function readFormat(database: Database, file: string, newestFormat: number): number {
  const { format, application, objects } = database
    .prepare(
      `SELECT user_version AS format, application_id AS application, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_user_version, pragma_application_id`,
    )
    .get();
  if (objects > 0 && application !== APPLICATION_ID) {
    throw new UserError(`${file} is not a turnscope store. Move it away, or choose another TURNSCOPE_HOME.`);
  }
  if (format > newestFormat) {
    throw new UserError(
      `${file} was written by a newer turnscope (format ${format}; this one reads up to ${newestFormat}). ` +
        'Upgrade turnscope, or choose another TURNSCOPE_HOME.',
    );
  }
  return format;
}

function checkPages(database: Database, file: string): void {
  const { bytes } = database
    .prepare('SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size')
    .get();
  if (bytes > CHECKED_AT_START_BYTES) return;
  if (database.prepare('PRAGMA quick_check(1)').get().quick_check !== 'ok') throw damaged(file, 'it fails its check');
  database.exec('PRAGMA shrink_memory');
}

export function explainStoreError(error: unknown, file: string): UserError {
  if (error instanceof UserError) return error;
  const code = primaryCode(error);
  const reason = (error as Error).message;
  if (code === SQLITE_BUSY) return new UserError(`${file} is locked by another program. Close that and try again.`);
  if (code === SQLITE_CORRUPT || code === SQLITE_NOTADB) return damaged(file, reason);
  // Its message would quote the record.
  if (error instanceof SyntaxError) return damaged(file, 'a record is not JSON');
  return new UserError(`Cannot use ${file} (${reason}). Check its permissions and the free disk space.`);
}

/** Nothing is written until the file is known to be ours and of a format that we can read. */
export function openDatabase(file: string, migrations: readonly string[] = MIGRATIONS): Database {
  let database: Database | undefined;
  try {
    database = new DatabaseSync(file, { timeout: LOCK_WAIT_MS });
    prepareFile(database, file, migrations);
    return database;
  } catch (error) {
    database?.close();
    throw explainStoreError(error, file);
  }
}

function prepareFile(database: Database, file: string, migrations: readonly string[]): void {
  const format = readFormat(database, file, migrations.length);
  checkPages(database, file);
  if (format === 0) database.exec('PRAGMA auto_vacuum = INCREMENTAL');
  database.exec(`
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    PRAGMA journal_size_limit = ${32 * 1024 * 1024};
    PRAGMA wal_autocheckpoint = 8000;
    PRAGMA cache_size = -32000;
    PRAGMA secure_delete = FAST;
  `);
  // Runs even with nothing to migrate, to find a store that another program has locked.
  inTransaction(database, () => {
    for (const [index, migration] of migrations.entries()) {
      if (index < format) continue;
      try {
        database.exec(`${migration}; PRAGMA user_version = ${index + 1}; PRAGMA application_id = ${APPLICATION_ID}`);
      } catch (error) {
        if (isStoreError(error)) throw error;
        throw new UserError(
          `Cannot upgrade ${file} to format ${index + 1} (${(error as Error).message}). ` +
            'It is unchanged, so the turnscope that wrote it still opens it.',
        );
      }
    }
  });
  // From here on a wait for a lock would stall every session's ingest.
  database.exec('PRAGMA busy_timeout = 0');
}

/**
 * Leaves the store whole in its one file, so that it can be copied. Closing alone does not, for as long as
 * prepared statements are about.
 */
export function closeDatabase(database: Database): void {
  try {
    database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  } catch {
    // With no room on disk, the write-ahead log keeps the changes until the next start.
  }
  database.close();
}

/** An operating-system lock, which a crash cannot leave behind. Null when another process holds it. */
export function takeLock(file: string): { release: () => void } | null {
  let lock: Database | undefined;
  try {
    // Two that try at the same instant block each other for a moment, and with no wait both would give up.
    lock = new DatabaseSync(file, { timeout: LOCK_RACE_MS });
    lock.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
    return { release: () => lock?.close() };
  } catch (error) {
    lock?.close();
    if (primaryCode(error) === SQLITE_BUSY) return null;
    throw explainStoreError(error, file);
  }
}
