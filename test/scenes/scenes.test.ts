import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { boxMatch } from "#core/learn/evaluate/boxes";
import { ModelError } from "#core/models/folder";
import { loadModels } from "#core/models/load";
import { Random } from "#core/numeric/random";
import { readScene } from "#core/read-scene";
import { boxOf } from "#core/scene/overlap";
import { type Paint, Photographer } from "../../training/scene/photographer.ts";
import { roman } from "../pages/type-case.ts";

const models = await loadModels(fileURLToPath(new URL("../../models", import.meta.url)));
const WALL: Paint = [170, 160, 150];
const WHITE: Paint = [240, 240, 235];
const BLACK: Paint = [30, 30, 35];
const BLUE: Paint = [20, 50, 140];
const type = (xHeight: number, tracking = 0) => ({ face: roman, xHeight, tracking });

/** Reads the photograph, and expects the words that were lettered, in their order, in tight boxes, and no others. */
async function expectWords(photo: Photographer, { shade = 0.2, match = 0.8 } = {}) {
  const reading = await readScene(photo.shoot(shade), models);
  const words = reading.lines.flatMap((line) => line.words);
  expect(words.map((word) => word.text)).toEqual(photo.words.map((word) => word.text));
  for (const [i, word] of words.entries())
    expect(boxMatch(word.box, boxOf(photo.words[i])), word.text).toBeGreaterThan(match);
  return reading;
}

describe("signs", () => {
  test("dark and light text in one photograph", async () => {
    const photo = new Photographer(WALL);
    photo.plate(WHITE, 40, 50, 600, 190);
    photo.letter("Harbour Office", BLACK, [80, 140], type(30));
    photo.plate(BLUE, 40, 260, 600, 400);
    photo.letter("Ferry tickets", WHITE, [80, 345], type(30));
    const { lines } = await expectWords(photo);
    expect(lines.map((line) => line.text)).toEqual(["Harbour Office", "Ferry tickets"]);
  });

  test("text that differs from its ground in colour alone", async () => {
    const photo = new Photographer([60, 150, 70]);
    photo.letter("Fresh bread", [228, 64, 70], [60, 260], type(40));
    await expectWords(photo, { shade: 0, match: 0.8 });
  });

  test("faint text that runs into deep shadow", async () => {
    const photo = new Photographer([200, 195, 185]);
    photo.letter("Public Library", [160, 155, 145], [40, 260], type(38));
    await expectWords(photo, { shade: 0.7 });
  });

  test("widely spaced capitals stay in their words", async () => {
    const photo = new Photographer(BLUE);
    photo.letter("TOWN HALL", WHITE, [50, 260], type(26, 0.45));
    await expectWords(photo);
  });

  test("huge and small text in one large photograph", async () => {
    const photo = new Photographer(WHITE, 1400, 800);
    photo.letter("SALE", [190, 20, 20], [150, 420], type(190));
    photo.letter("closed every Sunday", BLACK, [500, 650], type(11));
    await expectWords(photo, { match: 0.75 });
  });
});

