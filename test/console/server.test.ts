import { once } from "node:events";
import { cp, readFile, rm, writeFile } from "node:fs/promises";
import { get } from "node:http";
import { join } from "node:path";
import Sqlite from "libsql";
import sharp from "sharp";
import { expect, test } from "vitest";
import { checkExposure, isLoopback } from "../../apps/console/src/server/guard.ts";
import { PAGES_CLOSE, PAGES_OPEN } from "../../packages/formats/src/write/json.ts";
import { lineOf, pageOf, resultOf } from "../formats/results.ts";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley, until } from "../support/galley.ts";
import { freePort } from "../support/servers.ts";
import { slip } from "../support/slips.ts";
import { openConsole } from "./running.ts";

const RESULT = resultOf(pageOf([lineOf("plain words", 20, 20), lineOf("and more", 20, 60)]));
const JSON_TEXT = JSON.stringify(RESULT);

async function statusOf(url: string, headers: Record<string, string>): Promise<number> {
  const [response] = await once(get(url, { headers }), "response");
  return response.resume().statusCode;
}

test("any address but loopback needs a token of some length", () => {
  for (const host of ["127.0.0.1", "127.9.9.9", "localhost", "::1", "[::1]"]) expect(isLoopback(host)).toBe(true);
  for (const host of ["0.0.0.0", "::", "", "192.0.2.1", "127.0.0.1.example", "localhost.example"]) {
    expect(() => checkExposure(host, undefined)).toThrow("needs a token");
    expect(() => checkExposure(host, "")).toThrow("needs a token");
    expect(() => checkExposure(host, "short")).toThrow("too short");
    expect(() => checkExposure(host, "0123456789abcdef")).not.toThrow();
  }
});

test("the command refuses a weak token and a missing folder", async () => {
  const folder = await folderWith();
  expect(await galley(["console", folder, "--port", "0"], { GALLEY_CONSOLE_TOKEN: "short" })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("too short"),
  });
  expect(await galley(["console", join(folder, "typo")])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is not a folder"),
  });
});

test("every route demands the token", async () => {
  const { url } = await openConsole([await folderWith({ "a.tif.json": JSON_TEXT })], {
    GALLEY_CONSOLE_TOKEN: "0123456789abcdef",
  });
  for (const path of ["", "console.js", "api/overview", "api/page?name=a.tif&page=1"]) {
    const give = (token: string) =>
      statusOf(url + path, { authorization: `Basic ${btoa(`me:${token}`)}`, host: "archive.example" });
    expect([await statusOf(url + path, {}), await give("0123456789abcdeF"), await give("0123456789abcdef")]).toEqual([
      401, 401, 200,
    ]);
  }
});

test("it answers only to loopback names and its own page, and serves only its results and their scans", async () => {
  const root = await folderWith({
    "out/a.tif.json": JSON_TEXT,
    "secret.tif.json": JSON_TEXT,
    "private.png": await slip(0),
  });
  const planted = { ...RESULT, source: { ...RESULT.source, uri: join(root, "private.png") } };
  await writeFile(join(root, "out/planted.tif.json"), JSON.stringify(planted));
  const { url, send, json } = await openConsole([join(root, "out")], {
    REDIS_URL: `redis://127.0.0.1:${await freePort()}`,
  });
  const overview = `${url}api/overview`;
  expect(await statusOf(overview, { host: "localhost:1" })).toBe(200);
  expect(await statusOf(overview, { host: "other.example" })).toBe(403);
  expect(await statusOf(overview, { origin: "http://other.example" })).toBe(403);
  expect(await statusOf(overview, { "sec-fetch-site": "same-site" })).toBe(403);
  expect(await statusOf(url, { "sec-fetch-site": "cross-site" })).toBe(200);
  expect((await fetch(url)).headers.get("content-security-policy")).toContain("frame-ancestors 'none'");
  expect((await fetch(`${url}api/page?name=a.tif&page=1`, { method: "POST", body: "{}" })).status).toBe(403);

  for (const name of ["../secret.tif", join(root, "secret.tif"), "x/../a.tif", "a.tif\0"]) {
    expect((await send(`page?${new URLSearchParams({ name, page: "1" })}`)).status).toBe(404);
  }
  expect((await fetch(`${url}galley.js`)).status).toBe(404);
  expect((await send("page?name=a.tif&page=2")).status).toBe(404);
  expect((await json("pages?order=constructor")).total).toBe(2);
  await expect(json("tile?name=planted.tif&page=1&shrink=1&x=0&y=0")).rejects.toThrow("has changed since it was read");
  expect((await json("batches")).problem).toContain("cannot reach Redis");
});

