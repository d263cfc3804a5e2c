import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/fixtures.ts";
import { folderStore } from "../store/folder.ts";
import { listManifest } from "./manifest.ts";

async function list(content: string | Buffer, base = "s3://b") {
  const entries = [];
  const manifest = join(await folderWith({ list: content }), "list");
  for await (const entry of listManifest(folderStore, manifest, base)) entries.push(entry);
  return entries;
}

const [A, B] = ["box 1/a, b; c.tif", "é+%20#.JPG"];

test.each([
  ["a list", `${A}\n${B}\n`],
  ["CRLF, a byte-order mark and empty rows", `\ufeff\r\n${A}\r\n\r\n  ${B} \r\n`],
  ["whole keys and URIs", `scans/${A}\rs3://b/scans/${B}`],
  ["a list under a title", `Scans of box 1, March\n\n${A}\n# the second day\n${B}`],
  ["one column", `Key\n"${A}"\n${B}`],
  ["one column with a bare comma", `Key\n${A}\n${B}`],
  ["CSV", `id,KEY,notes\n1,"${A}","two\nlines"\n,,\n2,${B},`],
  [
    "semicolons under a title block",
    `Box 1;;\nSource;Harbour board;\n;;\nId;File name;Thumbnail\n1;"${A}";t.png\n2;${B};u.png`,
  ],
  ["a separator hint", `sep=;\nid;uri\n1;"s3://b/scans/${A}"\n2;s3://b/scans/${B}`],
  ["UTF-16 with tabs", Buffer.from(`\ufeffpath\tsize\r\n${A}\t1\r\n${B}\t2\r\n`, "utf16le")],
  ["a table without a header", `1,"${A}",x\n2,${B},y`],
  ["a table without a header that ends in its keys", `b,"${A}"\nb,${B}\n`],
  ["an unknown header", `Nr;Datei\n1;"${A}"\n2;${B}\n`],
  ["a bucket column", `Bucket,Key\nb,"scans/${A}"\nb,scans/${B}`],
  ["JSON Lines", `${JSON.stringify({ Key: A, size: 1 })}\n\n${JSON.stringify(`s3://b/scans/${B}`)}`],
])("%s", async (_, content) => {
  const sources = (await list(content, "s3://b/scans")).filter(({ status }) => status !== "skipped");
  expect(sources).toEqual([A, B].map((name) => ({ uri: `s3://b/scans/${name}`, name, status: "pending" })));
});

test.each(["\t", ",", ";"])("ditto and inch marks between %j lose no row", async (separator) => {
  const notes = [
    ["Harbour", '"', '"', "Pier", "Quay"],
    ["Harbour", '"', "Pier", "Quay", "Dock"],
    ['"Harbour', "Pier", 'print 5"', "Quay", '5" x 7"'],
    ["Harbour", '"', "Pier", '12"', "Dock"],
  ];
  for (const keys of [
    ["a.tif", "b.tif", "c.tif", "d.tif", "e.tif"],
    ["01", "02", "03", "04", "05"],
  ]) {
    for (const column of notes) {
      const rows = [["key", "note", "again"], ...keys.map((key, i) => [key, column[i], column[i]])];
      for (const table of [rows, rows.map((row) => row.toReversed()), rows.map((row) => row.slice(0, 2))]) {
        const entries = await list(table.map((row) => row.join(separator)).join("\r\n"));
        expect(
          entries.map(({ name }) => name),
          JSON.stringify(table),
        ).toEqual(keys);
      }
    }
  }
});

test("what is passed over goes on the record, and a key with no extension is tried", async () => {
  expect(await list("Box 1 scans\n0001\n../up.tif\n", "s3://b")).toMatchObject([
    { status: "skipped", reason: "a title: Box 1 scans" },
    { uri: "s3://b/0001", status: "pending" },
    { uri: "s3://b/../up.tif", name: "%2E%2E/up.tif" },
  ]);
});

test.each([
  ["s3://b/a.tif\nftp://archive.example/b.tif", /line 2: ftp:/],
  [Buffer.from("s3://b/a.tif\ns3://b/é.tif", "latin1"), /line 2 is not UTF-8/],
  ["s3://b/a.tif,s3://b/a.jpg\ns3://b/b.tif,s3://b/b.jpg", /cannot tell which column/],
  ['{"uri":"s3://b/a.tif"}\n{"size":1}', /line 2 has no "key" or "uri"/],
  ['[\n"s3://b/a.tif"\n]', /line 1 is not valid JSON/],
  ['uri,n\n"s3://b/a.tif,1\ns3://b/b.tif,2', /line 2 opens a quotation/],
  ['key,title,size\na.tif,",5\nb.tif,",6\nc.tif,"Piers, north",7', /line 4 has a quoted cell/],
  ["1,a.tif\n2,b.tif", /cannot tell which column/],
  ["key\n\n", /names no source/],
])("%j is refused with its cause", async (content, message) => {
  await expect(list(content)).rejects.toThrow(message);
});
