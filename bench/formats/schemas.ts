/** Validates ALTO and PAGE for every page of a corpus: `npm run check:schemas -- FOLDER`, with schemas/ and corpus/pages/ in it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { ALTO_VERSIONS, type OutputOptions, type StoredFormat, UNITS } from "@galley/formats";
import { volumeMets, writeOutputs } from "@galley/formats/write";
import { memoryPages, validateXML } from "xmllint-wasm";
import { AWKWARD_NAME, awkwardResult, resultOf, typedPage } from "../../test/formats/results.ts";
import { readFolder } from "./read-folder.ts";

const [shared, out = ".cache/formats/pages"] = process.argv.slice(2);
if (!shared) throw new Error("give the folder that holds schemas/ and corpus/pages/");

const schemaFile = (name: string): { fileName: string; contents: string } => ({
  fileName: name,
  // ALTO imports XLink by its URL, and the validator has no network.
  contents: readFileSync(join(shared, "schemas", name), "utf8").replace(/"http:[^"]*\/xlink\.xsd"/, '"xlink.xsd"'),
});

const results = readFolder(join(shared, "corpus/pages"), out, "--format", "json");
if (results.size === 0) throw new Error("the corpus has no pages");
results.set(AWKWARD_NAME, awkwardResult());
results.set("typed.tif", resultOf(typedPage()));

const checks: [schema: string, format: StoredFormat, options: OutputOptions][] = [
  ["pagecontent-2019-07-15.xsd", "page", {}],
  ["alto-4-4.xsd", "alto", { profile: "escriptorium" }],
  ["alto-3-1.xsd", "alto", { profile: "ndnp", dpi: 300 }],
];
for (const altoVersion of ALTO_VERSIONS) {
  // 4.4 only adds to 4.2.
  const schema = `alto-${altoVersion.replace("4.2", "4.4").replace(".", "-")}.xsd`;
  for (const units of UNITS) checks.push([schema, "alto", { altoVersion, units, dpi: 300 }]);
}

for (const [schema, format, options] of checks) {
  const names: string[] = [];
  const xml: { fileName: string; contents: string | Uint8Array }[] = [];
  for (const [source, result] of results) {
    for await (const { name, body } of writeOutputs(source, format, result, options)) {
      xml.push({ fileName: `${names.push(name) - 1}.xml`, contents: body });
    }
  }
  const files = { schema: schemaFile(schema), preload: schemaFile("xlink.xsd") };
  const { valid, errors } = await validateXML({ xml, ...files, maxMemoryPages: memoryPages.GiB });
  console.log(`${valid ? "valid" : "INVALID"}: ${xml.length} files against ${schema} ${JSON.stringify(options)}`);
  for (const { loc, message } of errors.slice(0, 10))
    console.log(`  ${names[Number.parseInt(loc?.fileName ?? "", 10)]}: ${message}`);
  if (!valid) process.exitCode = 1;
}

const scan = { use: "MASTER", href: "../a%20b.tif", bytes: 1, sha256: "5ca9" } as const;
const alto = { ...scan, use: "FULLTEXT", href: "a.xml" } as const;
const pages = [
  { label: "<ii>", files: [{ file: scan }, { file: alto, part: "p1" }] },
  { files: [{ file: scan }, { file: alto }] },
  { fault: AWKWARD_NAME, files: [] },
];
const mets = volumeMets({ title: AWKWARD_NAME, version: "1", pages, files: [{ ...scan, use: "DOWNLOAD" }] });
const { valid, rawOutput } = await validateXML({
  xml: { fileName: "mets.xml", contents: await text(mets) },
  schema: schemaFile("mets-1-12-1.xsd"),
  preload: schemaFile("xlink.xsd"),
});
console.log(valid ? "valid: METS" : `INVALID: ${rawOutput}`);
if (!valid) process.exitCode = 1;