test("the index may be deleted or damaged at any time, and cannot name a place outside", async () => {
  const root = await folderWith({
    "out/a.tif.json": JSON_TEXT,
    "out/_galley/index.sqlite": "junk".repeat(99),
    "secret.tif.json": JSON_TEXT,
  });
  const [out, index] = [join(root, "out"), join(root, "out/_galley/index.sqlite")];
  const { send, json, correct } = await openConsole([out]);
  const found = async (search: string) => {
    await json("overview");
    return (await json(`pages?search=${search}`)).total;
  };
  expect(await found("plain")).toBe(1);
  new Sqlite(index).exec("UPDATE pages SET name = '../secret.tif'");
  expect((await send("page?name=../secret.tif&page=1")).status).toBe(404);
  await rm(index);
  await until("a new index", async () => (await json("overview")) && (await send("page?name=a.tif&page=1")).ok);
  await correct("a.tif", 0, "Quokka");
  expect(await found("quokka")).toBe(1);
  expect((await galley(["search", out, "quokka"])).stdout).toBe("a.tif\t1\tQuokka and more\n");

  const bytes = await readFile(index);
  await writeFile(index, bytes.fill(7, 8192));
  expect((await galley(["search", out, "quokka", "--json"])).stdout).toContain('"hits":["Quokka"]');
});

test("the search follows the results, keeps to a folder, and says what it could not search", async () => {
  const out = await folderWith({ "a/10.tif.json": JSON_TEXT, "a/2.tif.json": JSON_TEXT, "b/1.tif.json": JSON_TEXT });
  const search = async (...args: string[]) => (await galley(["search", out, ...args])).stdout.match(/^\S+/gm);
  expect(await search("PLAIN", "more")).toEqual(["a/2.tif", "a/10.tif", "b/1.tif"]);
  expect(await search("plaim", "--near", "--folder", "a", "--limit", "1")).toEqual(["a/2.tif"]);
  await rm(join(out, "a"), { recursive: true });
  await writeFile(join(out, "b/1.tif.json"), "{");
  expect(await galley(["search", out, "plain"])).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringMatching(/No page was found.*Not searched.*: 1 of/s),
  });
  expect(await galley(["search", out, "?!"])).toMatchObject({ code: 2 });
});

