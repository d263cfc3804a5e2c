import { openDocument } from "@galley/formats/decode";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { lumaOf } from "#core/image/colour";
import { level } from "#core/image/view";
import { Canvas, turnPlate } from "#core/learn/generate/canvas";
import { PageComposer } from "#core/learn/render/page";
import { body, flow, mapPixels, read, textOf } from "./harness.ts";
import { ENGLISH, roman } from "./type-case.ts";

/** A paragraph, with room under it from y = 220. */
function pageWith(height = 460) {
  const page = new PageComposer(900, height);
  flow(page, [ENGLISH[0]], 90, 810, 40);
  return page;
}

function plate(text, ink, style = body, width = 700) {
  const page = new PageComposer(width, 4 * style.xHeight);
  page.line(text, 10, 2.6 * style.xHeight, style);
  return { print: page.finish(), ink, drawn: [] };
}

function canvasOf(page) {
  const canvas = new Canvas(page.sheet.width, page.sheet.height, [255, 255, 255]);
  canvas.print({ print: page.finish(), ink: [0, 0, 0], drawn: [] }, 0, 0);
  return canvas;
}

function inColour({ width, height, planes }) {
  return {
    width,
    height,
    data: Uint8Array.from({ length: 3 * width * height }, (_, i) => planes[i % 3].data[Math.floor(i / 3)]),
  };
}

function readCanvas(canvas) {
  const colour = inColour(canvas);
  return read(lumaOf(colour), { colour: async () => colour });
}

const linesOf = (result) => result.lines.map((line) => line.text);
const NOTE = "The boats must be moved before the winter";

describe("ink of another colour", () => {
  it.each([
    ["red", [255, 0, 0]],
    ["orange", [255, 160, 0]],
    ["grey", [170, 170, 170]],
  ])("is read in its place within a line, in %s", async (_, ink) => {
    const page = pageWith();
    const from = page.line("The owners are", 90, 300, body) + 8;
    page.line("liable for the damage.", from + 44, 300, body);
    const canvas = canvasOf(page);
    canvas.print(plate("not", ink), from - 10, 269);
    expect(linesOf(await readCanvas(canvas))).toContain("The owners are not liable for the damage.");
  });

  it.each([
    ["white on grey", [130, 130, 130], [255, 255, 255]],
    ["red on a green of the same brightness", [40, 140, 70], [225, 50, 50]],
  ])("is read on a band, in %s", async (_, ground, ink) => {
    const canvas = canvasOf(pageWith());
    canvas.fill({ left: 80, top: 270, right: 820, bottom: 350 }, ground);
    canvas.print(plate(NOTE, ink), 100, 286);
    expect(linesOf(await readCanvas(canvas))).toContain(NOTE);
  });

  it("comes to the same grey from every format", async () => {
    for (const format of ["png", "jpeg", "tiff", "webp"]) {
      const file = sharp({ create: { width: 32, height: 32, channels: 3, background: "#f00" } }).toFormat(format);
      const { image } = await (await openDocument(await file.toBuffer())).page(1);
      expect(Math.abs(image.data[500] - 76), format).toBeLessThanOrEqual(2);
    }
  });
});

describe("text that is unlike the rest of its page", () => {
  it.each([90, 180, 270])("is read when it is turned by %d degrees, with its box on its ink", async (degrees) => {
    const canvas = canvasOf(pageWith(820));
    canvas.print(turnPlate(plate(NOTE, [0, 0, 0], body, 540), degrees), 200, 250);
    const result = await readCanvas(canvas);
    expect(result.rotation).toBe(0);
    const [x, y, width, height] = result.lines.find(({ text }) => text === NOTE).box;
    expect(Math.min(x - 200, y - 250)).toBeGreaterThanOrEqual(0);
    expect(degrees === 180 ? width / height : height / width).toBeGreaterThan(10);
  });

  it("is read when it is small print under large type", async () => {
    const page = new PageComposer(1500, 900);
    for (const [i, text] of ["PUBLIC MEETING", "in the Town Hall", "on Friday evening"].entries())
      page.line(text, 80, 200 + 240 * i, { face: roman, xHeight: 75 });
    page.line(NOTE, 80, 830, { ...body, xHeight: 9 });
    expect(textOf(await read(page.finish()))).toBe(page.text);
  });

  it("is joined to its word when it is a raised initial", async () => {
    const page = pageWith();
    const end = page.line("S", 90, 330, { face: roman, xHeight: 44 });
    page.line("everal members thought the estimate too high", end + 3, 330, body);
    expect(linesOf(await read(page.finish()))).toContain("Several members thought the estimate too high");
  });

  it("is read when it is a row of one letter or sign", async () => {
    const page = pageWith();
    page.line("AAA", 90, 270, body);
    page.line("* * *", 450, 340, body, true);
    page.line(NOTE, 90, 410, body);
    expect(linesOf(await read(page.finish())).slice(-3)).toEqual(["AAA", "* * *", NOTE]);
  });
});

