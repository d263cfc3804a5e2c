/** Rows and their text, into the index and out of it. */
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { indexedForm } from "../search/fold.ts";
import type { Database } from "./database.ts";
import { folderOf, type Row, sortKey } from "./row.ts";
import { bandOf } from "./scale.ts";

const COUNTS = ["cer", "characters", "words", "doubtful", "lines", "uncovered", "corrected", "milliseconds"];
const SHOWN = ["name", "page", "status", ...COUNTS, "language", "code", "message"];
const STORED = [...SHOWN, "folder", "lowerName", "sortKey", "band", "badness", "position", "fromRun"];
export const ROW_COLUMNS = ["id", ...SHOWN].join(", ");

export type StoredRow = Omit<Row, "error"> & { id: number; code: string | null; message: string | null };

/** Above and below any error rate, for "worst first". */
const BADNESS: Partial<Record<Row["status"], number>> = {
  failed: 1e6,
  unread: 1e5,
  blank: -1,
  pending: -2,
  skipped: -3,
};

export const lowerName = (name: string): string => name.normalize().toLowerCase();

export function rowFrom({ id: _, code, message, ...row }: StoredRow): Row {
  return code === null ? row : { ...row, error: { code, message: message ?? "" } };
}

/** A row comes from a result, or else from the record of a run. */
export function removeRow(database: Database, { name, page }: Pick<Row, "name" | "page">, fromRun: boolean): void {
  const values = { name, page, fromRun: Number(fromRun) };
  database.run("DELETE FROM pages WHERE fromRun = :fromRun AND name = :name AND page = :page", values);
}

/** @param position The source's place in its volume, where a METS file or IIIF manifest gave one. */
export function putRow(database: Database, { error, ...row }: Row, fromRun: boolean, text = "", position = 0): void {
  removeRow(database, row, fromRun);
  const id = database.run(`INSERT INTO pages (${STORED}) VALUES (${STORED.map((column) => `:${column}`)})`, {
    ...row,
    code: error?.code ?? null,
    message: error?.message ?? null,
    folder: folderOf(row.name),
    lowerName: lowerName(row.name),
    sortKey: sortKey(row.name),
    band: row.status === "ok" || row.status === "unread" ? bandOf(row.cer) : null,
    badness: BADNESS[row.status] ?? row.cer,
    position,
    fromRun: Number(fromRun),
  });
  if (!text) return;
  database.run("INSERT INTO texts VALUES (:id, :deflated)", { id, deflated: deflateRawSync(text, { level: 1 }) });
  database.run("INSERT INTO terms (rowid, running, broken) VALUES (:id, :running, :broken)", {
    id,
    ...indexedForm(text),
  });
}

export function textOfRow(database: Database, id: number): string {
  const [stored] = database.all<{ deflated: ArrayBuffer }>("SELECT deflated FROM texts WHERE id = :id", { id });
  return stored ? inflateRawSync(stored.deflated).toString() : "";
}
