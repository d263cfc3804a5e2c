/** Telling Galley's own files from a user's, so that results are never read as scans nor scans overwritten. */
import { asBuffer, FORMATS, hasSourceExtension, outputNames } from "@galley/formats";
import { isSourceFault } from "./errors.ts";
import type { Store, StoredObject } from "./store/store.ts";

const ENDINGS = FORMATS.flatMap((format) => outputNames("", format));
const PDF_MARK = Buffer.from("%Searchable copy by Galley\n");
const PDF_TAIL_BYTES = 128;

/** Adds a comment before the closing `startxref`, where it moves no offset and one short read finds it. */
export function markPdf(body: Uint8Array): Uint8Array {
  const pdf = asBuffer(body);
  const at = pdf.lastIndexOf("startxref");
  return Buffer.concat([pdf.subarray(0, at), PDF_MARK, pdf.subarray(at)]);
}

/** Whose PDF lies at this location, if any does. */
export async function pdfOwner(store: Store, uri: string): Promise<"galley" | "user" | undefined> {
  const tail = await store.read(uri, PDF_TAIL_BYTES);
  return tail && (tail.includes(PDF_MARK) ? "galley" : "user");
}

/** A result's name is its source's name and an ending, but a PDF may be a scan under any name. */
export async function isResult(store: Store, { uri, bytes }: StoredObject, inOutputFolder: boolean): Promise<boolean> {
  const named = ENDINGS.some(
    (ending) =>
      uri.endsWith(ending) && hasSourceExtension(uri.slice(0, -ending.length).replace(/(\.p\d{4,})?(\.t\d{2,})?$/, "")),
  );
  if (!uri.endsWith(".pdf")) return named;
  if (!bytes || !(named || inOutputFolder)) return false;
  try {
    return (await pdfOwner(store, uri)) === "galley";
  } catch (error) {
    // A PDF that cannot be read goes on as a source, and fails with its reason.
    if (isSourceFault(error)) return false;
    throw error;
  }
}
