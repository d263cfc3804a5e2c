/** The same pages through each way of calling Galley. */
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN, processes, until } from "../../test/support/galley.ts";
import type { Site } from "../../test/support/site.ts";
import { onSite } from "../fleet/site.ts";
import { inputPath, LONG_DOCUMENT } from "../formats/inputs.ts";
import { cells, freshFolder, galley, measure, printHeader, printRow, tesseract, type Usage } from "./usage.ts";

const FOLDER_PAGES = 100;
const LARGE_BATCH = 100_000;
const LIBRARY = new URL("../../dist/library.js", import.meta.url).href;
const PROGRAM = `
  const { openGalley } = await import(${JSON.stringify(LIBRARY)});
  const galley = await openGalley({ workers: 1 });
  for (const path of process.argv.slice(1)) await galley.read(path);
  await galley.close();`;

/** A worker's whole life: it starts, reads a batch that waits for it, and is stopped. */
async function throughQueue(site: Site, engines: number): Promise<Usage> {
  const batch = `engines-${engines}`;
  await site.json(["submit", site.bucket.uri("in/"), "--out", site.bucket.uri(batch), "--batch", batch]);
  const working = galley(["worker", "--workers", String(engines)], site.env);
  await site.until(batch, ({ complete }) => complete, 600);
  const worker = await until("the worker", () => {
    const timer = processes().find(
      ({ parent, command }) => parent === process.pid && command.includes(`${BIN} worker`),
    );
    return processes().find(({ parent }) => parent === timer?.pid);
  });
  process.kill(worker.pid, "SIGTERM");
  return working;
}

/** @param scans Book pages, which are repeated to fill a folder. */
export async function compareInterfaces(scans: string[], photographs?: string): Promise<void> {
  printHeader("Interfaces", "Task", "Pages", "CPU seconds", "Wall seconds", "Peak MB");
  const ocr = (...args: string[]): Promise<Usage> => galley(["ocr", ...args, "--out", freshFolder()]);
  printRow("ocr, one page from cold", 1, ...cells(await ocr(scans[0])));
  printRow("Tesseract, the same page", 1, ...cells(await tesseract(scans[0])));

  const [folder, out] = [freshFolder(), freshFolder()];
  const copies = Array.from({ length: FOLDER_PAGES }, (_, i) =>
    join(folder, `${i}-${basename(scans[i % scans.length])}`),
  );
  for (const [i, copy] of copies.entries()) copyFileSync(scans[i % scans.length], copy);
  const onFolder = (task: string, usage: Usage): void => printRow(task, FOLDER_PAGES, ...cells(usage));
  onFolder("ocr, a folder, one engine", await galley(["ocr", folder, "--out", out, "--workers", "1"]));
  onFolder("ocr, a folder, two engines", await ocr(folder, "--workers", "2"));
  onFolder("ocr, the folder again", await galley(["ocr", folder, "--out", out]));
  onFolder(
    "export to ALTO, PAGE and hOCR",
    await galley(["export", out, "--out", freshFolder(), "--format", "alto,page,hocr"]),
  );
  onFolder("library, one engine", await measure([process.execPath, "--input-type=module", "-e", PROGRAM, ...copies]));

  await onSite(async (site) => {
    await site.bucket.put(Object.fromEntries(copies.map((copy) => [`in/${basename(copy)}`, readFileSync(copy)])));
    onFolder("queue, one engine", await throughQueue(site, 1));
    onFolder("queue, two engines", await throughQueue(site, 2));
    const manifest = join(freshFolder(), "keys.txt");
    writeFileSync(manifest, Array.from({ length: LARGE_BATCH }, (_, i) => `page-${i}.tif\n`).join(""));
    await site.json([...site.submission("large"), "--manifest", manifest]);
    printRow("status of a large batch", LARGE_BATCH, ...cells(await galley(["status", "large"], site.env)));
  });

  printRow("ocr, a long PDF", LONG_DOCUMENT, ...cells(await ocr(await inputPath("pages.pdf", "large"))));
  const scenes = await ocr(
    photographs ?? fileURLToPath(new URL("../../samples", import.meta.url)),
    "--mode",
    "scene",
    "--json",
  );
  printRow("ocr --mode scene", JSON.parse(scenes.stdout).done, ...cells(scenes));
}
