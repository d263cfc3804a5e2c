/** Works out which regions are letters, from labels that give only word boxes and the cuts between characters. */
import { areaOf, enclose, overlap, type Rect, sharedArea } from "#core/regions/boxes";
import type { TrueWord } from "./photographs.ts";

const THIN = /[iIl1jtfr!]/;

/** The cells of a word that a box fills as a letter would, or as several that touch. */
export function cellsFilled(box: Rect, word: TrueWord): number[] {
  const [height, own] = [word.bottom - word.top, box.bottom - box.top];
  if (own < 0.42 * height || box.top < word.top - 0.12 * height || box.bottom > word.bottom + 0.12 * height) return [];
  const width = box.right - box.left;
  const filled = [...word.cells.keys()].filter((i) => {
    const { left, right } = word.cells[i];
    const shared = overlap(box.left, box.right, left, right);
    return shared > 0.52 * (right - left) || (THIN.test(word.text[i] ?? "") && shared > 0.8 * width && width < own / 2);
  });
  if (filled.length === 0) return [];
  const run = enclose(filled.map((i) => word.cells[i]));
  // A capital or a figure cannot be much lower than its word, unless the word slopes.
  if (own < 0.6 * height && /^[\p{Lu}\d]+$/u.test(word.text) && word.cells.length < 5) return [];
  return overlap(box.left, box.right, run.left, run.right) > 0.68 * width ? filled : [];
}

/** The share of a word's letters that boxes fill, provided that together they reach its top and foot. */
export function coverage(boxes: Rect[], word: TrueWord): number {
  const letters = boxes.filter((box) => cellsFilled(box, word).length > 0);
  if (letters.length === 0) return 0;
  const { top, bottom } = enclose(letters);
  if (bottom - top < 0.72 * (word.bottom - word.top)) return 0;
  const narrow = letters.flatMap((box) => (cellsFilled(box, word).length <= 3 ? cellsFilled(box, word) : []));
  return new Set(narrow).size / word.cells.length;
}

/**
 * Whether each of a channel's regions is a letter; undefined where the labels cannot say.
 * @param readable For each word, whether this channel shows it (1), shows only its holes and gaps (-1), or neither.
 */
export function labelRegions(boxes: Rect[], words: TrueWord[], readable: number[]): (boolean | undefined)[] {
  const labels: (boolean | undefined)[] = boxes.map(() => false);
  for (const [w, word] of words.entries()) {
    if (readable[w] < 0) continue;
    const filled = boxes.map((box) => (sharedArea(box, word) > 0 ? cellsFilled(box, word) : []));
    const fullest = word.cells.map((_, cell) =>
      Math.max(0, ...boxes.filter((_, i) => filled[i].length === 1 && filled[i][0] === cell).map(areaOf)),
    );
    for (const [i, box] of boxes.entries()) {
      if (labels[i] || filled[i].length === 0) continue;
      const isWhole = filled[i].length > 1 || areaOf(box) > 0.66 * fullest[filled[i][0]];
      labels[i] = readable[w] > 0 && isWhole ? true : undefined;
    }
  }
  return labels;
}
