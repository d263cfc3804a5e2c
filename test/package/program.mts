// A user's program. check.sh type-checks and runs it against the installed package.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { openGalley, type Result } from "galley-ocr";
import { countErrors, loadModels, readPage, SHIPPED_MODELS } from "galley-ocr/method";

const [scan] = process.argv.slice(2);
const textOf = ({ pages: [page] }: Result): string =>
  page.status === "failed" ? "" : page.lines.map((line) => `${line.text}\n`).join("");

const galley = await openGalley();
try {
  const [fromPath, fromBytes] = await Promise.all([
    galley.read(scan),
    galley.read(readFileSync(scan), { language: "en" }),
  ]);
  assert.ok(countErrors(readFileSync(scan.replace(".png", ".gt.txt"), "utf8"), textOf(fromPath)).characterErrors < 5);
  assert.equal(textOf(fromBytes), textOf(fromPath));

  const [alto] = await galley.write(fromPath, "alto");
  assert.equal(alto.name, "book.png.alto.xml");
  assert.match(String(alto.body), /CONTENT="harbour"/);
  const [pdf] = await galley.write(fromBytes, "pdf", { source: readFileSync(scan) });
  assert.match(Buffer.from(pdf.body).toString("latin1"), /^%PDF/);

  await assert.rejects(galley.read("no-such-scan.tif"), { code: "missing" });
  await assert.rejects(galley.read(Buffer.from("not a scan")), { code: "unsupported" });
  await assert.rejects(galley.read(scan, { language: "xx" }), /no language "xx"/);
  await assert.rejects(galley.write(fromBytes, "pdf"), /give the scan as `source`/);
  await assert.rejects(galley.write(fromPath, "pdf", { source: scan.replace("book", "columns") }), { code: "changed" });
  // @ts-expect-error The types are real, not `any`.
  await assert.rejects(galley.write(fromPath, "docx"), /no format "docx"/);
  // @ts-expect-error The option is `language`.
  await assert.rejects(galley.read(scan, { lang: "en" }), /no option "lang": choose from language/);
  // @ts-expect-error Likewise.
  await assert.rejects(galley.read(scan, { mode: "photo" }), /"photo" is not one of/);
} finally {
  await galley.close();
}

const blank = { width: 64, height: 64, data: new Uint8Array(64 * 64).fill(255) };
assert.equal((await readPage(blank, await loadModels(SHIPPED_MODELS))).status, "blank");
