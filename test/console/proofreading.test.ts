import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cornersOf } from "@galley/core/blocks";
import type { Locator, Page } from "playwright-core";
import sharp from "sharp";
import { expect, test } from "vitest";
import { lineOf, pageOf, typedPage } from "../formats/results.ts";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { openConsole } from "./running.ts";
import { button, doubting, field, lines, onScreen, resultsWith, selected, soon, useBrowser } from "./tabs.ts";

const { tabAt } = useBrowser();
const FIRST = "#name=a.tif&page=1";
const plain = () =>
  pageOf([
    doubting(lineOf("tbe quick brovvn fox", 20, 20), 0, 2),
    lineOf("second", 20, 60),
    doubting(lineOf("the thrid", 20, 100), 1),
  ]);

/** The darkness of what the browser shows within an element, from 0 to 255. */
async function inkAt(page: Page, element: Locator): Promise<number> {
  const shot = await page.screenshot({ clip: (await element.boundingBox()) ?? undefined });
  return 255 - (await sharp(shot).stats()).channels[2].mean;
}

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 3 });
  await page.mouse.up();
}

test("a turned scan stands upright under its outlines, and a line drawn on it gives a pair that shows its text", async () => {
  const sheet = await sharp("samples/typescript.png")
    .greyscale()
    .extend({ bottom: 200, right: 200, background: "#fff" })
    .toBuffer();
  const scans = await folderWith({ "a.png": await sharp(sheet).rotate(90).toBuffer() });
  const [out, pairs] = [await folderWith(), await folderWith()];
  await galley(["ocr", scans, "--out", out, "--workers", "1"]);
  const file = join(out, "a.png.json");
  const result = JSON.parse(await readFile(file, "utf8"));
  const [read] = result.pages;
  expect(read.rotation).toBe(270);
  const longest = read.lines.toSorted((a, b) => b.text.length - a.text.length)[0];
  read.lines = read.lines.filter((line) => line !== longest);
  read.diagnostics.uncovered = [[100, 100, 60, 60]];
  await writeFile(file, JSON.stringify(result));

  const { url, stop } = await openConsole([out]);
  const page = await tabAt(`${url}#name=a.png&page=1`);
  const outline = page.locator('polygon[data-line="0"]');
  // The outlines lie on the print, and the made-up patch on bare paper.
  await page.locator('.stage[aria-busy="false"]').waitFor();
  await soon(() => inkAt(page, outline)).toBeGreaterThan(25);
  const { x, y, width, height } = (await outline.boundingBox()) as DOMRect;
  expect(width).toBeGreaterThan(5 * height);
  expect(await inkAt(page, page.locator("path.uncovered"))).toBeLessThan(25);
  await page.mouse.click(x + width / 2, y + height / 2);
  await soon(() => field(page).inputValue()).toBe(read.lines[0].text);
  await page.keyboard.press("End");
  await page.keyboard.type(" and words from elsewhere");
  await page.getByLabel("Direction lines").check();
  const baseline = (await page.locator("path.baseline").boundingBox()) as DOMRect;
  expect(baseline.y).toBeGreaterThan(y + height / 3);
  expect(baseline.y).toBeLessThan(y + height);

  await button(page, "Add line").click();
  const [left, top, across, down] = longest.box;
  await drag(page, await onScreen(page, left - 2, top - 4), await onScreen(page, left + across + 2, top + down + 4));
  await page.keyboard.insertText(longest.text);
  await page.keyboard.press("Enter");
  await page.getByText("2 lines saved").waitFor();
  await stop();

  const written = await galley(["corrections", out, "--out", pairs]);
  expect(written.stderr).toMatch(/left out: .*from elsewhere.*outside its outline/);
  const [text, picture] = await filesIn(pairs);
  expect(await readFile(join(pairs, text), "utf8")).toBe(`${longest.text}\n`);
  const padded = await sharp(join(pairs, picture))
    .extend({ top: 60, bottom: 60, left: 60, right: 60, background: "#fff" })
    .toBuffer();
  const again = await folderWith({ "line.png": padded });
  await galley(["ocr", again, "--out", again, "--workers", "1"]);
  expect(await readFile(join(again, "line.png.txt"), "utf8")).toBe(`${longest.text}\n`);
});

