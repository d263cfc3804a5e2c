/** Telling Galley's own files from a user's, so that results are never read as scans nor scans overwritten. */
import { FORMATS, hasSourceExtension, outputNames, PDF_MARK } from "@galley/formats";
import { isSourceFault } from "./errors.ts";
import type { Store, StoredObject } from "./store/store.ts";

const ENDINGS = FORMATS.flatMap((format) => outputNames("", format));
const PDF_TAIL_BYTES = 128;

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
