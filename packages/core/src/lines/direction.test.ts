import fc from "fast-check";
import { expect, it } from "vitest";
import { regionsOf } from "../regions/boxes.ts";
import { DirectionFit } from "./direction.ts";
import { literalDirection, offsetError, textLike } from "./literal.test-support.ts";

function fitted(tops: number[], bottoms: number[]) {
  const fit = new DirectionFit(
    regionsOf(tops.map((top, i) => ({ left: 20 * i, right: 20 * i + 15, top, bottom: bottoms[i] }))),
    0,
  );
  fit.fit([...tops.keys()], tops.length);
  return fit;
}

it("finds the slope and offsets that trying every pair finds", () => {
  const property = fc.property(textLike, fc.double({ min: -0.05, max: 0.05, noNaN: true }), (regions, skew) => {
    const members = Array.from({ length: regions.count }, (_, i) => i).sort((a, b) => regions.x[a] - regions.x[b]);
    const fit = new DirectionFit(regions, skew);
    fit.fit(members, members.length);
    const { slope, tops, bottoms } = literalDirection(regions, members, skew);
    expect(fit.slope).toBeCloseTo(slope, 9);
    const error = (edge, [u, v]) =>
      offsetError(
        members.map((c) => edge[c] - slope * regions.left[c]),
        u,
        v,
      );
    expect(error(regions.top, [fit.t1, fit.t2])).toBeCloseTo(error(regions.top, tops), 4);
    expect(error(regions.bottom, [fit.b1, fit.b2])).toBeCloseTo(error(regions.bottom, bottoms), 4);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

it("finds both top lines, which the paper's pseudo-code would not", () => {
  expect(fitted([0, 0, 5, 5, 5], [20, 20, 20, 20, 20]).direction).toEqual({ slope: 0, top: [0, 5], bottom: [20, 20] });
});

it("is not tilted by one descender among three letters", () => {
  expect(fitted([5, 5, 5], [20, 20, 26]).direction).toEqual({ slope: 0, top: [5, 5], bottom: [20, 26] });
});

it("gives two stacked rows a negative middle band", () => {
  expect(fitted([0, 20, 0, 20, 0], [10, 30, 10, 30, 10]).middleBand).toBeLessThan(0);
});
