import fc from "fast-check";
import { expect, it } from "vitest";
import { Random } from "../numeric/random.ts";
import { sampleBand } from "./band.ts";
import { type GreyImage, greyImage } from "./grey.ts";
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

it("a band's pixels are the means of their patches, also past the image's edges", () => {
  const property = fc.property(cases, ({ image, random }) => {
    const [stepX, stepY, left, offset, slope] = [
      random.between(0.3, 4),
      random.between(0.3, 4),
      random.normal(9),
      random.normal(9),
      random.normal(0.2),
    ];
    const top = (x: number) => offset + slope * x;
    const [across, down] = [Math.max(1, stepX), Math.max(1, stepY)];
    const wanted = (column: number, row: number) => {
      const x = left + (column + 0.5) * stepX;
      return patchMean(image, x - across / 2, top(x) + (row + 0.5) * stepY - down / 2, across, down, 200);
    };
    expect(worstError(sampleBand(image, { left, stepX, stepY, width: 19, height: 9, top }, 200), wanted)).toBeLessThan(
      0.501,
    );
  });
  fc.assert(property, { seed: 7 });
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
