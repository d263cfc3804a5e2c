/** Comb boxes: a row of small boxes on a form, with one character in each. */
import { median } from "../numeric/statistics.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import { type Cutting, levelLine } from "./cutting.ts";
import { heightOf, middleX, middleY, sharedX, widthOf } from "./frame.ts";
import type { Sheet } from "./pieces.ts";
import type { LevelIndex } from "./visibility.ts";

export interface Comb {
  /** In the level frame. */
  area: Rect;
  /** Its characters, moved together. Absent when it is empty. */
  cutting?: Cutting;
}

const FEWEST_BOXES = 4;
/** In x-heights. */
const PITCH = { least: 1.3, most: 5.5 };
const TALLEST = 7;
const SPACING = { letters: 0.2, words: 1.1 };

/** The longest run of evenly spaced teeth. A tooth or two may be missing, where a character touches it. */
function evenRun(xs: number[], size: number): number[] {
  const pitch = median(
    xs
      .slice(1)
      .map((x, i) => x - xs[i])
      .filter((step) => step > PITCH.least * size),
  );
  if (!(pitch < PITCH.most * size)) return [];
  let [best, run]: number[][] = [[], []];
  for (const x of xs) {
    const last = run[run.length - 1];
    const steps = Math.round((x - last) / pitch);
    if (steps === 0) continue;
    if (!(steps <= 3 && Math.abs((x - last) / pitch - steps) < 0.15)) run = [x];
    else for (let step = 1; step <= steps; step++) run.push(last + (step * (x - last)) / steps);
    if (run.length > best.length) best = run;
  }
  return best;
}

function combOn(rule: Rect, ink: LevelIndex<Rect>, { frame, rules, size }: Sheet): Comb | undefined {
  const floor = middleY(rule);
  const near = [...ink.within(floor - TALLEST * size, floor), ...rules.verticalAt.within(floor - size, floor)].filter(
    (box) => sharedX(box, rule) > -size,
  );
  const standsOn = (box: Rect): boolean => box.bottom > rule.top - 0.12 * size && box.bottom < floor + size;
  const teeth = near.filter(
    (box) =>
      widthOf(box) < 0.4 * size &&
      heightOf(box) > Math.max(0.6 * size, 2.5 * widthOf(box)) &&
      heightOf(box) < TALLEST * size &&
      standsOn(box),
  );
  if (teeth.length <= FEWEST_BOXES) return undefined;
  const walls = evenRun(
    teeth.map(middleX).sort((a, b) => a - b),
    size,
  );
  if (walls.length <= FEWEST_BOXES || walls.length > 1.3 * teeth.length) return undefined;
  const pitch = walls[1] - walls[0];
  // The outermost teeth may have gone with the corners.
  if (walls[0] - rule.left > 0.8 * pitch && walls[0] - rule.left < 1.3 * pitch) walls.unshift(walls[0] - pitch);
  const last = walls[walls.length - 1];
  if (rule.right - last > 0.8 * pitch && rule.right - last < 1.3 * pitch) walls.push(last + pitch);
  const height = median(teeth.map(heightOf));
  const area = {
    left: walls[0],
    right: walls[walls.length - 1],
    top: floor - (height > 1.6 * size ? height : 1.2 * pitch),
    bottom: floor,
  };

  const isClear = (box: Rect): boolean =>
    middleY(box) > area.top + 0.2 * size && middleY(box) < floor - 0.2 * size && widthOf(box) < pitch;
  const boxes = walls
    .slice(1)
    .map((right, i) =>
      near.filter(
        (box) =>
          isClear(box) &&
          box.left > walls[i] + 0.04 * pitch &&
          box.right < right - 0.04 * pitch &&
          Math.abs(middleX(box) - (right + walls[i]) / 2) < 0.4 * pitch,
      ),
    );
  const characters = boxes
    .flatMap((glyphs, place) => (glyphs.length > 0 ? [{ ...enclose(glyphs), place }] : []))
    .filter((box) => Math.max(widthOf(box), heightOf(box)) > 0.2 * size);
  const tall = characters.filter((box) => heightOf(box) > 0.7 * size);
  if (tall.length === 0) return { area };
  const xHeight = median(tall.map(heightOf)) / 1.42;
  let pen = characters[0].left;
  const parts = characters.map((box, i) => {
    if (i > 0) pen += xHeight * (box.place - characters[i - 1].place > 1 ? SPACING.words : SPACING.letters);
    const shift = box.left - pen;
    pen += widthOf(box);
    const [left, top] = frame.toPage(box.left, box.top);
    const pad = SPACING.letters * xHeight * 0.5;
    return {
      left: left - pad,
      right: left + widthOf(box) + pad,
      top: top - pad,
      bottom: top + heightOf(box) + pad,
      shift,
    };
  });
  const line = levelLine(frame, enclose(characters), median(tall.map((box) => box.bottom)), xHeight, characters.length);
  return { area, cutting: { line, parts } };
}

/** @param ink The page's letters and marks, in the level frame. */
export function findCombs(ink: () => LevelIndex<Rect>, sheet: Sheet): Comb[] {
  return sheet.rules.horizontal.flatMap((rule) => combOn(rule, ink(), sheet) ?? []);
}