describe("the four failures that the paper lists", () => {
  test.each([
    ["an arch", (x: number) => ((x - 320) / 240) ** 2 * 40],
    ["a wave", (x: number) => 9 * Math.sin(x / 45)],
  ])("a layout that four straight lines cannot describe: %s", async (_, drop) => {
    const photo = new Photographer(WHITE);
    photo.letter("RESTAURANT", BLUE, [75, 230], type(33, 0.08), drop);
    await expectWords(photo, { match: 0.8 });
  });

  test("pictograms beside text, of its size and colour", async () => {
    const photo = new Photographer(BLUE);
    const [word] = photo.letter("Station", WHITE, [190, 260], type(36));
    const middle = (word.top + word.bottom) / 2;
    photo.paint(WHITE, (x, y) => {
      const [along, off] = [x - word.right - 18, Math.abs(y - middle)];
      return along > 0 && (along < 40 ? off < 8 : off < 70 - along);
    });
    photo.paint(WHITE, (x, y) => {
      const [u, v] = [x - word.left + 46, y - middle];
      return Math.hypot(u, v) < 28 && !(Math.abs(u) < 20 && Math.abs(v) < 5);
    });
    await expectWords(photo);
  });

  test("letters that are no regions of their own: run together", async () => {
    const photo = new Photographer(WHITE);
    photo.letter("Market Hall", BLACK, [90, 260], type(36, -0.12));
    await expectWords(photo);
  });

  test("letters that are no regions of their own: fused with a frame", async () => {
    const photo = new Photographer(WHITE);
    const [word] = photo.letter("TELEPHONE", BLACK, [100, 260], type(34, 0.08));
    photo.plate(BLACK, 0, 0, 640, 150);
    photo.plate(BLACK, word.left + 16, 150, word.left + 20, word.top + 3);
    await expectWords(photo, { match: 0.8 });
  });

  const TEXTURES: [string, (x: number, y: number) => boolean][] = [
    ["railings", (x, y) => x % 26 < 8 && y > 60 && y < 130],
    ["windows", (x, y) => x % 56 > 22 && y % 80 > 30 && x % 56 !== 39 && y % 80 !== 55],
    ["rings", (x, y) => Math.abs(Math.hypot((x % 44) - 22, (y % 70) - 35) - 15) < 3],
    ["bricks", (x, y) => y % 30 > 4 && (x + 35 * Math.floor(y / 30)) % 70 > 4],
  ];

  test.each(TEXTURES)("a repeating texture that mimics text: %s", async (_, texture) => {
    const photo = new Photographer(WALL);
    photo.paint([70, 50, 45], texture);
    photo.plate(WHITE, 130, 280, 510, 420);
    photo.letter("No entry", BLACK, [175, 360], type(30));
    await expectWords(photo);
  });
});

describe("the result", () => {
  test("geometry is in the supplied pixels, and the energies are the search's", async () => {
    const photo = new Photographer(WHITE);
    const [word] = photo.letter("Departures", BLACK, [120, 240], type(30), (x) => 0.1 * (x - 120));
    const supplied = { width: 1920, height: 1440 };
    const { lines, diagnostics, trace, width } = await readScene(photo.shoot(), models, { supplied, trace: true });
    const [{ words, direction, energy }] = lines;
    expect([width, lines.length]).toEqual([1920, 1]);
    expect(
      boxMatch(
        words[0].box,
        boxOf(word).map((value) => 3 * value),
      ),
    ).toBeGreaterThan(0.85);
    expect(direction.slope).toBeCloseTo(0.1, 1);
    const foot = direction.slope * 3 * 300 + direction.bottom[0];
    expect(Math.abs(foot - 3 * (240 + 18))).toBeLessThan(12);
    expect(energy.total).toBeLessThan(0);
    expect(energy.total).toBeCloseTo(energy.heightRatio + energy.centroidAngle + energy.distance + energy.bands, 2);
    expect(diagnostics.energy.triplets).toBeLessThan(0);
    expect(diagnostics.energy.prune).toBeLessThanOrEqual(diagnostics.energy.extend);
    expect(trace.regions).toHaveLength(diagnostics.regions);
    expect(trace.links).toHaveLength(diagnostics.linkedEdges);
    expect(trace.directions.map((four) => four.length)).toEqual([4]);
  });

  test.each([
    [1, 1],
    [2, 700],
    [3000, 3],
    [320, 240],
  ])("noise of %i x %i pixels is blank", async (width, height) => {
    const random = new Random(width);
    const data = Uint8Array.from({ length: 3 * width * height }, () => random.integer(0, 255));
    expect(await readScene({ width, height, data }, models)).toMatchObject({ status: "blank", lines: [] });
  });

  test("a model without a part for scenes is refused", async () => {
    const part = () => {
      throw new ModelError("no scene.json");
    };
    await expect(readScene(new Photographer(WALL, 9, 9).shoot(), { ...models, part })).rejects.toThrow(ModelError);
  });
});
