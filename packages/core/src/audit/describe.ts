/** The features by which a cluster of uncovered ink is told for writing, a picture or noise. */
import type { GreyImage } from "../image/grey.ts";
import type { Features } from "../numeric/classifier.ts";
import { clamp, median } from "../numeric/statistics.ts";
import { enclose, overlap, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import type { Cluster } from "./clusters.ts";
import { BLOCK, COVERED, type EdgeMap, FAINT, STRAIGHT, STRONG } from "./edge-map.ts";
import { type Texture, textureOf } from "./texture.ts";

/** Blocks a side. */
const CELL = 4;

/** How many blocks of each kind lie in any rectangle, to the nearest cell, from summed-area tables. */
class Census {
  private readonly columns: number;
  private readonly rows: number;
  private readonly sums: Int32Array;

  constructor(map: EdgeMap) {
    this.columns = Math.ceil(map.columns / CELL) + 1;
    this.rows = Math.ceil(map.rows / CELL) + 1;
    this.sums = new Int32Array(5 * this.columns * this.rows);
    for (let row = 0; row < map.rows; row++) this.count(map, row);
    for (let row = 1; row < this.rows; row++) this.accumulate(row);
  }

  private count({ columns, kinds }: EdgeMap, row: number): void {
    const first = 5 * (((row >> 2) + 1) * this.columns + 1);
    for (let x = 0, at = row * columns; x < columns; x++, at++) this.sums[first + 5 * (x >> 2) + kinds[at]]++;
  }

  private accumulate(row: number): void {
    const { sums } = this;
    const stride = 5 * this.columns;
    for (let at = row * stride + 5; at < (row + 1) * stride; at++)
      sums[at] += sums[at - 5] + sums[at - stride] - sums[at - stride - 5];
  }

  /** The shares of the kinds in the ring that reaches so far around a cluster. */
  around(
    { left, top, right, bottom, kind, blocks }: Rect & Pick<Cluster, "kind" | "blocks">,
    across: number,
    down: number,
  ): number[] {
    const column = (x: number): number => clamp(x, 0, this.columns - 1);
    const row = (y: number): number => this.columns * clamp(y, 0, this.rows - 1);
    const [x0, x1] = [column(Math.floor((left - across) / CELL)), column(Math.ceil((right + across) / CELL))];
    const [y0, y1] = [row(Math.floor((top - down) / CELL)), row(Math.ceil((bottom + down) / CELL))];
    const at = (cell: number, of: number): number => this.sums[5 * cell + of];
    const counts = [0, 1, 2, 3, 4].map(
      (of) => at(y1 + x1, of) - at(y0 + x1, of) - at(y1 + x0, of) + at(y0 + x0, of) - (of === kind ? blocks : 0),
    );
    const total = Math.max(1, counts[0] + counts[1] + counts[2] + counts[3] + counts[4]);
    return counts.map((count) => Math.sqrt(Math.max(0, count) / total));
  }
}

/** A cluster's box in pixels. */
export function pixelsOf({ left, top, right, bottom }: Rect, { width, height }: GreyImage): Rect {
  const [x, y] = [(left - 1) * BLOCK, (top - 1) * BLOCK];
  return {
    left: x,
    top: y,
    right: Math.min(width, (right - 1) * BLOCK + 1),
    bottom: Math.min(height, (bottom - 1) * BLOCK + 1),
  };
}

function centres(boxes: Rect[], cell: number): Grid {
  const xs = boxes.map(({ left, right }) => (left + right) / 2);
  const ys = boxes.map(({ top, bottom }) => (top + bottom) / 2);
  return new Grid(xs, ys, boxes.length, cell);
}

/** Of the boxes near one, those of its size that stand in its row, and those that stand in its column. */
function aligned(box: Rect, others: Rect[], grid: Grid, reach: number): { row: number; column: number; gap: number } {
  const { left, top, right, bottom } = box;
  const height = bottom - top;
  const found = { row: 0, column: 0, gap: reach };
  for (let at = grid.search(left - reach, top - reach / 2, right + reach, bottom + reach / 2) - 1; at >= 0; at--) {
    const other = others[grid.found[at]];
    const own = other.bottom - other.top;
    if (other === box) continue;
    if (overlap(top, bottom, other.top, other.bottom) > 0.6 * Math.min(own, height) && height < 2 * own + BLOCK) {
      found.row++;
      found.gap = clamp(-overlap(left, right, other.left, other.right), 0, found.gap);
    } else if (own < 1.6 * height && height < 1.6 * own + BLOCK) {
      found.column += Number(Math.min(Math.abs(other.left - left), Math.abs(other.right - right)) < 0.5 * height);
    }
  }
  return found;
}

export interface Description {
  box: Rect;
  texture: Texture;
  features: Features;
}

/**
 * Gives a way to describe the clusters of a page, or what is left of them once more has been read.
 * @param words The boxes of what has been read, in the image's pixels, as is the page's `xHeight`.
 */
export function describer(
  image: GreyImage,
  map: EdgeMap,
  clusters: Cluster[],
  words: Rect[],
  xHeight: number,
): (cluster: Cluster) => Description {
  const { log, log1p } = Math;
  const census = new Census(map);
  const boxes = clusters.map((cluster) => pixelsOf(cluster, image));
  const [peerGrid, wordGrid] = [centres(boxes, 8 * xHeight), centres(words, 8 * xHeight)];
  const text = words.length > 0 ? enclose(words) : undefined;
  const whole = census.around({ left: 0, top: 0, right: 0, bottom: 0, kind: 0, blocks: 0 }, map.columns, map.rows);
  const paper =
    1 + median(Array.from({ length: 199 }, (_, i) => image.data[Math.floor(((i * 0.618034) % 1) * image.data.length)]));
  const hosts = boxes
    .filter(({ left, top, right, bottom }) => Math.min(right - left, bottom - top) > 6 * xHeight)
    .slice(0, 40);
  const known = new Map(clusters.map((cluster, i) => [cluster, boxes[i]]));
  return (cluster) => {
    const box = known.get(cluster) ?? pixelsOf(cluster, image);
    const { left, top, right, bottom } = box;
    const [width, height] = [right - left, bottom - top];
    const { blocks } = cluster;
    const texture = textureOf(image, box);
    const { rows, columns } = texture;
    const contrast = Math.abs(texture.ink - texture.ground);
    const change = cluster.change / blocks;
    const size = Math.max(xHeight, Math.min(width, height, 5 * xHeight)) / BLOCK;
    const [near, far] = [census.around(cluster, size, size), census.around(cluster, 6 * size, 6 * size)];
    const [peers, read] = [aligned(box, boxes, peerGrid, 16 * xHeight), aligned(box, words, wordGrid, 16 * xHeight)];
    const margin = Math.min(left, top, image.width - right, image.height - bottom);
    const outside = (gap: number | undefined): number => log1p(clamp((gap ?? 0) / xHeight, 0, 30));
    const holds = (host: Rect): boolean =>
      host !== box && host.left <= left && host.right >= right && host.top <= top && host.bottom >= bottom;
    const features = {
      width: log(width),
      height: log(height),
      relativeHeight: log(height / xHeight),
      elongation: Math.abs(log(width / height)),
      blocks: log(blocks),
      fill: (blocks * BLOCK * BLOCK) / (width * height),
      pieces: log(cluster.pieces),
      isFaint: Number(cluster.kind === FAINT),
      edgeOverPage: log(change / map.strength),
      edgeOverGrain: log(change / map.threshold),
      sharpness: Math.min(2, change / contrast),
      uprightEdges: cluster.across / (cluster.across + cluster.down),
      plainEdges: cluster.plain / blocks,
      byRule: cluster.byRule / blocks,
      byWord: cluster.byWord / blocks,
      ground: Math.min(2, texture.ground / paper),
      isLight: Number(texture.ink > texture.ground),
      contrast: log(contrast),
      inked: texture.inked,
      midtones: texture.midtones,
      mottle: Math.min(1.5, texture.mottle),
      rowCrossings: log1p(rows.crossings),
      rowStroke: log1p(rows.stroke),
      blankRows: rows.blank,
      rowSpread: Math.min(3, rows.spread),
      rowPeriod: rows.period,
      columnCrossings: log1p(columns.crossings),
      columnStroke: log1p(columns.stroke),
      blankColumns: columns.blank,
      columnSpread: Math.min(3, columns.spread),
      columnPeriod: columns.period,
      wordsInside: census.around(cluster, 0, 0)[COVERED],
      faintNear: near[FAINT],
      strongNear: near[STRONG],
      rulesNear: near[STRAIGHT],
      wordsNear: near[COVERED],
      faintFar: far[FAINT],
      strongFar: far[STRONG],
      wordsFar: far[COVERED],
      strongOnPage: whole[STRONG],
      wordsOnPage: whole[COVERED],
      peersInRow: log1p(peers.row),
      peersInColumn: log1p(peers.column),
      wordsInRow: log1p(read.row),
      wordsInColumn: log1p(read.column),
      gapToWord: log1p(read.gap / xHeight),
      margin: log1p(Math.min(8, margin / xHeight)),
      besideText: outside(text && -overlap(left, right, text.left, text.right)),
      aboveOrBelowText: outside(text && -overlap(top, bottom, text.top, text.bottom)),
      isEnclosed: Number(hosts.some(holds)),
    };
    return { box, texture, features };
  };
}
