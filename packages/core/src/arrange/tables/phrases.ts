/** Cuts the ink of a table into phrases, at blanks that are empty of ink, so that signs and points stay with their figures. */
import { median, quantile } from "../../numeric/statistics.ts";
import { enclose, type Rect } from "../../regions/boxes.ts";
import { heightOf, middleX, middleY, sharedX, sharedY, widthOf } from "../frame.ts";
import type { Rules } from "../rules.ts";

/** The box of some ink that is to be read as one strip, in the level frame. */
export interface Phrase extends Rect {
  glyphs: Rect[];
  baseline: number;
  size: number;
  /** The blank before it. */
  room: number;
}

/** In x-heights: the least height of a letter, the greatest of any character, and the largest dot. */
const STANDING = 0.8;
const TALLEST = 2.5;
const DOT = 0.45;
/** In x-heights: the blank that ends a phrase, and the farthest that a dot lies from its word. */
const BLANK = 1.45;
const DOT_REACH = 0.85;
/** A baseline is judged from about this many letters. */
const ENOUGH = 10;

const isDot = (box: Rect, size: number): boolean => Math.max(widthOf(box), heightOf(box)) < DOT * size;

/** Whether ink is what was left when a rule was lifted, or a rule too short to lift. */
function isRuling(box: Rect, size: number, rules: Rules): boolean {
  const [width, height, x, y] = [widthOf(box), heightOf(box), middleX(box), middleY(box)];
  if (height > TALLEST * size || (height > 2.1 * size && width < 0.4 * size)) return true;
  const near = 0.3 * size;
  if (height < 0.4 * size) {
    const isOn = (rule: Rect): boolean => Math.abs(middleY(rule) - y) < near && sharedX(rule, box) > -size;
    if (width > 3.5 * size || rules.horizontalAt.within(y - near, y + near).some(isOn)) return true;
  }
  return (
    width < 0.4 * size && rules.verticalAt.within(y - size, y + size).some((rule) => Math.abs(middleX(rule) - x) < near)
  );
}

/** Follows rows from left to right, so that they may bend. Marks then join the row that is nearest where they stand. */
function rowsOf(glyphs: Rect[], size: number): Rect[][] {
  const rows: { level: number; letters: Rect[]; marks: Rect[] }[] = [];
  const marks: Rect[] = [];
  for (const glyph of glyphs.toSorted((a, b) => a.left - b.left)) {
    if (heightOf(glyph) < STANDING * size) {
      marks.push(glyph);
      continue;
    }
    const y = middleY(glyph);
    let nearest: (typeof rows)[number] | undefined;
    for (const row of rows)
      if (Math.abs(row.level - y) < Math.abs((nearest?.level ?? y + 0.85 * size) - y)) nearest = row;
    if (!nearest) rows.push({ level: y, letters: [glyph], marks: [] });
    else nearest.level += (y - nearest.level) / Math.min(5, nearest.letters.push(glyph));
  }
  // The loop of a g or the ring of a per cent sign may have begun a row, too close to a fuller one to be one.
  for (const row of rows.toSorted((a, b) => a.letters.length - b.letters.length)) {
    const isPartOf = ({ letters }: (typeof rows)[number]): boolean =>
      letters !== row.letters &&
      row.letters.filter((part) =>
        letters.some((letter) => sharedX(letter, part) > -0.3 * size && sharedY(letter, part) > -0.15 * size),
      ).length >=
        0.6 * row.letters.length;
    const host = rows.find((other) => Math.abs(other.level - row.level) < 1.4 * size && isPartOf(other));
    if (!host) continue;
    host.letters = [...host.letters, ...row.letters].sort((a, b) => a.left - b.left);
    rows.splice(rows.indexOf(row), 1);
  }
  for (const mark of marks) {
    const [x, y] = [middleX(mark), middleY(mark)];
    let [best, least] = [-1, 1.25 * size];
    for (const [i, { level, letters }] of rows.entries()) {
      if (Math.abs(level - y) > 4 * size) continue;
      const after = letters.findIndex((letter) => letter.left > x);
      const at = after < 0 ? letters.length : after;
      const distance = Math.abs(median(letters.slice(Math.max(0, at - 3), at + 3).map(middleY)) - y);
      if (distance < least) [best, least] = [i, distance];
    }
    rows[best]?.marks.push(mark);
  }
  return rows.map(({ letters, marks }) => [...letters, ...marks].sort((a, b) => a.left - b.left));
}

