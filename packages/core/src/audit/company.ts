import { type Features, logit } from "../numeric/classifier.ts";
import { areaOf, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";

/** A patch with the probability that it is writing, on its own evidence. */
export interface Weighed {
  box: Rect;
  probability: number;
}

/** In x-heights. */
const NEAR = 10;

/** What a patch's neighbours were taken for. Among a picture's hundreds of patches, a few look like words by chance. */
export class Company {
  private readonly grid: Grid;
  private readonly weights: number[];
  private readonly onPage = { writing: 0, other: 0 };

  constructor(
    private readonly patches: Weighed[],
    private readonly xHeight: number,
  ) {
    const xs = patches.map(({ box }) => (box.left + box.right) / 2);
    const ys = patches.map(({ box }) => (box.top + box.bottom) / 2);
    this.grid = new Grid(xs, ys, xs.length, NEAR * xHeight);
    this.weights = patches.map(({ box }) => Math.sqrt(areaOf(box)) / xHeight);
    for (const [i, { probability }] of patches.entries()) {
      this.onPage.writing += this.weights[i] * probability;
      this.onPage.other += this.weights[i] * (1 - probability);
    }
  }

  featuresAround(patch: Weighed): Features {
    const { grid, patches, weights, onPage } = this;
    const { left, top, right, bottom } = patch.box;
    const reach = NEAR * this.xHeight;
    let [writing, other] = [0, 0];
    for (let at = grid.search(left - reach, top - reach, right + reach, bottom + reach) - 1; at >= 0; at--) {
      const i = grid.found[at];
      if (patches[i] === patch) continue;
      writing += weights[i] * patches[i].probability;
      other += weights[i] * (1 - patches[i].probability);
    }
    return {
      alone: logit(patch.probability),
      writingNear: Math.log1p(writing),
      otherNear: Math.log1p(other),
      writingOnPage: Math.log1p(onPage.writing),
      otherOnPage: Math.log1p(onPage.other),
    };
  }
}
