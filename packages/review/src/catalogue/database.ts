/** The SQLite file behind the catalogue. It only saves time, so one that cannot be used is replaced by an empty one. */
import { createHash, randomUUID } from "node:crypto";
import { accessSync, constants, existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { isS3, messageOf, ServiceError, STATE_FOLDER } from "@galley/storage";
import Sqlite from "libsql";

/** Rises with any change to the tables, or to how text is folded. */
const SCHEMA_VERSION = 2;
const BUSY_MS = 30_000;
const IN_MEMORY = ":memory:";

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS results (
    name TEXT PRIMARY KEY, revision TEXT NOT NULL, created TEXT, source TEXT, verified TEXT
  ) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS pages (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, page INTEGER NOT NULL, status TEXT NOT NULL, cer REAL,
    characters INTEGER, words INTEGER, doubtful INTEGER, lines INTEGER, uncovered INTEGER, corrected INTEGER,
    milliseconds INTEGER, language TEXT, code TEXT, message TEXT,
    folder TEXT, lowerName TEXT, sortKey TEXT, band INTEGER, badness REAL, position INTEGER, fromRun INTEGER NOT NULL,
    UNIQUE (fromRun, name, page)
  );
  CREATE INDEX IF NOT EXISTS byName ON pages (sortKey, page);
  CREATE INDEX IF NOT EXISTS byFolder ON pages (folder, position, sortKey, page);
  CREATE INDEX IF NOT EXISTS byBadness ON pages (badness DESC, sortKey, page);
  CREATE INDEX IF NOT EXISTS byStatus ON pages (status, band);
  CREATE INDEX IF NOT EXISTS byLowerName ON pages (lowerName);
  CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, deflated BLOB NOT NULL);
  CREATE VIRTUAL TABLE IF NOT EXISTS terms
    USING fts5 (running, broken, content = '', contentless_delete = 1, tokenize = 'ascii');
  CREATE TRIGGER IF NOT EXISTS forget AFTER DELETE ON pages WHEN EXISTS (SELECT 1 FROM texts WHERE id = old.id) BEGIN
    DELETE FROM texts WHERE id = old.id;
    DELETE FROM terms WHERE rowid = old.id;
  END;
  PRAGMA user_version = ${SCHEMA_VERSION};
`;

/** The driver aborts on any other type. */
export type Values = Record<string, string | number | Uint8Array | null>;

/** The index was damaged or deleted while in use. It is empty now, and the next refresh fills it. */
export class IndexLost extends ServiceError {
  constructor() {
    super("the index was damaged or removed, and is being made again", true);
  }
}

function canWrite(file: string, recursive: boolean): boolean {
  try {
    // The index holds the collection's text, so a cache is for its user alone.
    if (!existsSync(dirname(file))) mkdirSync(dirname(file), recursive ? { recursive, mode: 0o700 } : {});
    for (const path of [dirname(file), file].filter(existsSync)) accessSync(path, constants.W_OK | constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Among the results, or in the user's cache for a bucket or a read-only folder. A folder that has gone is not made. */
function placeFor(results: string): string {
  const own = join(results, STATE_FOLDER, "index.sqlite");
  if (!isS3(results) && !existsSync(results)) return IN_MEMORY;
  if (!isS3(results) && canWrite(own, false)) return own;
  const server = process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL ?? "";
  const digest = createHash("sha256").update(`${server} ${results}`).digest("hex").slice(0, 16);
  const cached = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "galley", "index", `${digest}.sqlite`);
  return canWrite(cached, true) ? cached : IN_MEMORY;
}

const codeOf = (error: unknown): string => String((error as { code?: string }).code);
const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));
const inodeOf = (file: string): number | undefined => statSync(file, { throwIfNoEntry: false })?.ino;

export class Database {
  private connection!: Sqlite.Database;
  private statements!: Map<string, Sqlite.Statement>;
  private file!: string;
  private inode?: number;
  private opening!: string;
  private writes = 0;

  constructor(private readonly results: string) {
    this.open();
  }

  /** Changes whenever the rows may have, in this process or another, and never comes round again. */
  get version(): string {
    return `${this.opening}.${this.writes}.${this.all<{ data_version: number }>("PRAGMA data_version")[0].data_version}`;
  }

  all<T>(sql: string, values: Values = {}): T[] {
    return this.guarded(() => this.prepared(sql).all(values) as T[]);
  }

  /** Gives the id of the row that was inserted, if one was. */
  run(sql: string, values: Values = {}): number {
    return this.guarded(() => Number(this.prepared(sql).run(values).lastInsertRowid));
  }

  /** Keep it short: other processes wait for it. */
  write(changes: () => void): void {
    if (this.follow()) throw new IndexLost();
    const { connection } = this;
    this.guarded(() => connection.exec("BEGIN IMMEDIATE"));
    try {
      changes();
      this.guarded(() => connection.exec("COMMIT"));
    } finally {
      if (connection === this.connection && connection.inTransaction) connection.exec("ROLLBACK");
      this.writes++;
    }
  }

  /** Opens the file again if it was deleted or replaced, or its folder is back. Gives whether it did. */
  follow(): boolean {
    const isStale = this.file === IN_MEMORY ? placeFor(this.results) !== IN_MEMORY : inodeOf(this.file) !== this.inode;
    if (isStale) this.open();
    return isStale;
  }

  private prepared(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guarded<T>(use: () => T): T {
    try {
      return use();
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_")) throw error;
      if (!isDamage(error)) throw new ServiceError(`cannot use the index ${this.file}: ${messageOf(error)}`, true);
      this.discard();
      this.open();
      throw new IndexLost();
    }
  }

  private discard(): void {
    if (this.file !== IN_MEMORY) for (const suffix of ["", "-journal"]) rmSync(this.file + suffix, { force: true });
  }

  private open(isAfresh = false): void {
    this.connection?.close();
    this.file = placeFor(this.results);
    this.connection = new Sqlite(this.file);
    [this.statements, this.opening] = [new Map(), randomUUID().slice(0, 8)];
    try {
      // The default journal, unlike a write-ahead log, also works on a network share.
      this.connection.exec(`PRAGMA busy_timeout = ${BUSY_MS}; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -65536`);
      const [{ user_version: version }] = this.prepared("PRAGMA user_version").all() as { user_version: number }[];
      if (version === 0) this.connection.exec(`BEGIN IMMEDIATE; ${SCHEMA} COMMIT`);
      this.connection.exec("PRAGMA temp_store = MEMORY; CREATE TEMP TABLE found (id INTEGER PRIMARY KEY)");
      this.inode = this.file === IN_MEMORY ? undefined : inodeOf(this.file);
      if (version === 0 || version === SCHEMA_VERSION) return;
    } catch (error) {
      if (isAfresh || !isDamage(error))
        throw new ServiceError(`cannot use the index ${this.file}: ${messageOf(error)}`, true);
    }
    this.discard();
    this.open(true);
  }
}
