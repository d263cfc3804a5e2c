import { repeat } from "../numeric/repeat.ts";
import type { Language } from "../recognise/language/language.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { type Rect, rectOf, scaled } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import type { Point } from "../result.ts";
import { heightAt } from "./baseline.ts";
import type { PageGroups } from "./group-regions.ts";
import type { TextLine } from "./text-line.ts";

/** A large initial that is raised above the first line of a paragraph, or dropped beside several. */
export interface DropCapital extends Rect {
  letter: number;
  text: string;
  confidence: number;
}

/** In x-heights of the page: two to six lines. */
const LOWEST = 3;
const TALLEST = 18;
const LEAST_POSTERIOR = 0.7;
/** After this many blots that read as no letter, the rest are taken for a picture's too. */
const PATIENCE = 20;

/** Tall lone letters with lines of small type on their right and none on their left, which read as one capital. */
export async function findDropCapitals(
  { letters, xHeight, search, divided, scale }: PageGroups,
  read: (line: TextLine) => Promise<ReadLine>,
): Promise<DropCapital[]> {
  const { count, top, bottom, x, y } = letters;
  const tall: number[] = [];
  repeat(
    count,
    (i) => bottom[i] - top[i] >= LOWEST * xHeight && bottom[i] - top[i] <= TALLEST * xHeight && tall.push(i),
  );
  if (tall.length === 0) return [];
  const grouped = new Uint8Array(count);
  for (const { members } of search.groups) for (let i = 0; i < members.length; i++) grouped[members[i]] = 1;
  const grid = new Grid(x, y, count, 4 * xHeight);
  const capitals: DropCapital[] = [];
  let misses = 0;
  for (const letter of tall.filter((i) => !grouped[i])) {
    if (misses === PATIENCE) break;
    const height = bottom[letter] - top[letter];
    const box = rectOf(letters, letter);
    const text = (from: number, to: number): number[] =>
      [...grid.found.subarray(0, grid.search(from, box.top, to, box.bottom))].filter(
        (i) => grouped[i] && bottom[i] - top[i] < 0.6 * height,
      );
    const beside = text(box.right, box.right + 4 * xHeight);
    if (beside.length < 2) continue;
    if (text(box.left - 2 * xHeight, box.left).some((i) => !divided(x[i], x[letter], y[i]))) continue;

    const place = scaled(box, scale);
    const size = (height * scale) / 1.45;
    const baseline: Point[] = [
      [place.left, place.bottom],
      [place.right, place.bottom],
    ];
    // The margin on the right would show the small type.
    const right = place.right - 0.7 * size;
    const reading = await read({ turn: 0, left: place.left, right, baseline, xHeight: size, glyphs: 1 });
    if (/^\p{L}$/u.test(reading.text) && reading.posterior > LEAST_POSTERIOR) {
      capitals.push({ ...place, letter, text: reading.text.toUpperCase(), confidence: reading.words[0].confidence });
    } else {
      misses++;
    }
  }
  return capitals;
}

/** "A" or "I" may be a word by itself. */
function isWord({ text: capital }: DropCapital, line: ReadLine, language: Language | undefined): boolean {
  const rest = /^[\p{L}]*/u.exec(line.text)?.[0] ?? "";
  const known = (word: string): boolean => language?.dictionary.has(word) ?? false;
  return /[AEIOYÀÈ]/.test(capital) && rest.length > 1 && known(rest) && !known(capital + rest);
}

/** Gives each capital to the highest line that starts beside it. */
export function withInitials(lines: ReadLine[], capitals: DropCapital[], language: Language | undefined): ReadLine[] {
  const all = [...lines];
  const footOf = ({ baseline, left }: ReadLine): number => heightAt(baseline, left);
  for (const capital of capitals) {
    const isBeside = (line: ReadLine): boolean =>
      Math.abs(line.left - capital.right) < 3 * line.xHeight &&
      footOf(line) > capital.top + 0.5 * line.xHeight &&
      footOf(line) < capital.bottom + 0.6 * line.xHeight;
    const [line] = all.filter(isBeside).sort((a, b) => footOf(a) - footOf(b));
    if (line) all[all.indexOf(line)] = { ...line, initial: { ...capital, joined: !isWord(capital, line, language) } };
  }
  return all;
}
