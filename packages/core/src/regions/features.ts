import { LEVELS } from "../image/darkness.ts";
import type { GreyImage } from "../image/grey.ts";
import type { Rect } from "./boxes.ts";

export const FEATURE_COUNT = 8;

/** Larger regions are sampled down to this many pixels, since the features are free of scale. */
const MOST_HEIGHT = 28;
const MOST_WIDTH = 124;
const STRIDE = MOST_WIDTH + 4;

const depth = new Uint8Array(STRIDE * (MOST_HEIGHT + 4));
const shade = new Uint8Array(depth.length);
const [rowLeft, rowRight, hull] = [0, 1, 2].map(() => new Int32Array(MOST_HEIGHT + 4));

/** Twice the area between the y axis and the side of the convex hull that faces away from it. */
function hullSide(reach: Int32Array, rows: number): number {
  let size = 0;
  for (let y = 0; y < rows; y++) {
    for (; size > 1; size--) {
      const a = hull[size - 2];
      const b = hull[size - 1];
      if ((reach[b] - reach[a]) * (y - a) > (reach[y] - reach[a]) * (b - a)) break;
    }
    hull[size++] = y;
  }
  let area = reach[0] + reach[rows - 1];
  for (let i = 1; i < size; i++) area += (reach[hull[i]] + reach[hull[i - 1]]) * (hull[i] - hull[i - 1]);
  return area;
}

function deviation(count: number, total: number, squares: number): number {
  return count === 0 ? 0 : Math.sqrt(Math.max(0, squares / count - (total / count) ** 2)) / LEVELS;
}

/** Measures regions by the eight features of Neumann and Matas (2010), and finds their centroids. */
export class FeatureMeter {
  /** Aspect, relative height, compactness, holes, hull ratio, ink and background deviation, skeleton. */
  readonly features = new Float32Array(FEATURE_COUNT);
  x = 0;
  y = 0;
  /** The last region, sampled every `step` pixels inside a margin of one: each sample's distance to the outside. */
  readonly mask = { depth, stride: STRIDE, step: 1 };

  constructor(
    private readonly levels: GreyImage,
    private readonly labels: Int32Array,
    private readonly owner: Int32Array,
    private readonly xHeight: number,
    private readonly mostRows = MOST_HEIGHT,
  ) {}

  /** @param span The region is the pixels whose owners are `node` to `node + span - 1`. */
  measure(node: number, box: Rect, span = 1): void {
    const { labels, owner, features } = this;
    const { data: levels, width: stride } = this.levels;
    const width = box.right - box.left;
    const height = box.bottom - box.top;
    const step = Math.ceil(Math.max(height / this.mostRows, width / MOST_WIDTH));
    const columns = Math.ceil(width / step);
    const rows = Math.ceil(height / step);
    this.mask.step = step;

    // Down the region: its mask, as the distance to the outside above and to the left.
    depth.fill(0, 0, columns + 2);
    let area = 0;
    let sumX = 0;
    let sumY = 0;
    let ink = 0;
    let inkSquares = 0;
    let joins = 0;
    let squares = 0;
    for (let y = 0; y < rows; y++) {
      let from = (box.top + y * step) * stride + box.left;
      let at = (y + 1) * STRIDE + 1;
      let first = columns;
      let last = 0;
      depth[at - 1] = depth[at + columns] = 0;
      for (let x = 0; x < columns; x++, from += step, at++) {
        const level = levels[from];
        shade[at] = level;
        if (level === 0 || (owner[labels[from] >> 3] - node) >>> 0 >= span) {
          depth[at] = 0;
          continue;
        }
        const left = depth[at - 1];
        const above = depth[at - STRIDE];
        depth[at] = 1 + Math.min(left, above);
        joins += Math.min(left, 1) + Math.min(above, 1);
        squares += Math.min(left, above, depth[at - STRIDE - 1], 1);
        area++;
        sumX += x;
        sumY += y;
        ink += level;
        inkSquares += level * level;
        first = Math.min(first, x);
        last = x + 1;
      }
      rowLeft[y] = -first;
      rowRight[y] = last;
    }
    depth.fill(0, (rows + 1) * STRIDE, (rows + 1) * STRIDE + columns + 2);

    // Back up: finish the distances, whose crest is the skeleton, and look at the ring of background.
    let skeleton = 0;
    let ring = 0;
    let ground = 0;
    let groundSquares = 0;
    for (let y = rows; y > 0; y--) {
      for (let at = y * STRIDE + columns; at > y * STRIDE; at--) {
        const right = depth[at + 1];
        const below = depth[at + STRIDE];
        const forward = depth[at];
        if (forward > 0) {
          const backward = 1 + Math.min(right, below);
          depth[at] = Math.min(forward, backward);
          if (Math.abs(forward - backward) <= 1) skeleton++;
        } else if ((right | below | depth[at - 1] | depth[at - STRIDE]) !== 0) {
          ring++;
          ground += shade[at];
          groundSquares += shade[at] * shade[at];
        }
      }
    }

    const pixels = Math.max(1, area);
    const perimeter = Math.max(4, 4 * area - 2 * joins);
    // Euler's formula for 4-connected pixels.
    const holes = 1 - (area - joins + squares);
    this.x = box.left + (sumX / pixels) * step + 0.5;
    this.y = box.top + (sumY / pixels) * step + 0.5;
    features[0] = Math.log(width / height);
    features[1] = Math.log(height / this.xHeight);
    features[2] = Math.sqrt(pixels) / perimeter;
    features[3] = Math.log1p(Math.max(0, holes));
    features[4] = Math.log(Math.max(1, (hullSide(rowLeft, rows) + hullSide(rowRight, rows)) / 2 / pixels));
    features[5] = deviation(area, ink, inkSquares);
    features[6] = deviation(ring, ground, groundSquares);
    features[7] = skeleton / perimeter;
  }
}
