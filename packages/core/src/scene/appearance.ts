import { buildComponentTree } from "../regions/component-tree.ts";
import { FEATURE_COUNT, FeatureMeter } from "../regions/features.ts";
import { type Channel, levelsOf } from "./channels.ts";
import { type Extremal, findExtremals } from "./extremal.ts";
import { type Colour, colourDistance } from "./picture.ts";

/** After the paper's features come these many of stroke, edge and colour, and then the outline's directions by zone. */
const MEASURES = 20;
const ZONES = 3;
export const OUTLINE = FEATURE_COUNT + MEASURES;
const SCENE_FEATURES = OUTLINE + 4 * ZONES * ZONES;

/** For each pattern of a 2 x 2 square, the direction of the outline through it: level, upright, either diagonal, none. */
const DIRECTION = Int8Array.of(-1, 2, 3, 0, 3, 1, 3, 2, 2, 2, 1, 3, 0, 3, 2, -1);
/** Pixels. The height that the paper's relative height is measured against. */
const USUAL_HEIGHT = 24;

const sums = new Float64Array(8);

/** A stable region as it looks. Lengths are its channel's pixels. */
export interface Appearance extends Extremal {
  /** The centroid. */
  x: number;
  y: number;
  /** The mean width of its strokes. */
  stroke: number;
  ink: Colour;
  ground: Colour;
  features: number[];
}

/** A channel's stable regions, by place. */
export function measureChannel(channel: Channel): Appearance[] {
  const meter = new AppearanceMeter(channel);
  return meter.extremals.map((region) => meter.measure(region));
}

class AppearanceMeter {
  readonly extremals: Extremal[];
  private readonly shape: FeatureMeter;
  private features: number[] = [];
  private ink: Colour = [0, 0, 0];
  private ground: Colour = [0, 0, 0];
  private stroke = 0;
  private readonly greysPerLevel: number;

  constructor(private readonly channel: Channel) {
    const levels = levelsOf(channel);
    const tree = buildComponentTree(levels);
    const { extremals, owner } = findExtremals(tree, channel);
    this.extremals = extremals;
    this.greysPerLevel = levels.step;
    this.shape = new FeatureMeter(levels, tree, owner, USUAL_HEIGHT);
  }

  measure(region: Extremal): Appearance {
    const { shape, channel } = this;
    const { left, top, right, bottom } = region;
    const { width, height } = channel.octave.planes[0];
    shape.measure(region.place, region, region.span);
    const features = new Array<number>(SCENE_FEATURES).fill(0);
    for (let i = 0; i < FEATURE_COUNT; i++) features[i] = shape.features[i];
    this.features = features;
    const columns = Math.ceil((right - left) / shape.mask.step);
    const rows = Math.ceil((bottom - top) / shape.mask.step);
    features[FEATURE_COUNT] = region.area / ((right - left) * (bottom - top));
    features[FEATURE_COUNT + 1] = Math.log(0.02 + region.variation);
    features[FEATURE_COUNT + 2] = Math.log(region.depth * this.greysPerLevel);
    features[FEATURE_COUNT + 3] = Number(channel.plane > 0);
    features[FEATURE_COUNT + 4] = Number(left <= 1 || top <= 1 || right >= width - 1 || bottom >= height - 1);
    features[FEATURE_COUNT + 5] = Number(channel.surround !== undefined);
    this.measureStrokes(columns, rows, FEATURE_COUNT + 6);
    this.measureOutline(region, columns, rows, FEATURE_COUNT + 11);
    const { stroke, ink, ground } = this;
    return Object.assign(region, { x: shape.x, y: shape.y, stroke, ink, ground, features });
  }

  /** Five features: a letter's strokes are thin, even, and crossed a few times by any row. */
  private measureStrokes(columns: number, rows: number, first: number): void {
    const { depth, stride, step } = this.shape.mask;
    let crest = 0;
    let total = 0;
    let squares = 0;
    let deepest = 1;
    let across = 0;
    let down = 0;
    for (let y = 1; y <= rows; y++) {
      for (let at = y * stride + 1, end = at + columns; at < end; at++) {
        const d = depth[at];
        if (d === 0) continue;
        if (depth[at - 1] === 0) across++;
        if (depth[at - stride] === 0) down++;
        if (depth[at - 1] > d || depth[at + 1] > d || depth[at - stride] > d || depth[at + stride] > d) continue;
        crest++;
        total += d;
        squares += d * d;
        if (d > deepest) deepest = d;
      }
    }
    const mean = crest === 0 ? 1 : total / crest;
    const { features } = this;
    this.stroke = (2 * mean - 0.5) * step;
    features[first] = Math.log((2 * mean - 0.5) / rows);
    features[first + 1] = Math.sqrt(Math.max(0, squares / Math.max(1, crest) - mean * mean)) / mean;
    features[first + 2] = deepest / rows;
    features[first + 3] = Math.log(0.5 + across / rows);
    features[first + 4] = Math.log(0.5 + down / columns);
  }

