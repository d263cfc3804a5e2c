import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { slip, slips } from "../support/slips.ts";
import { manifestOf, metsOf, tarOf, WebServer, zipOf } from "../support/web.ts";

async function serve(files = {}) {
  const web = await new WebServer().listen();
  onTestFinished(() => web.close());
  web.files = files;
  return web;
}

async function ocr(inputs: string[], more: string[] = [], into?: string) {
  const out = into ?? (await folderWith());
  const run = await galley(["ocr", ...inputs, "--out", out, "--json", ...more]);
  expect(run.code, run.stderr).toBeLessThan(2);
  const texts = (await filesIn(out)).filter((name) => name.endsWith(".txt"));
  const text = (name: string) => readFile(join(out, name), "utf8");
  const summary = JSON.parse(run.stdout);
  const codes = summary.failures.map(({ code }) => code).sort();
  return { ...summary, out, texts, codes, text, json: async (name: string) => JSON.parse(await text(name)) };
}

test("a IIIF collection is read politely, points at its real canvases, and is not downloaded twice", async () => {
  const web = await serve(await slips("/img/", 8));
  const images = Object.keys(web.files).reverse();
  const items = ["book/manifest.json", "gone/manifest.json", "all.json"].map((id) => ({ id, type: "Manifest" }));
  web.files["/all.json"] = JSON.stringify({ type: "Collection", items });
  web.files["/book/manifest.json"] = manifestOf(images.map((path) => web.url + path));
  web.delayMs = 50;
  const asked: number[] = [];
  web.intercept = ({ url }, response) =>
    url === "/img/0003.png" && asked.push(Date.now()) === 1 && response.writeHead(429, { "retry-after": "2" }).end();

  const more = ["--format", "txt,iiif", "--workers", "2"];
  const first = await ocr([`${web.url}/all.json`], more);
  expect(first).toMatchObject({ done: 8, codes: ["missing"] });
  expect(web.mostAtOnce).toBeLessThanOrEqual(3);
  expect(asked[1] - asked[0]).toBeGreaterThanOrEqual(1990);
  const { source, pages } = await first.json("book/0007.png.json");
  expect(source.origin).toMatchObject({ title: "A book", order: 1, count: 8, label: "p. 1" });
  const [annotation] = (await first.json("book/0007.png.iiif.json")).items;
  const [canvas, box] = annotation.target.split("#xywh=");
  expect(canvas).toBe("https://example.org/book/canvas/1");
  for (const [i, value] of box.split(",").entries())
    expect(Math.abs(value - 2 * pages[0].lines[0].box[i])).toBeLessThan(2);

  web.sent.length = 0;
  web.files["/img/0000.png"] = await slip(1);
  expect(await ocr([`${web.url}/all.json`], more, first.out)).toMatchObject({ done: 8, reused: 7 });
  expect(web.sent.filter((path) => path.startsWith("/img"))).toEqual(["/img/0000.png"]);
});

test("a document from the web names no file or bucket, and a URL's faults cost only itself", async () => {
  const secret = join(await folderWith({ "a.png": await slip(0) }), "a.png");
  const web = await serve({ "/a.png": await slip(1), "/scan?id=7": await slip(2) });
  web.files["/book.xml"] = metsOf([`file://${secret}`, secret, "s3://bucket/a.png", "to-file.png", "a.png"]);
  web.files["/list.txt"] = `file://${secret}\na.png\n`;
  web.intercept = ({ url }, response) => {
    if (url === "/to-file.png") return response.writeHead(302, { location: `file://${secret}` }).end();
    if (url === "/moved.png") return response.writeHead(301, { location: "/a.png" }).end();
    if (url === "/loop.png") return response.writeHead(302, { location: url }).end();
    if (url === "/cut.png")
      return response.writeHead(200, { "content-length": 999 }).write("x", () => response.destroy()) || true;
    return url === "/silent.png";
  };
  expect(await ocr([`${web.url}/book.xml`])).toMatchObject({
    done: 1,
    codes: ["forbidden", "forbidden", "forbidden", "missing"],
  });
  expect(await ocr(["--manifest", `${web.url}/list.txt`])).toMatchObject({ done: 1, codes: ["forbidden"] });

  const paths = ["moved.png", "scan?id=7", "loop.png", "cut.png", "silent.png", "a.png#public"];
  expect(
    await ocr(
      paths.map((path) => `${web.url}/${path}`),
      ["--stall-seconds", "0.7"],
    ),
  ).toMatchObject({
    texts: ["moved.png.txt", expect.stringMatching(/^scan-\w+\.png\.txt$/)],
    codes: ["forbidden", "refused", "unavailable", "unavailable"],
  });
  const refused = await galley(["ocr", web.url.replace("//", "//me:hush@"), "--out", await folderWith()]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.not.stringContaining("hush") });
});