describe("print is read under", () => {
  it("a red stamp, at 300 dpi", async () => {
    const page = new PageComposer(1500, 600);
    flow(page, ENGLISH.slice(0, 2), 90, 1410, 40, { ...body, xHeight: 20 });
    const canvas = canvasOf(page);
    const { print } = plate("RECEIVED", [], { face: roman, xHeight: 45 });
    const slanted = level({ image: print, toSupplied: (x, y) => [x, y] }, 0.2, 255).image;
    canvas.print({ print: slanted, ink: [220, 70, 80], drawn: [] }, 400, 100, false);
    expect(linesOf(await readCanvas(canvas))).toEqual(expect.arrayContaining(page.text.split("\n")));
  });

  it("the grey ruling of squared paper", async () => {
    const page = pageWith();
    const squared = mapPixels(page.finish(), (grey, x, y) => (x % 47 < 2 || y % 47 < 2 ? Math.min(grey, 130) : grey));
    expect(textOf(await read(squared))).toBe(page.text);
  });
});

describe("writing that cannot be read", () => {
  const mirrored = (print, isMirrored) =>
    mapPixels(print, (grey, x, y) => (isMirrored(y) ? print.data[(y + 1) * print.width - 1 - x] : grey));

  it("makes a page unread, and does not turn it", async () => {
    const result = await read(mirrored(pageWith().finish(), () => true));
    expect(result).toMatchObject({ status: "unread", rotation: 0, estimatedCer: 1, lines: [] });
    expect(result.diagnostics.uncovered.length).toBeGreaterThan(0);
  });

  it("counts in the estimate by its share of the page", async () => {
    const page = pageWith();
    flow(page, [ENGLISH[1]], 90, 810, 250);
    const print = page.finish();
    expect((await read(print)).estimatedCer).toBeLessThan(0.005);
    const { estimatedCer } = await read(mirrored(print, (y) => y > 240));
    expect(estimatedCer).toBeGreaterThan(0.3);
    expect(estimatedCer).toBeLessThan(0.7);
  });

  it("is reported when it is a word under a blot, and a picture is not", async () => {
    const page = pageWith(700);
    page.halftone({ left: 90, top: 350, right: 500, bottom: 650 }, 7);
    const from = page.line("The answer was", 90, 290, body) + 12;
    const to = page.line("affirmative", from, 290, body);
    page.line("in the end.", to + 12, 290, body);
    const print = page.finish();
    const isHit = (x, y) => x > from - 3 && x < to + 3 && y > 268 && y < 296;
    const result = await read(
      mapPixels(print, (grey, x, y) =>
        isHit(x, y) ? Math.min(grey, print.data[(y - 235) * 900 + x], print.data[(y - 197) * 900 + x]) : grey,
      ),
    );
    const { uncovered } = result.diagnostics;
    const doubtful = result.lines.flatMap(({ words }) => words).filter(({ confidence }) => confidence < 0.8);
    expect(
      [...uncovered, ...doubtful.map(({ box }) => box)].some(([x, y, width, height]) =>
        isHit(x + width / 2, y + height / 2),
      ),
    ).toBe(true);
    expect(uncovered.filter(([, y]) => y > 320)).toEqual([]);
  });
});