  /** Nine features of the colours on both sides of the outline, and its directions. */
  private measureOutline({ left, top }: Extremal, columns: number, rows: number, first: number): void {
    const { features, channel } = this;
    const { depth, stride, step } = this.shape.mask;
    const { planes } = channel.octave;
    const { data, width, height } = planes[channel.plane];
    const light = planes[0].data;
    const red = planes[1].data;
    const blue = planes[2].data;
    const reach = rows * step > 12 ? step + 1 : 1;
    const share = 4 / (rows + columns);
    sums.fill(0);
    let inside = 0;
    let edges = 0;
    let jumps = 0;
    let jumpSquares = 0;
    let outline = 0;
    for (let y = 0; y <= rows; y++) {
      const zoneRow = OUTLINE + 4 * ZONES * (((y * ZONES) / (rows + 1)) | 0);
      const v = top + y * step;
      for (let x = 0, at = y * stride, pattern = 0; x <= columns; x++, at++) {
        // Bits 0 and 1 are the upper samples, 2 and 3 the lower. The last of them is the one at (x, y).
        const d = depth[at + stride + 1];
        pattern = ((pattern >> 1) & 5) | (depth[at + 1] > 0 ? 2 : 0) | (d > 0 ? 8 : 0);
        if (pattern === 0) continue;
        const u = left + x * step;
        if (d > 0 && d >= depth[at + stride] && d >= depth[at + stride + 2]) {
          const pixel = v * width + u;
          inside++;
          sums[0] += light[pixel];
          sums[1] += red[pixel];
          sums[2] += blue[pixel];
          sums[3] += light[pixel] ** 2 + red[pixel] ** 2 + blue[pixel] ** 2;
        }
        if (pattern === 15) continue;
        outline++;
        features[zoneRow + 4 * (((x * ZONES) / (columns + 1)) | 0) + DIRECTION[pattern]] += share;
        // From the middle of the square, away from its ink.
        const outX = Math.sign((pattern & 1) + ((pattern >> 2) & 1) - ((pattern >> 1) & 1) - (pattern >> 3));
        const outY = Math.sign((pattern & 1) + ((pattern >> 1) & 1) - ((pattern >> 2) & 1) - (pattern >> 3));
        const nearX = outX < 0 ? u : u - step;
        const nearY = outY < 0 ? v : v - step;
        const farX = (outX === 0 ? u : nearX) + outX * (reach + (step >> 1));
        const farY = (outY === 0 ? v : nearY) + outY * (reach + (step >> 1));
        if ((outX | outY) === 0 || farX < 0 || farY < 0 || farX >= width || farY >= height) continue;
        const far = farY * width + farX;
        const jump = Math.abs(data[far] - data[nearY * width + nearX]);
        edges++;
        jumps += jump;
        jumpSquares += jump * jump;
        sums[4] += light[far];
        sums[5] += red[far];
        sums[6] += blue[far];
        sums[7] += light[far] ** 2 + red[far] ** 2 + blue[far] ** 2;
      }
    }
    inside = Math.max(1, inside);
    edges = Math.max(1, edges);
    const ink: Colour = [sums[0] / inside, sums[1] / inside, sums[2] / inside];
    const ground: Colour = [sums[4] / edges, sums[5] / edges, sums[6] / edges];
    const contrast = 2 + colourDistance(ink, ground);
    const jump = 1 + jumps / edges;
    this.ink = ink;
    this.ground = ground;
    features[first] = Math.log(contrast);
    features[first + 1] = Math.abs(ink[channel.plane] - ground[channel.plane]) / contrast;
    features[first + 2] = Math.log(0.03 + spread(ink, sums[3] / inside) / contrast);
    features[first + 3] = Math.log(0.03 + spread(ground, sums[7] / edges) / contrast);
    features[first + 4] = Math.log(jump);
    features[first + 5] = Math.sqrt(Math.max(0, jumpSquares / edges - (jump - 1) ** 2)) / jump;
    features[first + 6] = Math.log(jump / (1 + Math.abs(ink[channel.plane] - ground[channel.plane])));
    features[first + 7] = Math.log(1 + outline * share);
    features[first + 8] = (ink[0] - ground[0]) / contrast;
  }
}

/** The root mean square distance of colours from their mean. */
function spread(mean: Colour, meanSquare: number): number {
  return Math.sqrt(Math.max(0, meanSquare - mean[0] ** 2 - mean[1] ** 2 - mean[2] ** 2));
}
