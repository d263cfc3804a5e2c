import { expect, it } from "vitest";
import { Cost } from "../../lines/mixture.ts";
import { scoreOf } from "../../numeric/classifier.ts";
import { Random } from "../../numeric/random.ts";
import { trainCharacterFilter } from "./character-filter.ts";
import { fitMixture } from "./mixture.ts";

const random = new Random(11);

it("EM finds two peaks, and the threshold accepts 95% of them", () => {
  const values = Array.from({ length: 2000 }, () =>
    random.chance(0.3) ? -1 + random.normal(0.1) : 0.5 + random.normal(0.2),
  );
  const mixture = fitMixture(values);
  expect(mixture.means).toEqual([expect.closeTo(-1, 1), expect.closeTo(0.5, 1)]);
  expect(mixture.deviations).toEqual([expect.closeTo(0.1, 1), expect.closeTo(0.2, 1)]);
  expect(Math.abs(mixture.threshold - 3.84)).toBeLessThan(0.4);
  expect(values.filter((value) => new Cost(mixture).at(value) <= 0).length / values.length).toBeCloseTo(0.95, 2);
  expect(new Cost(mixture).at(-0.3)).toBeGreaterThan(5);
});

it("a pile of zeros does not shrink a deviation to nothing", () => {
  const values = Array.from({ length: 500 }, (_, i) => (i % 2 ? 0 : 0.3 + random.normal(0.05)));
  expect(Math.min(...fitMixture(values).deviations)).toBeGreaterThanOrEqual(0.02);
});

it("the character filter learns a curved boundary at the recall asked for", () => {
  const regions = Array.from({ length: 1000 }, () => {
    const [u, v] = [random.normal(), random.normal()];
    return { features: [100 + 20 * u, v / 50], isCharacter: Math.hypot(u, v) < 1.2 };
  });
  const { units, threshold } = trainCharacterFilter(regions, 0.98, random);
  const passed = (isCharacter: boolean) => {
    const kind = regions.filter((region) => region.isCharacter === isCharacter);
    return kind.filter(({ features }) => scoreOf(units, features) > threshold).length / kind.length;
  };
  expect(passed(true)).toBeCloseTo(0.98, 2);
  expect(passed(false)).toBeLessThan(0.03);
});