/** Takes out runs of three dots or more. A dot at either end stays if it is out of step and close to a word. */
function withoutLeaders(row: Rect[], size: number): Rect[] {
  const isLow = (box: Rect): boolean => heightOf(box) < DOT * size && widthOf(box) < 0.6 * size;
  const kept: Rect[] = [];
  for (let from = 0; from < row.length; ) {
    let to = from;
    const follows = (at: number): boolean =>
      at === from ||
      (Math.abs(row[at].bottom - row[at - 1].bottom) < 0.3 * size && row[at].left - row[at - 1].right < 5 * size);
    while (to < row.length && isLow(row[to]) && follows(to)) to++;
    if (to - from < 3) {
      kept.push(row[from++]);
      continue;
    }
    const steps = row.slice(from + 1, to).map((dot, i) => middleX(dot) - middleX(row[from + i]));
    const isOdd = (step: number): boolean => Math.abs(step / median(steps) - 1) > 0.3;
    if (from > 0 && isOdd(steps[0]) && row[from].left - row[from - 1].right < 0.4 * size) kept.push(row[from]);
    if (to < row.length && isOdd(steps[steps.length - 1]) && row[to].left - row[to - 1].right < DOT_REACH * size)
      kept.push(row[to - 1]);
    from = to;
  }
  return kept;
}

function runsOf(row: Rect[], size: number, rules: Rules): Rect[][] {
  const level = median(row.map(middleY));
  const walls = rules.verticalAt.within(level, level).map(middleX);
  const runs: Rect[][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const [i, glyph] of row.entries()) {
    const isSpeck = (): boolean => {
      const near = (other?: Rect): boolean => !!other && -sharedX(other, glyph) < DOT_REACH * size;
      return isDot(glyph, size) && glyph.left - end > DOT_REACH * size && !near(row[i + 1]);
    };
    if (isSpeck()) continue;
    const isWalled = i > 0 && walls.some((x) => x > middleX(row[i - 1]) && x < middleX(glyph));
    if (glyph.left - end > BLANK * size || isWalled) runs.push([]);
    runs[runs.length - 1].push(glyph);
    end = Math.max(end, glyph.right);
  }
  return runs;
}

/** The phrases of some ink, row by row. `size` is the x-height of most of it. */
export function phrasesOf(ink: Rect[], size: number, rules: Rules): Phrase[][] {
  return rowsOf(
    ink.filter((box) => !isRuling(box, size, rules)),
    size,
  ).map((all) => {
    const standing = all.filter((glyph) => heightOf(glyph) >= STANDING * size);
    return runsOf(withoutLeaders(all, size), size, rules).map((glyphs): Phrase => {
      const box = enclose(glyphs);
      // Old-style figures hang below the line, so a short phrase goes by its neighbours' feet too.
      const near = standing.toSorted((a, b) => sharedX(b, box) - sharedX(a, box));
      const own = glyphs.filter((glyph) => heightOf(glyph) >= STANDING * size);
      const feet = (letters: Rect[]): number =>
        quantile(
          letters.map((letter) => letter.bottom),
          0.35,
        );
      const around = feet(near.slice(0, Math.max(ENOUGH, own.length)));
      const baseline = own.length > 0 && Math.abs(feet(own) - around) < 0.2 * size ? feet(own) : around;
      const tall =
        own.length > 2
          ? baseline -
            quantile(
              own.map((letter) => letter.top),
              0.1,
            )
          : size;
      const room = box.left - (all[all.indexOf(glyphs[0]) - 1]?.right ?? Number.NEGATIVE_INFINITY);
      return { ...box, glyphs, baseline, room, size: tall > 1.85 * size ? tall / 1.45 : size };
    });
  });
}
