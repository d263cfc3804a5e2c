import { once } from "node:events";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Locator, Page } from "playwright-core";
import sharp from "sharp";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { AWKWARD_NAME, AWKWARD_TEXT, lineOf, pageOf, resultOf } from "../formats/results.ts";
import { folderWith } from "../support/fixtures.ts";
import { galley, start } from "../support/galley.ts";
import { startRedis } from "../support/redis.ts";
import { chooseBackend } from "../support/servers.ts";
import { slip, slips } from "../support/slips.ts";
import { launchChromium } from "./chromium.ts";
import { openConsole } from "./running.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** A tab that fails the test if its script throws, breaks the content policy or asks another server for anything. */
async function tabAt(url: string, options = {}): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

const soon = <T>(probe: () => Promise<T>) => expect.poll(probe, { timeout: 60_000 });
const names = (page: Page) => soon(() => page.locator(".pages td.name").allTextContents());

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
  await soon(async () => (await page.locator(".pages td.name").allTextContents()).slice(0, 3)).toEqual([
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
  await soon(() => page.locator(".text li").allTextContents()).toEqual([AWKWARD_TEXT]);
  await soon(() => page.getByRole("alert").textContent()).toContain("if it has moved, give --sources");

  await page.goBack();
  await page.getByPlaceholder("Find").fill("later");
  await writeFile(join(out, "later.tif.json"), await readFile(join(out, "fair.tif.json")));
  await names(page).toEqual(["later.tif"]);
});

/** The darkness of what the browser shows within an element, from 0 to 255. */
async function inkAt(page: Page, element: Locator): Promise<number> {
  const shot = await page.screenshot({ clip: (await element.boundingBox()) ?? undefined });
  return 255 - (await sharp(shot).stats()).channels[2].mean;
}

test("a turned scan stands upright beside its text, and is corrected from the keyboard", async () => {
  const sheet = await sharp("samples/typescript.png")
    .greyscale()
    .extend({ bottom: 200, right: 200, background: "#fff" })
    .toBuffer();
  const scans = await folderWith({ "a.png": await sharp(sheet).rotate(90).toBuffer(), "b.png": await slip(2) });
  const out = await folderWith();
  await galley(["ocr", scans, "--out", out, "--workers", "1"]);
  const file = join(out, "a.png.json");
  const result = JSON.parse(await readFile(file, "utf8"));
  const [{ lines, diagnostics, rotation }] = result.pages;
  expect(rotation).toBe(270);
  for (const word of lines.flatMap((line) => line.words)) word.confidence = 1;
  lines[1].words[2].confidence = 0.4;
  diagnostics.uncovered = [[100, 100, 60, 60]];
  await writeFile(file, JSON.stringify(result));

  const { url, correct } = await openConsole([out]);
  const page = await tabAt(`${url}#order=name&name=a.png&page=1`);
  const [field, outline] = [page.getByLabel("The line's text"), page.locator('polygon[data-line="0"]')];
  await soon(() => page.locator(".text mark").allTextContents()).toEqual([lines[1].words[2].text]);
  await page.locator('.stage[aria-busy="false"]').waitFor();
  // The outlines lie on the print, and the made-up patch on bare paper.
  await soon(() => inkAt(page, outline)).toBeGreaterThan(25);
  const { x, y, width, height } = (await outline.boundingBox()) as DOMRect;
  expect(width).toBeGreaterThan(5 * height);
  expect(await inkAt(page, page.locator("path.uncovered"))).toBeLessThan(25);

  await page.mouse.click(x + width / 2, y + height / 2);
  await soon(() => field.inputValue()).toBe(lines[0].text);
  await soon(() =>
    page.locator(".editor img").evaluate((image: HTMLImageElement) => image.naturalWidth / image.naturalHeight),
  ).toBeGreaterThan(5);
  expect(await page.getByLabel("Energy").textContent()).toContain(
    `centroid angle${lines[0].energy.centroidAngle.toFixed(1)}`,
  );
  await page.getByLabel("Direction lines").check();
  const baseline = (await page.locator("path.baseline").boundingBox()) as DOMRect;
  expect(baseline.y).toBeGreaterThan(y + height / 3);
  expect(baseline.y).toBeLessThan(y + height);
  await page.getByLabel("Zoom in").click();
  await soon(async () => ((await outline.boundingBox()) as DOMRect).width / width).toBeGreaterThan(1.5);

  await field.focus();
  await page.keyboard.press("Tab");
  await soon(() => field.inputValue()).toBe(lines[1].text);
  await page.keyboard.press("ArrowUp");
  await soon(() => field.inputValue()).toBe(lines[0].text);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Tab");
  await soon(() => field.inputValue()).toBe(lines[1].text);
  await page.keyboard.type("Zürich");
  await page.keyboard.press("ArrowUp");
  await soon(() => field.inputValue()).toBe(lines[0].text);
  await page.keyboard.type(" dropped");
  await page.keyboard.press("Escape");
  await page.getByText("1 line saved").waitFor();
  const retyped = lines[1].words
    .map((word) => word.text)
    .with(2, "Zürich")
    .join(" ");
  await page.reload();
  await soon(async () => (await page.locator(".text li").allTextContents()).slice(0, 2)).toEqual([
    lines[0].text,
    retyped,
  ]);

  // What was typed outlasts a clash with someone else, and the page does not turn until it is saved.
  await page.keyboard.press("ArrowDown");
  await field.fill("mine");
  await correct("a.png", 0, "theirs");
  await page.keyboard.press("PageDown");
  await soon(() => page.getByRole("alert").textContent()).toContain("“theirs”");
  expect(await field.inputValue()).toBe("mine");
  await field.press("Enter");
  await page.keyboard.press("PageDown");
  await page.getByRole("heading", { name: "b.png" }).waitFor();
  await galley(["export", out]);
  expect((await readFile(join(out, "a.png.txt"), "utf8")).split(/\n+/, 2)).toEqual(["mine", retyped]);
});

