/** The engine process: the only place where pixels are decoded and read. */
import { isDeepStrictEqual } from "node:util";
import { loadModels, readManifest } from "@galley/core/models";
import { type OpenBytes, sha256Of, storedPage } from "@galley/formats";
import { type Document, openDocument, type Scan } from "@galley/formats/decode";
import { openFile } from "@galley/storage";
import { Staging } from "../results/staging.ts";
import { stageHere } from "../results/write-formats.ts";
import { withOwnText } from "./existing-text.ts";
import type { SourceFile } from "./protocol.ts";
import { readInMode } from "./read-in-mode.ts";
import { serve } from "./serve.ts";
import { settleCompiler } from "./tuning.ts";

type Models = Awaited<ReturnType<typeof loadModels>>;

/** By path. The first is the one that reads unless an order names another. */
const loaded = new Map<string, Models>();
/** The last source stays open, since its next page is the likeliest request. */
let current:
  | (SourceFile & { bytes: OpenBytes; document: Document; shown?: { number: number; scan: Scan } })
  | undefined;

async function opened(file: SourceFile): Promise<NonNullable<typeof current>> {
  if (current?.path === file.path && current.revision === file.revision) return current;
  current?.document.close();
  current?.bytes.close();
  current = undefined;
  const bytes = openFile(file.path);
  try {
    current = { ...file, bytes, document: await openDocument(bytes) };
  } catch (error) {
    bytes.close();
    throw error;
  }
  return current;
}

async function shown({ file, number }: { file: SourceFile; number: number }): Promise<Scan> {
  const source = await opened(file);
  if (source.shown?.number !== number) source.shown = { number, scan: await source.document.page(number) };
  return source.shown.scan;
}

serve({
  async load({ path, files }) {
    loaded.set(path, await loadModels(path));
    // Results would otherwise name one model and come from another.
    if (!isDeepStrictEqual((await readManifest(path)).files, files)) {
      throw new Error(`the model in ${path} has changed since Galley started: start it again`);
    }
  },

  async open(file) {
    const { bytes, document } = await opened(file);
    return { sha256: sha256Of(bytes), pageCount: document.pageCount };
  },

  async read({ file, number, settings, overlay, model, layout }) {
    const models = (model ? loaded.get(model.path) : [...loaded.values()][0]) as Models;
    const { document } = await opened(file);
    const fitting = layout && (await import("./zoning.ts"));
    const zoning = layout && (await fitting?.zoningOf(layout, number, document.pageCount, () => document.page(number)));
    const options = { ...settings, zoning, trace: overlay };
    const read = await readInMode(document, number, models, options);
    if (layout && zoning)
      fitting?.checkFit(layout, zoning, { ...read.resolution, width: read.reading.width, height: read.reading.height });
    settleCompiler();
    const { trace, ...reading } = read.reading;
    const page = storedPage(number, read.resolution, withOwnText(reading, read.scan, models, settings));
    if (!trace) return { page };
    const { drawOverlay } = await import("@galley/formats/overlay");
    const { image } = read.scan ?? (await document.page(number));
    return { page, overlay: await drawOverlay(image, reading, trace) };
  },

  write: ({ folder, ...order }) => stageHere(new Staging(folder), order),

  tile: async (order) => (await import("./pictures.ts")).drawTile(await shown(order), order),
  line: async (order) => (await import("./pictures.ts")).drawLine(await shown(order), order),

  async clock() {
    const { user, system } = process.cpuUsage();
    return { pid: process.pid, seconds: (user + system) / 1e6 };
  },
});
