import { describe, expect, it } from "vitest";
import { greyImage } from "#core/image/grey";
import { PageComposer } from "#core/learn/render/page";
import { Random } from "#core/numeric/random";
import { enclose } from "#core/regions/boxes";
import { body, bookPage, errorRate, flow, mapPixels, read, textOf, viaSharp } from "./harness.ts";
import { ENGLISH } from "./type-case.ts";

const { image, text, lines } = bookPage();
const random = new Random(3);

async function expectRead(scan, most = 0.01, truth = text) {
  const result = await read(scan);
  expect(errorRate(truth, result), textOf(result)).toBeLessThanOrEqual(most);
  return result;
}

describe("a turned page", () => {
  it.each([0, 1.5, -6, 15, -15, 90, 180, 270, 187])(
    "is read at %d degrees, with boxes in the supplied pixels",
    async (degrees) => {
      const turned = await viaSharp(image, (scan) => scan.rotate(degrees, { background: "#fff" }));
      const result = await expectRead(turned);
      expect(result.rotation).toBe((360 - 90 * Math.round(degrees / 90)) % 360);

      // "harbour" is the second word of the first line.
      const { left, top, right, bottom } = enclose(lines[0].glyphs.slice(3, 10));
      const [cos, sin] = [Math.cos, Math.sin].map((f) => f((degrees * Math.PI) / 180));
      const [u, v] = [(left + right - image.width) / 2, (top + bottom - image.height) / 2];
      const [x, y, width, height] = result.lines[0].words[1].box;
      expect(Math.abs(x + width / 2 - (turned.width / 2 + u * cos - v * sin))).toBeLessThan(3);
      expect(Math.abs(y + height / 2 - (turned.height / 2 + u * sin + v * cos))).toBeLessThan(3);
      expect(Math.abs(width - Math.abs((right - left) * cos) - Math.abs((bottom - top) * sin))).toBeLessThan(5);
      const slope = Math.tan(((degrees - 90 * Math.round(degrees / 90)) * Math.PI) / 180);
      expect(result.lines[1].direction.slope).toBeCloseTo(slope, 1);
    },
  );
});

describe("a poor scan is read", () => {
  it("when its lines curve into the binding", async () => {
    const sag = (x) => 34 * Math.max(0, (x - 480) / 330) ** 2;
    await expectRead(
      mapPixels(image, (_, x, y) => image.data[Math.round(y - sag(x)) * image.width + x] ?? 255),
      0.015,
    );
  });

  it("as a negative", async () => {
    await expectRead(mapPixels(image, (grey) => 235 - 0.8 * grey));
  });

  it("inside a black border", async () => {
    await expectRead(
      await viaSharp(image, (scan) => scan.extend({ left: 400, top: 90, right: 60, bottom: 500, background: "#000" })),
    );
  });

  it("under a deep shadow", async () => {
    await expectRead(mapPixels(image, (grey, x, y) => grey * (0.3 + 0.7 / (1 + Math.exp((x + y / 3 - 600) / 40)))));
  });

  it("as a faint carbon copy", async () => {
    await expectRead(mapPixels(image, (grey) => 178 + 0.17 * grey + random.normal(3)));
  });

  it("as a 90 dpi fax", async () => {
    await expectRead(await viaSharp(image, (scan) => scan.resize(420)), 0.02);
  });

  it("as a 600 dpi master", async () => {
    await expectRead(await viaSharp(image, (scan) => scan.resize(3600).threshold(150)));
  });

  it("with show-through behind the print", async () => {
    await expectRead(
      mapPixels(image, (grey, x, y) => grey * (0.75 + (0.25 * (image.data[(y + 14) * image.width - x] ?? 255)) / 255)),
    );
  });

  it("in a strip 37,000 pixels long", async () => {
    const page = new PageComposer(37_000, 90);
    page.line(Array.from({ length: 11 }, (_, i) => ENGLISH[i % 4]).join(" "), 60, 55, body);
    await expectRead(page.finish(), 0.01, page.text);
  });

  it("on a sheet of 72 megapixels", async () => {
    const sheet = greyImage(8000, 9000, 255);
    const large = await viaSharp(image, (scan) => scan.resize(1800));
    for (let y = 0; y < large.height; y++)
      sheet.data.set(large.data.subarray(y * 1800, (y + 1) * 1800), (7000 + y) * 8000 + 6000);
    const result = await expectRead(sheet);
    expect(result.lines[0].box[1]).toBeGreaterThan(7000);
  });
});

describe.each([7, 14])("a plate with a halftone screen of %d pixels", (pitch) => {
  const page = new PageComposer(1100, 1300);
  page.halftone({ left: 80, top: 80, right: 1020, bottom: 1050 }, pitch);
  page.line("The harbour and the new pier, from the chapel steps", 550, 1110, { ...body, xHeight: 15 }, true);
  const plate = page.finish();
  it.each([0, 90])("gives its caption at %d degrees", async (degrees) => {
    await expectRead(await viaSharp(plate, (scan) => scan.rotate(degrees)), 0.02, page.text);
  });
});

describe("no text is invented", () => {
  const paper = greyImage(900, 760, 225);
  const halftone = (pitch) => {
    const page = new PageComposer(900, 760);
    page.halftone({ left: 60, top: 60, right: 840, bottom: 700 }, pitch);
    return page.finish();
  };
  const noise = () => mapPixels(paper, () => 255 * random.next());
  it.each([
    ["white paper", () => paper],
    ["black", () => greyImage(900, 760)],
    ["a single pixel", () => greyImage(1, 1)],
    ["a sliver", () => greyImage(3, 500, 200)],
    [
      "paper with JPEG noise",
      () =>
        viaSharp(
          mapPixels(paper, (grey) => grey + random.normal(9)),
          (scan) => scan.jpeg({ quality: 15 }),
        ),
    ],
    [
      "show-through",
      () =>
        viaSharp(
          mapPixels(image, (grey) => 175 + 0.22 * grey),
          (scan) => scan.flop().blur(1),
        ),
    ],
    ["noise", noise],
    ["blots", async () => viaSharp(await viaSharp(noise(), (scan) => scan.blur(3)), (scan) => scan.threshold(122))],
    ["dust", () => mapPixels(paper, (grey) => (random.chance(0.01) ? 0 : grey))],
    ["a fine halftone", () => halftone(5)],
    ["a coarse halftone", () => halftone(14)],
  ])("from %s", async (_, make) => {
    const result = await read(await make());
    expect(textOf(result)).toBe("");
    expect(result.status).toBe("blank");
  });

  it("and text that cannot be read is reported as uncovered", async () => {
    const page = new PageComposer(900, 500);
    flow(page, [ENGLISH[0]], 90, 810, 50);
    const truth = page.text;
    page.line("This line was printed from the wrong side of the film", 90, 420, body);
    const print = page.finish();
    const result = await expectRead(
      mapPixels(print, (grey, x, y) => (y > 380 ? print.data[(y + 1) * 900 - 1 - x] : grey)),
      0.01,
      truth,
    );
    expect(result.diagnostics.uncovered.some(([, y, width]) => y > 380 && width > 300)).toBe(true);
    expect((await read(image)).diagnostics.uncovered).toEqual([]);
  });
});
