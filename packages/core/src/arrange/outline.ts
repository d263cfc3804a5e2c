import type { Rect } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import type { Frame } from "./frame.ts";
import type { Zone } from "./zones.ts";

/** In x-heights: the room for ascenders, for descenders and at a line's ends. */
const ABOVE = 0.75;
const BELOW = 0.6;
const BESIDE = 0.3;
/** In x-heights: an outline steps in only where several lines in a row stop this far short, as around a picture. */
const STEP = 8;
const FEWEST_LINES = 3;

/** One side's x for each line: the outermost, except along a run of lines that all stop short of it. */
function side(xs: number[], size: number): number[] {
  const outer = xs.reduce((most, x) => Math.max(most, x));
  const result = xs.map(() => outer);
  for (let from = 0, to = 0; to <= xs.length; to++) {
    if (to < xs.length && xs[to] < outer - STEP * size) continue;
    if (to - from >= FEWEST_LINES)
      result.fill(
        xs.slice(from, to).reduce((most, x) => Math.max(most, x)),
        from,
        to,
      );
    from = to + 1;
  }
  return result;
}

/** A polygon around a zone's lines, in the page's pixels. */
export function outlineOf(zone: Zone, frame: Frame): Point[] {
  const { rows, size } = zone;
  if (rows.length === 0) return frame.corners(zone);
  const boxes = rows.map(
    ({ left, right, pieces }): Rect => ({
      left: left - BESIDE * size,
      right: right + BESIDE * size,
      top: Math.min(...pieces.map((piece) => Math.min(...piece.feet) - (1 + ABOVE) * piece.size)),
      bottom: Math.max(...pieces.map((piece) => Math.max(...piece.feet) + BELOW * piece.size)),
    }),
  );
  const [top, bottom] = [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
  const down = (xs: number[], sign: number): Point[] => {
    const steps = xs.slice(1).flatMap((x, i): Point[] => {
      if (x === xs[i]) return [];
      const y = x < xs[i] ? boxes[i].bottom : boxes[i + 1].top;
      return [
        [xs[i], y],
        [x, y],
      ];
    });
    return [[xs[0], top], ...steps, [xs[xs.length - 1], bottom]].map(([x, y]) => frame.toPage(sign * x, y));
  };
  const [start, ...left] = down(
    side(
      boxes.map((box) => -box.left),
      size,
    ),
    -1,
  );
  return [
    start,
    ...down(
      side(
        boxes.map((box) => box.right),
        size,
      ),
      1,
    ),
    ...left.reverse(),
  ];
}
