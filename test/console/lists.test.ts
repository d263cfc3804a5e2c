import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PDFDocument } from "@cantoo/pdf-lib";
import { expect, onTestFinished, test } from "vitest";
import { AWKWARD_NAME, AWKWARD_TEXT, lineOf, pageOf, resultOf } from "../formats/results.ts";
import { folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { openConsole } from "./running.ts";
import { field, figure, lines, names, onScreen, resultsWith, soon, useBrowser } from "./tabs.ts";

const { browser, tabAt } = useBrowser();

async function madeUpResults(): Promise<string> {
  const json = (estimatedCer: number, text = "plain") =>
    JSON.stringify(resultOf(pageOf([lineOf(text, 20, 20)], { estimatedCer })));
  const many = Array.from({ length: 110 }, (_, i) => [`good/${i}.tif.json`, json(0.0005)]);
  const few = { "fair.tif.json": json(0.03), [`${AWKWARD_NAME}.json`]: json(0.3, AWKWARD_TEXT), "cut.tif.json": "{" };
  return folderWith({ ...Object.fromEntries(many), ...few, "scanner-log.json": '{"dpi": 300}' });
}

test("pages are listed worst first and can be narrowed, with names and text shown as text", async () => {
  const out = await madeUpResults();
  const { url } = await openConsole([out, "--sources", await folderWith()]);
  const page = await tabAt(url);
  await soon(async () => (await page.locator(".pages td.name a").allTextContents()).slice(0, 3)).toEqual([
    "cut.tif",
    AWKWARD_NAME,
    "fair.tif",
  ]);
  await page.getByLabel("Later rows").first().click();
  await names(page).toHaveLength(13);
  await page.getByLabel("2–5%: 1 page").click();
  await names(page).toEqual(["fair.tif"]);
  await page.getByRole("button", { name: "Error 2–5%" }).click();
  await page.getByLabel("show").selectOption("failed");
  await names(page).toEqual(["cut.tif"]);
  await page.getByLabel("show").selectOption("read");
  await page.getByPlaceholder("Find").fill("BOX <");
  await names(page).toEqual([AWKWARD_NAME]);
  await page.locator("td a").click();
  await soon(() => page.locator(".lines li").allTextContents()).toEqual([AWKWARD_TEXT]);
  await soon(() => page.getByRole("alert").textContent()).toContain("if it has moved, give --sources");

  await page.goBack();
  await page.getByPlaceholder("Find").fill("later");
  await writeFile(join(out, "later.tif.json"), await readFile(join(out, "fair.tif.json")));
  await names(page).toEqual(["later.tif"]);
});

test("the list keeps its place, follows the address and the folder, sorts by number and fits a narrow screen", async () => {
  const out = await madeUpResults();
  const running = await openConsole([out, "--sources", await folderWith()]);
  const page = await tabAt(`${running.url}#order=name`);
  await soon(() => figure(page, "Pages read")).toBe(112);
  await page.getByLabel("Folder", { exact: true }).selectOption("good");
  await soon(() => figure(page, "Pages read")).toBe(110);
  await page.getByLabel("2–5%: 0 pages").waitFor();
  await names(page).toEqual(Array.from({ length: 100 }, (_, i) => `good/${i}.tif`));
  const link = page.getByRole("link", { name: "good/70.tif" });
  await link.scrollIntoViewIfNeeded();
  const place = await link.boundingBox();
  for (const back of [() => page.goBack(), () => page.getByLabel("Back to the list").click()]) {
    await link.click();
    await lines(page).toEqual(["plain"]);
    await back();
    await soon(() => link.boundingBox()).toEqual(place);
  }

  await page.goto(`${running.url}#search=fair&order=nonsense`);
  await names(page).toEqual(["fair.tif"]);
  await soon(() => figure(page, "Pages read")).toBe(1);
  expect(await page.getByLabel("Search").inputValue()).toBe("fair");
  await running.stop();
  await page.getByLabel("Search").fill("good/105");
  await page.getByText("not answering").waitFor();
  await running.restart();
  await names(page).toEqual(["good/105.tif"]);
  await soon(() => page.getByRole("alert").count()).toBe(0);

  await page.setViewportSize({ width: 420, height: 800 });
  expect((await page.locator(".pages td.name").boundingBox())?.width).toBeGreaterThan(160);
  expect(await page.locator(".pages").evaluate((card) => card.scrollWidth - card.clientWidth)).toBe(0);

  const moved = join(await folderWith(), "moved");
  await rename(out, moved);
  await page.getByText("is not a folder").waitFor();
  expect(existsSync(out)).toBe(false);
  await rename(moved, out);
  await soon(() => page.getByRole("alert").count()).toBe(0);
  await names(page).toEqual(["good/105.tif"]);
});

test("a search shows snippets, marks its hit on the scan, and finds a correction at once", async () => {
  const text = [lineOf("Sent to Mr. Whit-", 20, 20), lineOf("field of Harnpton", 20, 60)];
  const out = await resultsWith({ "a.tif": [pageOf([lineOf("other", 20, 20)]), pageOf(text)] });
  const page = await tabAt((await openConsole([out])).url);
  await page.getByLabel("Search").fill("hampton");
  await page.getByText("No page fits").waitFor();
  await page.getByLabel("Near misses").check();
  await soon(() => page.locator(".snippet").allTextContents()).toEqual(["Sent to Mr. Whit- field of Harnpton"]);
  expect(await page.locator(".snippet mark").textContent()).toBe("Harnpton");
  await page.locator("td a").click();
  const [x, y] = await onScreen(page, 128, 60);
  await soon(() => page.locator("path.hit").evaluate((path) => path.getBoundingClientRect().toJSON())).toMatchObject({
    x: expect.closeTo(x, -1),
    y: expect.closeTo(y, -1),
  });
  await page.locator(".lines .hit").click();
  await page.keyboard.type("Zürich");
  expect(await field(page).inputValue()).toBe("field of Zürich");
  await page.getByLabel("Back to the list").click();
  await page.getByLabel("Search").fill('"whitfield of zurich"');
  await soon(() => page.locator(".snippet mark").allTextContents()).toEqual(["Whit- field of Zürich"]);
});

test("another site's page can neither read the console nor change anything in it", async () => {
  const out = await madeUpResults();
  const { url, fields } = await openConsole([out]);
  const path = "page?name=fair.tif&page=1";
  const body = JSON.stringify({
    id: "0".repeat(16),
    sha256: "5ca9",
    edit: { kind: "type", seen: (await fields("fair.tif"))[0], text: "spoilt" },
  });
  const site = createServer((_, response) => response.end("<p>Another site</p>")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const page = await browser().newPage();
  onTestFinished(() => page.close().then(() => void site.close()));
  await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}/`);
  const outcomes = await page.evaluate(
    async ([target, body]) => {
      const sent = { method: "POST", body, headers: { "content-type": "application/json" } };
      const tries = [fetch(target), fetch(target, sent), fetch(target, { ...sent, mode: "no-cors" })];
      return (await Promise.allSettled(tries)).map(({ status }) => status);
    },
    [`${url}api/${path}`, body],
  );
  expect(outcomes).toEqual(["rejected", "rejected", "rejected"]);
  expect((await fields("fair.tif"))[0].text).toBe("plain");
});

test("with a token, the page works for a browser that gives it", async () => {
  const password = "0123456789abcdef";
  const { url } = await openConsole([await madeUpResults()], { GALLEY_CONSOLE_TOKEN: password });
  await names(await tabAt(url, { httpCredentials: { username: "anyone", password } })).toHaveLength(100);
});

test("the report shows its plots with no other file and no script", async () => {
  const out = await madeUpResults();
  await galley(["report", out]);
  const page = await tabAt(pathToFileURL(join(out, "galley-report.html")).href, { javaScriptEnabled: false });
  const bar = async (label: string) => (await page.getByLabel(label).locator(".bar").boundingBox())?.height;
  expect(await bar("< 0.1%: 110 pages")).toBeGreaterThan(100);
  expect(await bar("2–5%: 1 page")).toBeLessThan(5);
  expect(await page.getByRole("cell", { name: "box <1>/", exact: true }).count()).toBe(1);
});

test("a report of 33 files prints on two sheets, with room for their names", async () => {
  const result = resultOf(pageOf([lineOf("plain", 20, 20)]));
  const name = (i: number) => `newspapers/1905/evening-star-${i}.tif`;
  const files = Array.from({ length: 32 }, (_, i) => [`${name(i)}.json`, JSON.stringify(result)]);
  const out = await folderWith({ ...Object.fromEntries(files), "cut.tif.json": "{" });
  await galley(["report", out]);
  const page = await tabAt(pathToFileURL(join(out, "galley-report.html")).href, {
    viewport: { width: 688, height: 1000 },
  });
  expect((await PDFDocument.load(await page.pdf({ format: "A4" }))).getPageCount()).toBeLessThanOrEqual(2);
  await page.emulateMedia({ media: "print" });
  expect((await page.getByRole("cell", { name: name(31) }).boundingBox())?.height).toBeLessThan(25);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(688);
});
