import { heightAt } from "../lines/baseline.ts";
import type { TextLine } from "../lines/text-line.ts";
import type { ReadLine, ReadWord } from "../recognise/read-line.ts";
import type { Direction, Line, LineEnergy, Point, Word } from "../result.ts";
import { type Geometry, round, rounded } from "./geometry.ts";

/** In x-heights: the spacing of the points of a baseline and polygon. */
const POINT_SPACING = 12;

/** The text direction of a line's largest group. A line that the search did not link gets its own top and foot. */
export function directionOf(pieces: TextLine[]): Direction {
  const { search, baseline, left, right, xHeight } = pieces.reduce((a, b) => (b.glyphs > a.glyphs ? b : a));
  if (search) return search.direction;
  const slope = (heightAt(baseline, right) - heightAt(baseline, left)) / (right - left);
  const foot = heightAt(baseline, left) - slope * left;
  return { slope, top: [foot - xHeight, foot - xHeight], bottom: [foot, foot] };
}

function energyOf(pieces: TextLine[]): LineEnergy {
  const sums = { total: 0, heightRatio: 0, centroidAngle: 0, distance: 0, bands: 0 };
  for (const { energy } of pieces.flatMap(({ search }) => search ?? [])) {
    sums.total += energy.total;
    sums.heightRatio += energy.heightRatio;
    sums.centroidAngle += energy.centroidAngle;
    sums.distance += energy.distance;
    sums.bands += energy.bands;
  }
  return rounded(sums, 3);
}

/** The place `rise` above a line's baseline, in the supplied image. */
function pointOn({ baseline, turn }: TextLine, x: number, rise: number, geometry: Geometry): Point {
  return geometry.point(x, heightAt(baseline, x) - rise, turn);
}

function reportWord(line: TextLine, word: ReadWord, geometry: Geometry): Word {
  const { text, raw, confidence, left, right, ascent, descent } = word;
  const corners = [
    pointOn(line, left, ascent, geometry),
    pointOn(line, right, ascent, geometry),
    pointOn(line, left, -descent, geometry),
    pointOn(line, right, -descent, geometry),
  ];
  const reported: Word = { text, box: geometry.box(corners), confidence: round(confidence, 3) };
  if (raw) reported.raw = raw;
  return reported;
}

/** Points at one height above a line's baseline, from its first word to its last. */
function along(line: ReadLine, rise: number, geometry: Geometry): Point[] {
  const { words, xHeight } = line;
  const from = words[0].left;
  const length = words[words.length - 1].right - from;
  const steps = Math.ceil(length / (POINT_SPACING * xHeight));
  const points: Point[] = [];
  for (let i = 0; i <= steps; i++) points.push(pointOn(line, from + (length * i) / steps, rise, geometry));
  return points;
}

/** One line of the result, from the pieces of a row. */
export function reportLine(pieces: ReadLine[], block: number, geometry: Geometry): Line {
  const words: Word[] = [];
  const [above, below, baseline]: Point[][] = [[], [], []];
  for (const piece of pieces) {
    const first = words.length;
    let [ascent, descent] = [0, 0];
    for (let i = 0; i < piece.words.length; i++) {
      const word = piece.words[i];
      words.push(reportWord(piece, word, geometry));
      ascent = Math.max(ascent, word.ascent);
      descent = Math.max(descent, word.descent);
    }
    const { initial } = piece;
    if (initial) {
      const corners = geometry.corners(initial, piece.turn);
      above.push(corners[0], corners[1]);
      below.push(corners[3], corners[2]);
      const [rest] = words.splice(first, Number(initial.joined));
      if (rest) corners.push([rest.box[0], rest.box[1]], [rest.box[0] + rest.box[2], rest.box[1] + rest.box[3]]);
      words.splice(first, 0, {
        text: initial.text + (rest?.text ?? ""),
        box: geometry.box(corners),
        confidence: round(initial.confidence * (rest?.confidence ?? 1), 3),
      });
    }
    above.push(...along(piece, ascent, geometry));
    below.push(...along(piece, -descent, geometry));
    baseline.push(...along(piece, 0, geometry));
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
  const main = pieces.reduce((a, b) => (b.text.length > a.text.length ? b : a));
  const { script, language, writing } = main.script ? main : (pieces.find((piece) => piece.script) ?? main);
  return {
    text: words.map((word) => word.text).join(" "),
    confidence: round(sure / characters, 3),
    block,
    ...(script && { script }),
    ...(language && { language }),
    ...(writing && { writing }),
    box: geometry.box(outline),
    polygon,
    baseline,
    words,
    direction: geometry.direction(directionOf(pieces), pieces[0].turn),
    energy: energyOf(pieces),
  };
}