test("doubts are reached by Tab, click and touch, each keeps its own mark, and the header tells the truth", async () => {
  const { url, fields } = await openConsole([await resultsWith({ "a.tif": [plain()] })]);
  const page = await tabAt(url + FIRST, { hasTouch: true });
  const [marks, state] = [() => page.locator(".lines mark").allTextContents(), page.locator(".top output")];
  await soon(marks).toEqual(["tbe", "brovvn", "thrid"]);
  await page.keyboard.press("Tab");
  await selected(page).toBe("tbe");
  await page.keyboard.type("the");
  await page.keyboard.press("Enter");
  await soon(marks).toEqual(["brovvn", "thrid"]);
  await page.locator(".lines mark").first().click();
  await selected(page).toBe("brovvn");
  await button(page, "Next doubt ›").tap();
  await selected(page).toBe("thrid");
  await page.keyboard.type("third");
  expect(await state.textContent()).toBe("1 line to save");
  await page.keyboard.press("Tab");
  await soon(() => state.textContent()).toBe("2 lines saved");
  expect((await fields("a.tif"))[2].text).toBe("the third");

  await page.mouse.click(...(await onScreen(page, 170, 32)));
  await selected(page).toBe("brovvn");
  await page.keyboard.press("Enter");
  await soon(marks).toEqual([]);
  await field(page).fill("x".repeat(6000));
  await page.keyboard.press("Enter");
  await soon(() => page.getByRole("alert").textContent()).toMatch(
    /^Line 2 of a.tif, page 1, was not saved: a line can hold 5000/,
  );
  await button(page, "Discard mine").click();
  await lines(page).toEqual(["the quick brovvn fox", "second", "the third"]);
  await page.goto(`${url}#name=a.tif&page=x`);
  await soon(() => page.getByRole("alert").textContent()).toContain('no sound "page"');
});

test("the open line takes keys after anything else is touched, and nothing moves under the pointer", async () => {
  const { url } = await openConsole([await resultsWith({ "a.tif": [plain()] })]);
  const page = await tabAt(url + FIRST);
  const [second, third] = [1, 2].map((i) => page.locator(".lines li").nth(i));
  const place = await third.boundingBox();
  await second.click();
  const middle = await onScreen(page, 400, 200);
  await drag(page, middle, [middle[0] - 30, middle[1] - 20]);
  await page.keyboard.type("1");
  await page.locator(".editor img").click();
  await page.keyboard.type("é");
  await page.getByLabel("Lines", { exact: true }).check();
  await page.keyboard.type(" 3");
  expect(await field(page).inputValue()).toBe("second1é 3");
  await third.getByText("the").dblclick();
  await page.keyboard.type("a");
  await page.getByText("1 line to save").waitFor();
  expect(await third.boundingBox()).toEqual(place);

  await second.click();
  await page.route("**/api/page?*", (route) => setTimeout(() => route.continue(), 300));
  await button(page, "Take back").click();
  await page.keyboard.type(" thoughts\n");
  await lines(page).toEqual(["tbe quick brovvn fox", "second thoughts", "a thrid"]);
  await page.keyboard.type(" dropped");
  await page.keyboard.press("Escape");
  await page.getByText("2 lines saved").waitFor();
  await page.reload();
  await lines(page).toEqual(["tbe quick brovvn fox", "second thoughts", "a thrid"]);
});

test("a draft outlasts a stopped server, Back and a reload, and saves itself", async () => {
  const running = await openConsole([await resultsWith({ "a.tif": [plain()] })]);
  const page = await tabAt(running.url);
  page.on("dialog", (dialog) => dialog.accept());
  await page.getByRole("link", { name: "a.tif" }).click();
  await page.getByText("second").click();
  await running.stop();
  await page.keyboard.type(" kept");
  await page.goBack();
  const notice = page.locator(".draft-notices");
  await soon(() => notice.textContent()).toMatch(/^Line 2 of a.tif, page 1, is not saved yet.*“second kept”/);
  const { fields } = await running.restart();
  await soon(() => notice.textContent()).toBe("");
  expect((await fields("a.tif"))[1].text).toBe("second kept");
  await soon(() => page.locator(".pages td").nth(6).textContent()).toBe("1");

  await page.goForward();
  await page.getByText("thrid").click();
  await page.keyboard.type("half typ");
  await page.route("**/api/page?*", (route) => route.abort());
  await page.reload();
  await soon(() => notice.textContent()).toContain("“the half typ”");
  await page.unrouteAll();
  await lines(page).toEqual(["tbe quick brovvn fox", "second kept", "the half typ"]);
  await page.getByText("2 lines saved").waitFor();
});