test("a live batch shows its progress, workers and failures, and can be paused and retried", async () => {
  const redis = await startRedis(await chooseBackend());
  onTestFinished(() => redis.stop());
  const env = { REDIS_URL: redis.url };
  const [scans, out] = [await folderWith({ ...(await slips("", 2)), "empty.png": "" }), await folderWith()];
  await galley(["submit", scans, "--out", out, "--batch", "box-7"], env);
  const page = await tabAt(`${(await openConsole([out], env)).url}#tab=batches`);
  await page.getByText("0 of 3 sources done, 0 failed, 3 pending").waitFor();
  await page.getByText("None is running").waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  await page.getByRole("button", { name: "Resume" }).click();
  const { child, finished } = start(["worker", "--workers", "1"], env);
  onTestFinished(() => void child.kill("SIGKILL"));
  await page.getByText("2 of 3 sources done, 1 failed").waitFor();
  await page.getByRole("cell", { name: String(child.pid), exact: true }).waitFor();
  await page.getByRole("link", { name: "Every failure" }).click();
  await names(page).toEqual(["empty.png"]);

  await writeFile(join(scans, "mended"), await slip(3));
  await rename(join(scans, "mended"), join(scans, "empty.png"));
  await page.goBack();
  await page.getByRole("button", { name: "Retry 1 failed" }).click();
  await page.getByText("3 of 3 sources done, 0 failed").waitFor();
  child.kill();
  await finished;
  await page.getByText("None is running").waitFor();
});

test("another site's page can neither read the console nor change anything in it", async () => {
  const out = await madeUpResults();
  const { url, json } = await openConsole([out]);
  const path = "page?name=fair.tif&page=1";
  const body = JSON.stringify({ seen: (await json(path)).page.lines[0], text: "spoilt" });
  const site = createServer((_, response) => response.end("<p>Another site</p>")).listen(0, "127.0.0.1");
  await once(site, "listening");
  const page = await browser.newPage();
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
  expect((await json(path)).page.lines[0].text).toBe("plain");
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
