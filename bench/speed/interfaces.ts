/** The same pages through each way of calling Galley. */
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { BIN, processes, until } from "../../test/support/galley.ts";
import type { Site } from "../../test/support/site.ts";
import { onSite } from "../fleet/site.ts";
import { inputPath, LONG_DOCUMENT } from "../formats/inputs.ts";
import { cells, freshFolder, galley, measure, printHeader, printRow, tesseract, type Usage } from "./usage.ts";

/** At least; each scan is there equally often. */
const FOLDER_PAGES = 180;
const LARGE_BATCH = 100_000;
const LIBRARY = new URL("../../dist/library.js", import.meta.url).href;
const PROGRAM = `
  const { openGalley } = await import(${JSON.stringify(LIBRARY)});
  const galley = await openGalley({ workers: 1 });
  for (const path of process.argv.slice(1)) await galley.read(path);
  await galley.close();`;

/** A worker's whole life: it starts, reads a batch that waits for it, and is stopped. */
async function throughQueue(site: Site, endpoint: string, folder: string, engines: number): Promise<Usage> {
  const batch = `${folder}-${engines}`;
  await site.json(["submit", site.bucket.uri(`${folder}/`), "--out", site.bucket.uri(batch), "--batch", batch]);
  const working = galley(["worker", "--workers", String(engines)], { ...site.env, AWS_ENDPOINT_URL: endpoint });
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

const ocr = (...args: string[]): Promise<Usage> => galley(["ocr", ...args, "--out", freshFolder()]);

/** Fills a folder with copies of the scans, and reads it locally, through the library and through the queue. */
async function compareOnFolder(site: Site, endpoint: string, name: string, scans: string[]): Promise<void> {
  const [folder, out] = [freshFolder(), freshFolder()];
  const length = scans.length * Math.ceil(FOLDER_PAGES / scans.length);
  const copies = Array.from({ length }, (_, i) => join(folder, `${i}-${basename(scans[i % scans.length])}`));
  for (const [i, copy] of copies.entries()) copyFileSync(scans[i % scans.length], copy);
  const row = (task: string, usage: Usage): void => printRow(`${name}: ${task}`, length, ...cells(usage));
  row("ocr, one engine", await galley(["ocr", folder, "--out", out, "--workers", "1"]));
  row("ocr, two engines", await ocr(folder, "--workers", "2"));
  row("ocr again", await galley(["ocr", folder, "--out", out]));
  row(
    "export to ALTO, PAGE and hOCR",
    await galley(["export", out, "--out", freshFolder(), "--format", "alto,page,hocr"]),
  );
  row("library, one engine", await measure([process.execPath, "--input-type=module", "-e", PROGRAM, ...copies]));
  for (const copy of copies) await site.bucket.put({ [`${name}/${basename(copy)}`]: readFileSync(copy) });
  row("queue, one engine", await throughQueue(site, endpoint, name, 1));
  row("queue, two engines", await throughQueue(site, endpoint, name, 2));
}

/** @param folders Scans by the name of their kind. The first scan is also read alone. */
export async function compareInterfaces(folders: Record<string, string[]>, photographs?: string): Promise<void> {
  printHeader("Interfaces", "Task", "Pages", "CPU seconds", "Wall seconds", "Peak MB");
  const [[first]] = Object.values(folders);
  printRow("ocr, one page from cold", 1, ...cells(await ocr(first)));
  printRow("Tesseract, the same page", 1, ...cells(await tesseract(first)));

  await onSite(async (site, endpoint) => {
    for (const [name, scans] of Object.entries(folders)) await compareOnFolder(site, endpoint, name, scans);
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
