/**
 * CPU time and peak memory of `galley export` on long documents and volumes:
 * `npx tsx bench/formats/long.ts [PAGES,... [FILTER]]`.
 */
import { linkSync, mkdirSync, rmSync, statSync } from "node:fs";
import { copyFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { lazyPages, openBytes, sha256Of, writeJson } from "@galley/formats";
import { printedPage, resultOf } from "../../test/formats/results.ts";
import { cells, freshFolder, galley, printHeader, printRow } from "../speed/usage.ts";
import { inputPath, PAGE } from "./inputs.ts";

const counts = (process.argv[2] ?? "200,2000").split(",").map(Number);
const filter = new RegExp(process.argv[3] ?? "");
const page = printedPage(PAGE.width, PAGE.height);
const { pages: _, ...head } = resultOf();

function store(path: string, source: Partial<typeof head.source>, count: number): Promise<void> {
  const pages = lazyPages(count, (i) => ({ ...page, number: i + 1 }));
  return writeFile(path, writeJson({ ...head, source: { ...head.source, ...source } }, pages));
}

printHeader("Long documents and volumes", "Task", "Pages", "CPU, s", "Wall, s", "Peak, MB");
for (const count of counts) {
  const [folder, document] = [freshFolder(), freshFolder()];
  const scan = join(folder, "scan");
  await copyFile(await inputPath("group4.tif", "small"), scan);
  const source = { bytes: statSync(scan).size, sha256: sha256Of(openBytes(scan)) };
  mkdirSync(join(folder, "book"));
  for (let number = 1; number <= count; number++) {
    const uri = join(folder, "book", `${number}.tif`);
    linkSync(scan, uri);
    await store(`${uri}.json`, { ...source, uri }, 1);
  }
  await store(join(document, "long.tif.json"), {}, count);
  const tasks: [string, string[]][] = [
    ["One source to text and ALTO", [document, "--format", "txt,alto"]],
    ["A volume's text, Markdown and hOCR", [folder, "--volume", "--format", "txt,md,hocr"]],
    ["A volume's ALTO and METS", [folder, "--volume", "--format", "mets"]],
    ["A volume's PDF", [folder, "--volume", "--format", "pdf"]],
  ];
  for (const [task, args] of tasks.filter(([name]) => filter.test(name))) {
    printRow(task, count, ...cells(await galley(["export", ...args, "--workers", "1", "--out", freshFolder()])));
  }
  rmSync(folder, { recursive: true });
}
