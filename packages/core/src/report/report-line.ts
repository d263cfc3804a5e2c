import { heightAt } from "../lines/baseline.ts";
import type { Reading, ReadWord } from "../recognise/line-reader.ts";
import { STRIP } from "../recognise/network/strip.ts";
import type { Direction, Line, LineEnergy, Point, Word } from "../result.ts";
import type { DropCapital } from "../verify/drop-capitals.ts";
import type { ReadLine } from "../verify/verify.ts";
import { type Geometry, round, rounded } from "./geometry.ts";

/** In x-heights: the spacing of the points of a baseline and polygon. */
const POINT_SPACING = 12;

/** The text direction of a line's largest group. A lone glyph has none, so it gets its own top and foot. */
export function directionOf(pieces: ReadLine[]): Direction {
  const main = pieces.reduce((a, b) => (b.candidate.members.length > a.candidate.members.length ? b : a));
  const { groups, baseline, left, right, xHeight } = main.candidate;
  if (groups.length > 0) return groups[0].direction;
  const slope = (heightAt(baseline, right) - heightAt(baseline, left)) / (right - left);
  const foot = heightAt(baseline, left) - slope * left;
  return { slope, top: [foot - xHeight, foot - xHeight], bottom: [foot, foot] };
}

function energyOf(pieces: ReadLine[]): LineEnergy {
  const sums = { total: 0, heightRatio: 0, centroidAngle: 0, distance: 0, bands: 0 };
  for (const { energy } of pieces.flatMap(({ candidate }) => candidate.groups)) {
    sums.total += energy.total;
    sums.heightRatio += energy.heightRatio;
    sums.centroidAngle += energy.centroidAngle;
    sums.distance += energy.distance;
    sums.bands += energy.bands;
  }
  return rounded(sums, 3);
}

/** A place in a reading's strip, in the supplied image. */
function stripPoint({ path, step }: Reading, column: number, row: number, geometry: Geometry): Point {
  const x = path.left + column * step;
  return geometry.point(x, path.baseline(x) + ((row - STRIP.baseline) * path.xHeight) / STRIP.xHeight);
}

function reportWord(reading: Reading, { text, raw, confidence, box }: ReadWord, geometry: Geometry): Word {
  const corners = [
    stripPoint(reading, box.left, box.top, geometry),
    stripPoint(reading, box.right, box.top, geometry),
    stripPoint(reading, box.left, box.bottom, geometry),
    stripPoint(reading, box.right, box.bottom, geometry),
  ];
  const word: Word = { text, box: geometry.box(corners), confidence: round(confidence, 3) };
  if (raw) word.raw = raw;
  return word;
}

/** Points along a row of a reading's strip, from its first word to its last. */
function along(reading: Reading, row: number, geometry: Geometry): Point[] {
  const { words } = reading;
  const from = words[0].box.left;
  const length = words[words.length - 1].box.right - from;
  const steps = Math.ceil(length / (POINT_SPACING * STRIP.xHeight));
  const points: Point[] = [];
  for (let i = 0; i <= steps; i++) points.push(stripPoint(reading, from + (length * i) / steps, row, geometry));
  return points;
}

/** One line of the result, from the pieces of a row. `scale` is the view's pixels to a working pixel. */
export function reportLine(
  pieces: ReadLine[],
  block: number,
  geometry: Geometry,
  scale: number,
  initial?: DropCapital & { joined: boolean },
): Line {
  const words: Word[] = [];
  const [above, below, baseline]: Point[][] = [[], [], []];
  for (const { reading } of pieces) {
    let top: number = STRIP.height;
    let bottom = 0;
    for (let i = 0; i < reading.words.length; i++) {
      const word = reading.words[i];
      words.push(reportWord(reading, word, geometry));
      top = Math.min(top, word.box.top);
      bottom = Math.max(bottom, word.box.bottom);
    }
    above.push(...along(reading, top, geometry));
    below.push(...along(reading, bottom, geometry));
    baseline.push(...along(reading, STRIP.baseline, geometry));
  }
  if (initial) {
    const [topLeft, topRight, bottomRight, bottomLeft] = geometry.corners(initial, scale);
    const [x, y, width, height] = words[0].box;
    const rest = initial.joined ? words.shift() : undefined;
    const box = geometry.box([
      topLeft,
      topRight,
      bottomRight,
      bottomLeft,
      ...(rest ? [[x, y] as Point, [x + width, y + height] as Point] : []),
    ]);
    words.unshift({
      text: initial.text + (rest?.text ?? ""),
      box,
      confidence: round(initial.confidence * (rest?.confidence ?? 1), 3),
    });
    above.unshift(topLeft, topRight);
    below.unshift(bottomLeft, bottomRight);
  }
  const polygon = [...above, ...below.reverse()];
  const outline = polygon.slice();
  let [characters, sure] = [0, 0];
  for (let i = 0; i < words.length; i++) {
    const { box, text, confidence } = words[i];
    outline.push([box[0], box[1]], [box[0] + box[2], box[1] + box[3]]);
    characters += text.length;
    sure += confidence * text.length;
  }
  return {
    text: words.map((word) => word.text).join(" "),
    confidence: round(sure / characters, 3),
    block,
    box: geometry.box(outline),
    polygon,
    baseline,
    words,
    direction: geometry.direction(directionOf(pieces), scale),
    energy: energyOf(pieces),
  };
}