test("a METS file gives order and labels, and a page whose image is not there fails by name", async () => {
  const mets = metsOf(["img/b%20c.png", "file://./img/a.png", "img/lost.png"]);
  const files = { "book/mets.xml": mets, "book/img/a.png": await slip(0), "book/img/b c.png": await slip(1) };
  const folder = await folderWith({ ...files, "all.zip": await zipOf(files) });
  const other = await ocr([await folderWith({ "info.json": "{}" }).then((path) => join(path, "info.json"))]);
  expect(other.failures).toMatchObject([{ message: expect.stringContaining("neither METS") }]);
  for (const input of ["book/mets.xml", "all.zip!/book/mets.xml"]) {
    const run = await ocr([join(folder, input)]);
    expect(run).toMatchObject({
      texts: ["book/a.png.txt", "book/b c.png.txt"],
      failures: [{ uri: expect.stringContaining("lost.png") }],
    });
    expect((await run.json("book/a.png.json")).source.origin).toMatchObject({ order: 2, count: 3, label: "p. 2" });
  }
});

test("packages give the text of their files, and nothing is unpacked outside their own space", async () => {
  const [a, b] = await Promise.all([slip(0), slip(1)]);
  const long = `${"long-".repeat(30)}é.png`;
  const tar = await tarOf({ "./notes.txt": "box", [long]: a, "../up.png": b }, { "link.png": "/scans/a.png" });
  const folder = await folderWith({
    "in/a.png": a,
    "in/b.png": b,
    "in/one.zip": await zipOf({ "box/a.png": a, "__MACOSX/._a.png": "x", "inner.tar": await tarOf({ "b.png": b }) }),
    "in/two.tar": tar,
    "in/three.tar.gz": gzipSync(tar),
  });
  const run = await ocr([join(folder, "in")], [], join(folder, "in"));
  expect(run).toMatchObject({ done: 8, codes: ["unsupported", "unsupported"] });
  for (const name of ["one_zip/box/a.png", `two_tar/${long}`, `three_tar_gz/${long}`])
    expect(await run.text(`${name}.txt`)).toBe(await run.text("a.png.txt"));
  for (const name of ["one_zip/inner_tar/b.png", "two_tar/%2E%2E/up.png"])
    expect(await run.text(`${name}.txt`)).toBe(await run.text("b.png.txt"));
  expect((await filesIn(folder)).every((name) => name.startsWith("in/"))).toBe(true);
  expect(await ocr([join(folder, "in")], [], join(folder, "in"))).toMatchObject({ done: 8, reused: 8 });

  const web = await serve({
    "/one.zip?download=1": await zipOf({ "a.png": a }),
    "/two.tgz": gzipSync(await tarOf({ "b.png": b })),
  });
  expect(await ocr([`${web.url}/one.zip?download=1`, `${web.url}/two.tgz`], ["--format", "txt,pdf"])).toMatchObject({
    failed: 0,
    texts: [expect.stringMatching(/^one-\w+\/a\.png\.txt$/), "two/b.png.txt"],
  });
});

test("a damaged, locked or bursting package fails by name, and what is sound in it is read", async () => {
  const files = await slips("", 2);
  const zip = await zipOf(files, { level: 0 });
  const bursting = Buffer.from(zip);
  bursting.writeUInt32LE(2 ** 31, zip.lastIndexOf("PK\x01\x02") + 24);
  const tar = await tarOf(files);
  const folder = await folderWith({
    "cut.zip": zip.subarray(0, 3000),
    "spoilt.zip": Buffer.from(zip).fill(0, 500, 510),
    "locked.zip": await zipOf({ "a.png": files["0000.png"] }, { password: "x" }),
    "bursting.zip": bursting,
    "cut.tar": tar.subarray(0, tar.length - 3000),
  });
  const run = await ocr([folder]);
  expect(run.texts).toEqual(["cut_tar/0000.png.txt", "spoilt_zip/0001.png.txt"]);
  expect(Object.fromEntries(run.failures.map(({ uri, code }) => [uri.slice(folder.length + 1), code]))).toEqual({
    "bursting.zip": "too-large",
    "cut.tar": "damaged",
    "cut.tar!/0001.png": "damaged",
    "cut.zip": "damaged",
    "locked.zip!/a.png": "unsupported",
    "spoilt.zip!/0000.png": "damaged",
  });
});