test("lines and blocks are split, joined, moved and typed, and every output follows", async () => {
  const masthead = { ...lineOf("NEWS", 20, 10), box: [20, 10, 400, 110], polygon: cornersOf([20, 10, 400, 110]) };
  const read = [
    masthead,
    lineOf("left right", 20, 80),
    lineOf("half", 20, 140, 1),
    lineOf("way", 80, 140, 1),
    lineOf("last", 20, 200, 2),
  ];
  const out = await resultsWith({ "a.tif": [pageOf(read)] });
  await galley(["export", out, "--format", "txt,md,alto,page,hocr,iiif"]);
  const page = await tabAt((await openConsole([out])).url + FIRST);
  await page.mouse.click(...(await onScreen(page, 40, 92)));
  await soon(() => field(page).inputValue()).toBe("left right");
  await button(page, "Begin a new block at this line").click();
  await page.getByText("blocks saved").waitFor();
  for (const key of [...Array(5).fill("ArrowLeft"), "Control+Enter"]) await page.keyboard.press(key);
  await page.keyboard.type("all ");
  await page.keyboard.press("Alt+ArrowUp");
  await lines(page).toEqual(["NEWS", "all right", "left", "half", "way", "last"]);
  await page.locator(".lines").getByText("half").click();
  await button(page, "Join the next line to this one").click();
  await page.locator(".lines").getByText("last").click();
  await button(page, "Move the block after another").click();
  await page.locator(".lines").getByText("NEWS").click();
  await lines(page).toEqual(["NEWS", "last", "all right", "left", "half way"]);
  await page.locator(".lines").getByText("NEWS").click();
  await page.getByLabel("The block's type").selectOption("heading");
  await page.getByText("3 lines and blocks saved").waitFor();

  const output = (ending: string) => readFile(join(out, `a.tif.${ending}`), "utf8");
  await soon(() => output("md")).toMatch(/^#+ NEWS\n\nlast\s+all right left\s+half way\n$/);
  await soon(() => output("txt")).toBe("NEWS\n\nlast\n\nall right\nleft\n\nhalf way\n");
  for (const name of (await filesIn(out)).filter((name) => /^a.tif.*(xml|hocr|html|iiif.json)$/.test(name)))
    await soon(() => readFile(join(out, name), "utf8")).toMatch(/NEWS.*last.*all.*right.*left.*half.*way/s);
});

test("uncovered ink becomes a line on a page that has none, a fax is not squashed, and cells are edited", async () => {
  const unread = pageOf([], { status: "unread", estimatedCer: 1, dpi: 200, verticalDpi: 100 });
  unread.diagnostics.uncovered = [[100, 100, 200, 20]];
  const out = await resultsWith({ "a.tif": [unread], "b.tif": [typedPage()] });
  const page = await tabAt((await openConsole([out])).url);
  await page.getByRole("row", { name: "a.tif 1 unread writing" }).getByRole("link").click();
  await page.getByText("none of it was read").waitFor();
  const [corner, far] = [await onScreen(page, 0, 0), await onScreen(page, 600, 300)];
  expect(far[1] - corner[1]).toBeCloseTo(far[0] - corner[0], 0);
  await soon(() => inkAt(page, page.locator("path.uncovered"))).toBeLessThan(25);
  await page.mouse.click(...(await onScreen(page, 200, 110)));
  await page.keyboard.type("Dear Sir");
  await page.keyboard.press("PageDown");

  await page.getByRole("cell", { name: "−51.2" }).dblclick();
  await page.keyboard.type("54");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.type("7\n");
  await page.locator('[data-type="picture"]').click();
  await button(page, "Remove the block").click();
  await page.getByText("2 lines and blocks saved").waitFor();
  expect(await page.locator('[data-type="picture"]').count()).toBe(0);
  await galley(["export", out, "--format", "txt,csv"]);
  expect(await readFile(join(out, "a.tif.txt"), "utf8")).toBe("Dear Sir\n");
  expect(await readFile(join(out, "b.tif.txt"), "utf8")).toMatch(/Saint Mary\s54\s=A1\nHolt\s7\s-/);
  expect(await readFile(join(out, "b.tif.t01.csv"), "utf8")).toMatch(/Saint Mary"?,"?54.*\r?\n"?Holt"?,"?7/);
});

test("Page Down goes through a document and then its folder, and Shift follows the list", async () => {
  const numbered = (text: string, estimatedCer: number) => pageOf([lineOf(text, 20, 20)], { estimatedCer });
  const book = [0.5, 0.01, 0.02].map((cer, i) => numbered(`page ${i + 1}`, cer));
  const out = await resultsWith({
    "v/1.tif": book,
    "v/10.tif": [numbered("ten", 0.4)],
    "v/2.tif": [numbered("two", 0.1)],
  });
  const page = await tabAt(`${(await openConsole([out])).url}#name=v/1.tif&page=1`);
  for (const text of ["page 1", "page 2", "page 3", "two", "ten"]) {
    await lines(page).toEqual([text]);
    await page.keyboard.press("PageDown");
  }
  await page.getByText("the last page of its folder").waitFor();
  await page.keyboard.press("Shift+PageUp");
  await lines(page).toEqual(["page 1"]);
  await page.getByText("In list 1 of 5").waitFor();
  await page.getByLabel("Page of the folder").fill("3");
  await page.keyboard.press("Enter");
  await lines(page).toEqual(["page 3"]);
});
