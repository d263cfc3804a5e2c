/** Browser tabs on a console, and results to show in them that need no reading. */
import { createHash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Line } from "@galley/core/result";
import type { ReadPage } from "@galley/formats/result";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import sharp from "sharp";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { resultOf } from "../formats/results.ts";
import { folderWith } from "../support/fixtures.ts";
import { launchChromium } from "./chromium.ts";

const PATIENCE_MS = 30_000;

/** Gives the file one browser. Each tab fails its test if it throws, breaks the content policy or asks another server. */
export function useBrowser(): {
  browser(): Browser;
  tabAt(url: string, options?: BrowserContextOptions): Promise<Page>;
} {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());
  async function tabAt(url: string, options = {}): Promise<Page> {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("console", (message) => /Content Security/i.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(url);
    return page;
  }
  return { browser: () => browser, tabAt };
}

export const soon = <T>(probe: () => Promise<T>) => expect.poll(probe, { timeout: PATIENCE_MS });
export const names = (page: Page) => soon(() => page.locator(".pages td.name a").allTextContents());
export const lines = (page: Page) => soon(() => page.locator(".lines li").allTextContents());
export const field = (page: Page) => page.getByLabel("The line's text");
export const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
export const selected = (page: Page) =>
  soon(() => field(page).evaluate((one: HTMLTextAreaElement) => one.value.slice(one.selectionStart, one.selectionEnd)));

export async function figure(page: Page, name: string): Promise<number> {
  return Number(await page.locator(`.figures dt:text-is("${name}") + dd`).textContent());
}

/** Where a point of the scan lies on the screen. */
export async function onScreen(page: Page, x: number, y: number): Promise<[number, number]> {
  await page.locator('.stage[aria-busy="false"]').waitFor();
  return page
    .locator(".stage svg > g > g")
    .first()
    .evaluate(
      (marks: SVGGElement, point) => {
        const { x, y } = new DOMPoint(...point).matrixTransform(marks.getScreenCTM() ?? undefined);
        return [x, y];
      },
      [x, y],
    );
}

export function doubting(line: Line, ...indices: number[]): Line {
  return { ...line, words: line.words.map((word, i) => (indices.includes(i) ? { ...word, confidence: 0.4 } : word)) };
}

/** The files of made-up results, each with a white scan on this machine that has the right checksum. */
export async function resultFiles(sources: Record<string, ReadPage[]>): Promise<Record<string, string>> {
  const scans = await folderWith();
  const files = Object.entries(sources).map(async ([name, pages], i) => {
    const [{ width, height }, uri] = [pages[0], join(scans, `${i}.tif`)];
    const raw = { width, height: height * pages.length, channels: 1, pageHeight: height } as const;
    const scan = await sharp(Buffer.alloc(width * raw.height, 255), { raw })
      .tiff({ compression: "lzw" })
      .toBuffer();
    await writeFile(uri, scan);
    const source = { uri, bytes: scan.length, revision: "1", sha256: createHash("sha256").update(scan).digest("hex") };
    return [`${name}.json`, JSON.stringify({ ...resultOf(...pages), source })];
  });
  return Object.fromEntries(await Promise.all(files));
}

export const resultsWith = async (sources: Record<string, ReadPage[]>) => folderWith(await resultFiles(sources));
