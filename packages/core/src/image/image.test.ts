import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../numeric/random.ts";
import { type Band, sampleBand } from "./band.ts";
import { darkness, LEVELS } from "./darkness.ts";
import { type GreyImage, greyImage } from "./grey.ts";
import { measurePaper, paperAt } from "./paper.ts";
import { shrink } from "./shrink.ts";
import { level, turn, type View } from "./view.ts";

const cases = fc.integer().map((seed) => {
  const random = new Random(seed);
  const image = greyImage(random.integer(5, 40), random.integer(5, 40));
  image.data.set(image.data.map(() => random.integer(0, 255)));
  return { image, random };
});

/** The mean over a rectangle, pixel by pixel. */
function patchMean(
  { data, width, height }: GreyImage,
  left: number,
  top: number,
  across: number,
  down: number,
  outside: number,
) {
  let total = 0;
  for (let y = Math.floor(top); y < top + down; y++) {
    for (let x = Math.floor(left); x < left + across; x++) {
      const share =
        (Math.min(x + 1, left + across) - Math.max(x, left)) * (Math.min(y + 1, top + down) - Math.max(y, top));
      total += share * (x >= 0 && y >= 0 && x < width && y < height ? data[y * width + x] : outside);
    }
  }
  return total / (across * down);
}

const worstError = ({ data, width }: GreyImage, wanted: (x: number, y: number) => number) =>
  Math.max(...Array.from(data, (grey, i) => Math.abs(grey - wanted(i % width, Math.floor(i / width)))));

it("shrinking averages squares", () => {
  const property = fc.property(cases, fc.integer({ min: 2, max: 5 }), ({ image }, factor) => {
    expect(
      worstError(shrink(image, factor), (x, y) => patchMean(image, x * factor, y * factor, factor, factor, 0)),
    ).toBeLessThan(1);
  });
  fc.assert(property, { seed: 6 });
});

/** How far a band's pixels lie from the means of their patches, at worst. */
function bandError(image: GreyImage, band: Band) {
  const { left, stepX, stepY, top } = band;
  const [across, down] = [Math.max(1, stepX), Math.max(1, stepY)];
  return worstError(sampleBand(image, band, 200), (column, row) => {
    const x = left + (column + 0.5) * stepX;
    return patchMean(image, x - across / 2, top(x) + (row + 0.5) * stepY - down / 2, across, down, 200);
  });
}

it("a level band's pixels are the means of their patches, also past the image's edges", () => {
  const property = fc.property(cases, ({ image, random }) => {
    const [stepX, stepY, left, offset] = [
      random.between(0.3, 6),
      random.between(0.3, 6),
      random.normal(9),
      random.normal(9),
    ];
    const size = { width: random.integer(1, 19), height: random.integer(1, 13) };
    // Patches are placed to a 128th of a pixel each way, and neighbouring pixels differ by up to 255.
    expect(bandError(image, { left, stepX, stepY, ...size, top: () => offset })).toBeLessThan(5);
  });
  fc.assert(property, { seed: 7 });
});

it("a sloping band follows its slope to a fraction of a pixel", () => {
  const image = greyImage(200, 60);
  image.data.set(image.data.map((_, at) => 4 * Math.floor(at / 200)));
  const property = fc.property(cases, ({ random }) => {
    const [step, slope] = [random.between(0.4, 2), random.between(-0.1, 0.1)];
    const top = (x: number) => 20 + slope * (x - 100);
    expect(bandError(image, { left: 20, stepX: step, stepY: step, width: 70, height: 9, top })).toBeLessThan(2);
  });
  fc.assert(property, { seed: 7 });
});

it("darkness gives each pixel the level of its depth under the paper, and leaves the outermost ones bare", () => {
  const property = fc.property(cases, ({ image, random }) => {
    const { data, width, height } = image;
    const paper = measurePaper(image, random.integer(3, 9));
    const wanted = (x: number, y: number) => {
      if (x === 0 || y === 0 || x === width - 1 || y === height - 1) return 0;
      const [u, v] = [x, y].map((place) => 7 + 12 * Math.floor((place - 1) / 12));
      const white = Math.floor(paperAt(paper, u, v));
      const depth = paper.contrast * Math.max(white, 96);
      const under = Math.floor(white - 0.26 * depth) - data[y * width + x];
      return under > 0 ? Math.min(LEVELS, Math.floor(1 + under * (LEVELS / ((1 - 0.26) * depth)))) : 0;
    };
    expect(worstError(darkness(image, paper), wanted)).toBe(0);
  });
  fc.assert(property, { seed: 12 });
});

it("each pixel of a turned or levelled view comes from where the view says", () => {
  const property = fc.property(cases, fc.constantFrom(90, 180, 270), ({ image, random }, degrees) => {
    const supplied: View = { image, toSupplied: (x, y) => [x, y] };
    for (const view of [turn(supplied, degrees), level(turn(supplied, degrees), random.normal(0.15), 0)]) {
      const wanted = (x: number, y: number) => {
        const [u, v] = view.toSupplied(x + 0.5, y + 0.5);
        const isInside = u > 1 && v > 1 && u < image.width - 1 && v < image.height - 1;
        return isInside ? patchMean(image, u - 0.5, v - 0.5, 1, 1, 0) : view.image.data[y * view.image.width + x];
      };
      expect(worstError(view.image, wanted)).toBeLessThan(0.501);
    }
  });
  fc.assert(property, { seed: 8, numRuns: 40 });
});
