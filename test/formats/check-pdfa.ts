/** Has veraPDF and qpdf judge each kind of PDF that Galley writes: `npx tsx test/formats/check-pdfa.ts`, with both on the PATH. */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { failedPage, type OutputOptions } from "@galley/formats";
import type { Page } from "@galley/formats/result";
import { writeOutputs } from "@galley/formats/write";
import { BIN } from "../support/galley.ts";
import { card, faxSheet, grey, jpeg2000, picture, tiffOf } from "./files.ts";
import { AWKWARD_NAME, AWKWARD_TEXT, lineOf, pageOf, resultOf } from "./results.ts";

const folder = mkdtempSync(join(tmpdir(), "galley-pdfa-"));
process.once("exit", () => rmSync(folder, { recursive: true }));
const CARD = card();
const colour = (): ReturnType<typeof picture> => picture(CARD).tint("#c96");
const lines = [lineOf(AWKWARD_TEXT, 9, 9), { ...lineOf("ἐν ἀρχῇ Ѣдокъ ⁊ ꝑ m³", 9, 60), language: "grc" }];
const page = pageOf(lines, { rotation: 90 });

async function write(
  name: string,
  source: Uint8Array,
  options: OutputOptions = {},
  pages: Page[] = [page],
): Promise<Uint8Array> {
  const { value } = await writeOutputs(AWKWARD_NAME, "pdf", resultOf(...pages), options, source).next();
  writeFileSync(join(folder, `${name}.pdf`), value.body);
  return value.body;
}

const SOURCES: Record<string, Buffer> = {
  "colour.jpg": await colour().jpeg().toBuffer(),
  "profiled.jpg": await colour().withIccProfile("p3").jpeg().toBuffer(),
  "cmyk.jpg": await picture(CARD).toColourspace("cmyk").jpeg().toBuffer(),
  "clear.png": await colour().ensureAlpha(0.5).png().toBuffer(),
  "deep.png": await picture(CARD).toColourspace("grey16").png().toBuffer(),
  "grey.gif": await grey(CARD).gif().toBuffer(),
  "fax.tif": tiffOf(await faxSheet(CARD)),
  "grey.jp2": jpeg2000("grey.jp2"),
  "tiled.jp2": jpeg2000("colour-16-bit-tiled.jp2"),
  "bare.j2k": jpeg2000("bare.j2k"),
};
for (const [name, source] of Object.entries(SOURCES)) await write(name, source);
await write("lost-page", tiffOf(await faxSheet(CARD), await faxSheet(CARD)), {}, [
  failedPage(1, { code: "damaged", message: "torn é" }),
  page,
]);
await write("small", SOURCES["colour.jpg"], { pdfDpi: 100 });
await write("ndnp", SOURCES["tiled.jp2"], { profile: "ndnp" });
const archival = readFileSync(join(folder, "profiled.jpg.pdf"));
await write("from-pdfa", archival, {}, [pageOf([lineOf("new words", 9, 9)], { width: 300, height: 600 })]);
await write("from-pdfa-small", archival, { pdfDpi: 100 }, [pageOf(lines, { width: 300, height: 600 })]);

mkdirSync(join(folder, "scans/volume"), { recursive: true });
for (const [name, source] of Object.entries({ ...SOURCES, "lost.png": "" }))
  writeFileSync(join(folder, "scans/volume", name), source);
spawnSync(process.execPath, [BIN, "ocr", join(folder, "scans"), "--out", folder, "--volume", "--format", "pdf"]);

const files = [...new Set([...readdirSync(folder).filter((name) => name.endsWith(".pdf")), "volume.pdf"])];
function check(command: string, args: string[], isGood: (said: string) => boolean): void {
  const { stdout, stderr, status, error } = spawnSync(command, args, { cwd: folder, encoding: "utf8" });
  if (status === 0 && isGood(stdout)) return;
  console.error(`${command} ${args.join(" ")}\n${error ?? stdout + stderr}`);
  process.exitCode = 1;
}
check(
  "verapdf",
  ["--flavour", "2b", "--format", "text", "--verbose", ...files],
  (said) => said.match(/^PASS /gm)?.length === files.length,
);
for (const file of files)
  check("qpdf", ["--check", file], (said) => said.includes("File is linearized") === (file === "ndnp.pdf"));
if (!process.exitCode) console.log(`${files.length} files are valid PDF/A-2b`);
