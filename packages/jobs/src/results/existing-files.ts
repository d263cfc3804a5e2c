/** Looks at files that are already in the output folder. */
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import {
  blocksOfBytes,
  FORMATS,
  type Format,
  isPerPage,
  type OutputOptions,
  outputName,
  PDF_MARK,
} from "@galley/formats";
import { inFolder, openFile, STATE_FOLDER, type Store } from "@galley/storage";
import { fileNameOf, folderOf, type Recipe } from "./output-record.ts";

const END_BYTES = 4096;

export interface ExistingFile {
  sha256: string;
  bytes: number;
  /** Its first and last bytes, where a program puts its name. */
  ends: string;
}

export async function inspect(store: Store, uri: string): Promise<ExistingFile | undefined> {
  const copy = await store.localCopy(uri);
  if (!copy) return undefined;
  try {
    const file = openFile(copy.path);
    try {
      const hash = createHash("sha256");
      for (const block of blocksOfBytes(file)) {
        hash.update(block);
        await setImmediate();
      }
      const ends = [0, Math.max(0, file.length - END_BYTES)].map((at) => file.subarray(at, at + END_BYTES));
      return { sha256: hash.digest("hex"), bytes: file.length, ends: Buffer.concat(ends).toString() };
    } finally {
      file.close();
    }
  } finally {
    await copy.release();
  }
}

const SIGNATURES: Partial<Record<Recipe["format"], string>> = {
  alto: "<softwareName>Galley<",
  page: "<Creator>Galley ",
  hocr: 'name="galley-provenance"',
  mets: "<name>Galley ",
  pdf: PDF_MARK,
  json: '"engine":{',
};

/** Whether a file began as Galley's. Undefined for a format that carries no maker's name. */
export function isSigned(format: Recipe["format"], { ends }: ExistingFile): boolean | undefined {
  const signature = SIGNATURES[format];
  return signature === undefined ? undefined : ends.includes(signature);
}

/** Copies a file to `_galley/kept/` beside it, and gives the copy's location. */
export async function keepCopy(store: Store, out: string, name: string, sha256: string): Promise<string> {
  const kept = fileNameOf(name).replace(/(\.\w+)?$/, `~${sha256.slice(0, 8)}$1`);
  const uri = inFolder(out, `${folderOf(name)}${STATE_FOLDER}/kept/${kept}`);
  const copy = await store.localCopy(inFolder(out, name));
  if (copy) await store.upload(uri, copy.path, "application/octet-stream").finally(() => copy.release());
  return uri;
}

/** The options that an ALTO file shows that it was written with. */
function altoOptions({ ends }: ExistingFile, isShort: boolean): OutputOptions {
  const altoVersion = ends.includes("ns-v2#") ? "2.0" : ends.includes("ns-v3#") ? "3.1" : undefined;
  const units = ends.includes(">inch1200<") ? "inch1200" : "pixel";
  return { altoVersion, units, profile: isShort ? (units === "pixel" ? "escriptorium" : "ndnp") : undefined };
}

/** The outputs that lie beside a result with no record, as Galley 0.1 left them, each with its likely recipe. */
export async function unrecordedOutputs(
  store: Store,
  out: string,
  name: string,
  pageCount: number,
): Promise<Map<string, Recipe>> {
  const found = new Map<string, Recipe>();
  const probe = async (file: string, format: Format, options: OutputOptions): Promise<boolean> => {
    const existing = found.has(file) ? undefined : await inspect(store, inFolder(out, file));
    if (!existing || isSigned(format, existing) === false) return false;
    found.set(file, { format, options: format === "alto" ? altoOptions(existing, !!options.profile) : options });
    return true;
  };
  const plain = FORMATS.filter((format) => format !== "mets").map((format): [Format, OutputOptions] => [format, {}]);
  for (const [format, options] of [
    ...plain,
    ["alto", { profile: "escriptorium" }],
    ["pdf", { profile: "ndnp" }],
  ] as const) {
    // A searchable PDF of `a.pdf` never had the short name, which is the source's own.
    if (outputName(name, format, options) !== name) await probe(outputName(name, format, options), format, options);
    if (!isPerPage(format, options)) continue;
    // A failed page has no file, and a document that has shrunk has files past its end.
    for (let number = 1, missed = 0; missed < (number <= pageCount ? 10 : 1); number++) {
      missed = (await probe(outputName(name, format, options, 2, number), format, options)) ? 0 : missed + 1;
    }
  }
  return found;
}
