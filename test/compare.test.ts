import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compareReadings } from "@galley/core/learn";
import { loadModels } from "@galley/core/models";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { folderWith } from "./support/fixtures.ts";
import { galley } from "./support/galley.ts";
import { booklet, slips } from "./support/slips.ts";

test("either reading can win, by misread words, missed lines or debris, whatever their order", async () => {
  const { languages } = await loadModels("models");
  const lines = (text: string, confidence?: number) =>
    text.split("\n").map((line) => line.split(" ").map((word) => ({ text: word, confidence })));
  const compare = (ours: string, theirs: string) => compareReadings(lines(ours, 0.9), lines(theirs), languages);
  const good = "The board met on the first of March\nand agreed to repair the northern wall";
  const worse = [
    "Tlie board rnet on tbe first of Marcb\nand agreed to repair the nortliern wall",
    "The board met on the first of March",
  ];
  for (const bad of worse) {
    const [ahead, behind] = [compare(good, bad), compare(bad, good)];
    expect(ahead.errors).toBeLessThan(ahead.earlierErrors);
    expect(behind.errors).toBeGreaterThan(behind.earlierErrors);
    expect(ahead.agreement).toBeLessThan(0.95);
  }
  const debris = compare(good, `${good}\nxqj wvvk iil1 zzkq`);
  expect(debris.errors).toBeLessThan(debris.earlierErrors);
  expect(
    compare(good, "AND agreed to re-\npair the northern wall.\nThe board met on the first of March").agreement,
  ).toBe(1);
});

test("compare reads each format of earlier OCR, and the report shows what it found", async () => {
  const scans = await folderWith({ ...(await slips("", 7)), "=book.tif": await booklet(2) });
  await galley(["ocr", scans, "--out", scans, "--format", "txt,alto,page,hocr"]);
  const own = (name: string) => readFile(join(scans, name), "utf8");
  const earlier = await folderWith({
    "alto/0000.xml": await own("0000.png.alto.xml"),
    "0001.XML": await own("0001.png.page.xml"),
    "0002.html": (await own("0002.png.hocr")).replace("<body>", "<body><br>&nbsp;"),
    "0003.xml": "<scanner/>",
    "0003.txt": Buffer.from((await own("0003.png.txt")).replaceAll("e", "ç"), "latin1"),
    "0004.txt": `${await own("0004.png.txt")}\r\nand there was another line that nobody had read`,
    "0005.xml": "<alto><Layout>",
    "=book.txt": `${await own("=book.tif.txt")}\f`,
  });
  const run = await galley(["compare", scans, "--with", earlier, "--json"]);
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining("0005.xml") });
  expect(JSON.parse(run.stdout)).toMatchObject({ pages: 7, galley: 1, earlier: 1, same: 5, unmatched: 1, failed: 1 });
  const rows = parse(await own("galley-comparison.csv"), { columns: true, bom: true });
  expect(rows.filter(({ better }) => better === "same").map(({ agreement }) => agreement)).toEqual(Array(5).fill("1"));
  expect(rows).toContainEqual(expect.objectContaining({ source: "0004.png", better: "earlier" }));
  expect(rows).toContainEqual(expect.objectContaining({ source: "'=book.tif", page: "2" }));

  const report = async () => (await galley(["report", scans])) && own("galley-report.html");
  expect(await report()).toMatch(/Beside earlier OCR(?!.*have changed since).*?0004\.png/s);
  await writeFile(join(scans, "0000.png.json"), `${await own("0000.png.json")} `);
  expect(await report()).toContain("run galley compare again");
  // Galley's own outputs are no second opinion.
  expect(await galley(["compare", scans, "--with", scans])).toMatchObject({ code: 2 });
});