test("corrections that arrive together are all kept, and a file of them that cannot be read is not written over", async () => {
  const out = await folderWith({ "a.tif.json": JSON_TEXT });
  const { correct, json } = await openConsole([out]);
  await Promise.all([correct("a.tif", 0, " one\n two "), correct("a.tif", 1, "")]);
  await galley(["export", out]);
  expect(await readFile(join(out, "a.tif.txt"), "utf8")).toBe("one two\n");
  expect((await json("overview")).summary.corrected).toBe(2);
  await Promise.all([correct("a.tif", 0, null), correct("a.tif", 1, null)]);
  expect((await json("overview")).summary.corrected).toBe(0);

  const request = {
    id: "0".repeat(16),
    sha256: "5ca9",
    edit: { kind: "type", seen: lineOf("and more", 20, 60), text: "x" },
  };
  // As when its answer was lost.
  for (const _ of [1, 2]) expect((await json("page?name=a.tif&page=1", request)).page.corrected).toBe(1);
  const file = join(out, "_galley/corrections/a.tif.json");
  for (const [body, cause] of [
    ['{"version": 3}', "upgrade Galley"],
    ['{"version": 1, "corr', "is damaged"],
  ]) {
    await writeFile(file, body);
    await expect(json("page?name=a.tif&page=1", request)).rejects.toThrow(cause);
    expect(await galley(["export", out])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
    expect(await readFile(file, "utf8")).toBe(body);
  }
});

test("corrections outlast reading again, appear in every export and feed training", async () => {
  const root = await folderWith({ "scans/box/a.png": await readFile("samples/typescript.png") });
  const [scans, out, lines] = ["scans", "out", "lines"].map((name) => join(root, name));
  const text = (path: string) => readFile(join(root, path), "utf8");
  await galley(["ocr", scans, "--out", out]);
  await galley(["export", out, "--volume", "--format", "txt"]);
  const stored = await text("out/box/a.png.json");
  const read: string[] = JSON.parse(stored).pages[0].lines.map((line) => line.text);
  const { correct, send, stop } = await openConsole([out]);
  const typed = read.with(2, read[2].replace(/^\S+/, "Quokka"));
  for (const [i, line] of typed.entries()) await correct("box/a.png", i, line);
  expect(await text("out/box/a.png.json")).toBe(stored);
  const tile = await (await send("tile?name=box/a.png&page=1&shrink=4&x=0&y=0")).arrayBuffer();
  expect((await sharp(tile).metadata()).width).toBe(Math.ceil(JSON.parse(stored).pages[0].width / 4));

  await stop();
  for (const file of ["out/box/a.png.txt", "out/box.txt"]) expect(await text(file)).toContain("Quokka");
  await rm(join(out, "box/a.png.json"));
  await galley(["ocr", scans, "--out", out, "--lang", "fr"]);
  expect((await text("out/box/a.png.txt")).split(/\n+/)).toEqual([...typed, ""]);
  expect(await text("out/box/a.png.json")).not.toContain("Quokka");
  const formats = ["--format", "json,alto,page,hocr"];
  expect((await galley(["export", join(out, "box/a.png.json"), "--out", join(root, "sent"), ...formats])).code).toBe(0);
  for (const file of await filesIn(join(root, "sent"))) expect(await text(`sent/${file}`)).toMatch(/[">]Quokka["<]/);

  await cp(scans, join(root, "moved"), { recursive: true });
  await rm(scans, { recursive: true });
  expect(await galley(["corrections", out, "--out", lines])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--sources"),
  });
  expect((await galley(["corrections", out, "--out", lines, "--sources", join(root, "moved")])).stdout).toContain(
    `${typed.length} lines`,
  );
  const trained = await galley(["train", lines, "--out", join(root, "model"), "--passes", "1", "--json"]);
  // Training reads each line's image, and names any that does not say what its text does.
  expect(JSON.parse(trained.stdout)).toMatchObject({
    trained: typed.length - 1,
    heldOut: 1,
    mismatched: [],
    problems: [],
  });
});

test("a long document is indexed, searched, corrected and reported in less memory than its pages would take", async () => {
  const lines = Array.from({ length: 200 }, (_, i) => lineOf("a line of a newspaper's narrow column", 20, 30 * i));
  const pages = Array.from({ length: 200 }, (_, i) => pageOf(lines.with(0, lineOf(`leaf${i + 1}`, 20, 0))));
  const { pages: numbered, ...head } = resultOf(...pages);
  const json = `${JSON.stringify(head).slice(0, -1)},${PAGES_OPEN}${numbered.map((page) => JSON.stringify(page)).join(",\n")}\n${PAGES_CLOSE}`;
  expect(json.length).toBeGreaterThan(25 * 2 ** 20);
  const [out, small] = [await folderWith({ "a.pdf.json": json }), { NODE_OPTIONS: "--max-old-space-size=48" }];
  const { json: ask, correct } = await openConsole([out], small);
  expect((await ask("page?name=a.pdf&page=199")).page.blocks[0].fields[0].text).toBe("leaf199");
  await correct("a.pdf", 1, "leaf200");
  expect((await galley(["search", out, "leaf200"], small)).stdout.match(/\t\d+/g)).toEqual(["\t1", "\t200"]);
  expect((await galley(["report", out], small)).stdout).toContain("200 pages read");
});

test("corrections that Galley 0.1 stored stay when more are saved, and can be taken back", async () => {
  const out = await folderWith();
  await cp("test/stored/version-1/results", out, { recursive: true });
  const { correct, fields } = await openConsole([out, "--sources", "test/stored/version-1/scans"]);
  const texts = async () => (await fields("slip.png")).map((field) => field.text);
  await correct("slip.png", 1, "newer");
  expect((await texts()).slice(0, 2)).toEqual(["Corrected by hand: café № 1", "newer"]);
  await correct("slip.png", 0, null);
  const { pages } = JSON.parse(await readFile(join(out, "slip.png.json"), "utf8"));
  expect((await texts()).slice(0, 2)).toEqual([pages[0].lines[0].text, "newer"]);
});
