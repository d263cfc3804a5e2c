import { LEVELS } from "../image/darkness.ts";
import type { GreyImage } from "../image/grey.ts";
import { greater, isBelow, lesser } from "../numeric/branchless.ts";
import type { Rect } from "./boxes.ts";
import { byPool, type ComponentTree } from "./component-tree.ts";

export const FEATURE_COUNT = 8;

/** Larger regions are sampled down to this many pixels, since the features are free of scale. */
const MOST_HEIGHT = 28;
const MOST_WIDTH = 124;
const STRIDE = MOST_WIDTH + 4;

const depth = new Uint8Array(STRIDE * (MOST_HEIGHT + 4));
const mask = { depth, stride: STRIDE, step: 0 };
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
  const mean = total / Math.max(1, count);
  return Math.sqrt(Math.max(0, squares / Math.max(1, count) - mean * mean)) / LEVELS;
}

/** Measures regions by the eight features of Neumann and Matas (2010), and finds their centroids. */
export class FeatureMeter {
  /** Aspect, relative height, compactness, holes, hull ratio, ink and background deviation, skeleton. */
  readonly features = new Float32Array(FEATURE_COUNT);
  x = Number.NaN;
  y = Number.NaN;
  /** The last region, sampled every `step` pixels inside a margin of one: each sample's distance to the outside. */
  readonly mask = mask;

  private readonly labels: Int32Array;
  private readonly owners: Int32Array;
  private area = 0;
  /** Pairs of samples side by side, and squares of four, within the region. */
  private joins = 0;
  private squares = 0;
  private skeleton = 0;

  /** @param owner For each node of the tree, a number that names the region that holds it. */
  constructor(
    private readonly levels: GreyImage,
    tree: ComponentTree,
    owner: Int32Array,
    private readonly xHeight: number,
    private readonly mostRows = MOST_HEIGHT,
  ) {
    this.labels = tree.labels;
    this.owners = byPool(tree, owner);
  }

  /** @param span The region is the pixels on its level or darker whose owners are `name` to `name + span - 1`. */
  measure(name: number, region: Rect & { level: number }, span = 1): void {
    const { features } = this;
    const width = region.right - region.left;
    const height = region.bottom - region.top;
    const step = Math.ceil(Math.max(height / this.mostRows, width / MOST_WIDTH)) | 0;
    const columns = Math.ceil(width / step) | 0;
    const rows = Math.ceil(height / step) | 0;
    mask.step = step;
    this.sweepDown(name, span, region.level, region.top * this.levels.width + region.left, columns, rows);
    this.sweepUp(columns, rows);
    this.x += region.left;
    this.y += region.top;

    const { area, joins } = this;
    const pixels = Math.max(1, area);
    const perimeter = Math.max(4, 4 * area - 2 * joins);
    // Euler's formula for 4-connected pixels.
    const holes = 1 - (area - joins + this.squares);
    features[0] = Math.log(width / height);
    features[1] = Math.log(height / this.xHeight);
    features[2] = Math.sqrt(pixels) / perimeter;
    features[3] = Math.log(1 + Math.max(0, holes));
    features[4] = Math.log(Math.max(1, (hullSide(rowLeft, rows) + hullSide(rowRight, rows)) / 2 / pixels));
    features[7] = this.skeleton / perimeter;
  }

  /** Makes the mask, as each sample's distance to the outside above and to the left, and takes the sums over it and the centroid within it. */
  private sweepDown(name: number, span: number, least: number, corner: number, columns: number, rows: number): void {
    const { labels, owners } = this;
    const { data: levels, width: stride } = this.levels;
    const { step } = mask;
    const lastName = name + span - 1;
    let area = 0;
    let sumX = 0;
    let sumY = 0;
    let ink = 0;
    let inkSquares = 0;
    let joins = 0;
    let squares = 0;
    for (let x = 0; x <= columns + 1; x++) depth[x] = depth[(rows + 1) * STRIDE + x] = 0;
    for (let y = 0; y < rows; y++) {
      let from = corner + y * step * stride;
      let at = (y + 1) * STRIDE + 1;
      const before = area;
      let blank = 0;
      let last = 0;
      let left = 0;
      let diagonal = 0;
      depth[at - 1] = depth[at + columns] = 0;
      for (let x = 0; x < columns; x++, from += step, at++) {
        const level = levels[from];
        const owner = owners[labels[from] >> 3];
        // All ones inside the region, and 0 outside.
        const inside = ~(((level - least) | (owner - name) | (lastName - owner)) >> 31);
        const above = depth[at - STRIDE];
        const nearer = lesser(left, above);
        joins = (joins + ((isBelow(0, left) + isBelow(0, above)) & inside)) | 0;
        squares = (squares + (isBelow(0, nearer * diagonal) & inside)) | 0;
        diagonal = above;
        left = (nearer + 1) & inside;
        depth[at] = left;
        shade[at] = level;
        area = (area - inside) | 0;
        sumX = (sumX + (x & inside)) | 0;
        ink = (ink + (level & inside)) | 0;
        inkSquares = (inkSquares + ((level * level) & inside)) | 0;
        blank = (blank + isBelow(area, before + 1)) | 0;
        last = greater(last, (x + 1) & inside);
      }
      sumY += y * (area - before);
      rowLeft[y] = 0 - blank;
      rowRight[y] = last;
    }
    this.area = area;
    this.joins = joins;
    this.squares = squares;
    this.x = (sumX / Math.max(1, area)) * step + 0.5;
    this.y = (sumY / Math.max(1, area)) * step + 0.5;
    this.features[5] = deviation(area, ink, inkSquares);
  }

  /** Finishes the distances, whose crest is the skeleton, and looks at the ring of background. */
  private sweepUp(columns: number, rows: number): void {
    let skeleton = 0;
    let ring = 0;
    let ground = 0;
    let groundSquares = 0;
    for (let row = rows * STRIDE; row > 0; row -= STRIDE) {
      for (let at = row + columns, right = 0; at > row; at--) {
        const below = depth[at + STRIDE];
        const forward = depth[at];
        const backward = 1 + lesser(right, below);
        const inside = isBelow(0, forward);
        const touching = isBelow(0, right | below | depth[at - 1] | depth[at - STRIDE]) & ~inside;
        const grey = shade[at] & (0 - touching);
        right = lesser(forward, backward);
        depth[at] = right;
        skeleton = (skeleton + (inside & isBelow(forward + backward - 2 * right, 2))) | 0;
        ring = (ring + touching) | 0;
        ground = (ground + grey) | 0;
        groundSquares = (groundSquares + grey * grey) | 0;
      }
    }
    this.skeleton = skeleton;
    this.features[6] = deviation(ring, ground, groundSquares);
  }
}
