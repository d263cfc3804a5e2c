/** The geometry of lines that people draw, split and join. The console's page shares this file. */
import { boxAround, cornersOf, encloseBoxes } from "@galley/core/blocks";
import { type Box, type Line, type PageReading, type Point, uprightPoint, type Word } from "@galley/core/result";

export type Frame = Pick<PageReading, "width" | "height" | "rotation">;

/** Shares of a drawn box's height, from its top: the x-height line and the baseline. */
const [X_HEIGHT_LINE, BASELINE] = [0.3, 0.75];

export const textOf = (words: Word[]): string => words.map((word) => word.text).join(" ");
export const sameBox = (a: Box, b: Box): boolean => a.every((value, i) => value === b[i]);
export const areaOf = (box: Box): number => box[2] * box[3];

/** The length that two boxes share across (0) or down (1). It is negative if there is a gap. */
export function sharedLength(a: Box, b: Box, axis: 0 | 1): number {
  return Math.min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - Math.max(a[axis], b[axis]);
}

export function sharedArea(a: Box, b: Box): number {
  return Math.max(0, sharedLength(a, b, 0)) * Math.max(0, sharedLength(a, b, 1));
}

export function uprightBox(frame: Frame, box: Box): Box {
  return boxAround(cornersOf(box).map((corner) => uprightPoint(corner, frame)));
}

/** The inverse of `uprightPoint`. */
export function suppliedPoint(point: Point, { width, height, rotation }: Frame): Point {
  const size = rotation % 180 === 0 ? { width, height } : { width: height, height: width };
  return uprightPoint(point, { ...size, rotation: ((360 - rotation) % 360) as Frame["rotation"] });
}

/** The turn that makes a line upright. It is not the page's for a line that runs sideways, as in a margin. */
export function rotationOf({ baseline }: Pick<Line, "baseline">): Frame["rotation"] {
  const [[x0, y0], [x1, y1]] = [baseline[0] ?? [0, 0], baseline.at(-1) ?? [0, 0]];
  if (Math.abs(x1 - x0) >= Math.abs(y1 - y0)) return x1 >= x0 ? 0 : 180;
  return y1 < y0 ? 90 : 270;
}

export function frameOf({ width, height }: Frame, line: Pick<Line, "baseline">): Frame {
  return { width, height, rotation: rotationOf(line) };
}

/** Whether two boxes stand side by side in one row of the upright page. */
export function shareRow(frame: Frame, a: Box, b: Box): boolean {
  const [first, second] = [uprightBox(frame, a), uprightBox(frame, b)];
  return sharedLength(first, second, 1) > Math.min(first[3], second[3]) / 2;
}

export function withWords<T extends Line>(line: T, words: Word[]): T {
  const confidence = words.length ? words.reduce((sum, word) => sum + word.confidence, 0) / words.length : 1;
  return { ...line, text: textOf(words), confidence: Number(confidence.toFixed(3)), words };
}

/** A level line with no text that fills a box. */
export function drawnLine(frame: Frame, box: Box): Line {
  const [left, top, width, height] = uprightBox(frame, box);
  const level = (share: number): number => Math.round(top + share * height);
  return {
    text: "",
    confidence: 1,
    block: 0,
    box,
    polygon: cornersOf(box),
    baseline: [left, left + width].map((x) => suppliedPoint([x, level(BASELINE)], frame)),
    words: [],
    direction: { slope: 0, top: [top, level(X_HEIGHT_LINE)], bottom: [level(BASELINE), top + height] },
    energy: { total: 0, heightRatio: 0, centroidAngle: 0, distance: 0, bands: 0 },
  };
}

/** The stretch of a baseline that runs through a box. */
function clip(baseline: Point[], box: Box): Point[] {
  if (baseline.length < 2) return baseline;
  const along = rotationOf({ baseline }) % 180 === 0 ? 0 : 1;
  const points = baseline.toSorted((a, b) => a[along] - b[along]);
  const at = (place: number): Point => {
    const next = points.findIndex((point, i) => i > 0 && (point[along] >= place || i === points.length - 1));
    const [a, b] = [points[next - 1], points[next]];
    const share = (place - a[along]) / (b[along] - a[along] || 1);
    return [Math.round(a[0] + share * (b[0] - a[0])), Math.round(a[1] + share * (b[1] - a[1]))];
  };
  const [from, to] = [box[along], box[along] + box[along + 2]];
  const inside = [at(from), ...points.filter((point) => point[along] > from && point[along] < to), at(to)];
  return points[0] === baseline[0] ? inside : inside.reverse();
}

/** The line that some of a line's words make. Only the first part keeps the id, and only the last the hyphen. */
export function partOf<T extends Line>(line: T, words: Word[]): T {
  const box = encloseBoxes(words.map((word) => word.box));
  return {
    ...withWords(line, words),
    id: words[0] === line.words[0] ? line.id : undefined,
    hardHyphen: words.at(-1) === line.words.at(-1) ? line.hardHyphen : undefined,
    box,
    polygon: cornersOf(box),
    baseline: clip(line.baseline, box),
  };
}

export function joined<T extends Line>(first: T, second: T, page: Frame): T {
  const frame = frameOf(page, first);
  const box = encloseBoxes([first.box, second.box]);
  const [a, b] = [uprightBox(frame, first.box), uprightBox(frame, second.box)];
  const runsOn = shareRow(frame, first.box, second.box) && a[0] < b[0];
  return {
    ...withWords(first, [...first.words, ...second.words]),
    hardHyphen: second.hardHyphen,
    box,
    polygon: cornersOf(box),
    baseline: runsOn ? [...first.baseline, ...second.baseline] : clip(first.baseline, box),
  };
}
