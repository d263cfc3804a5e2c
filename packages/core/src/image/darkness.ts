import { type GreyImage, greyImage, wordsOf } from "./grey.ts";
import { DARKEST_PAPER, type Paper, paperAt } from "./paper.ts";

/** Thresholds between paper and full ink. More of them cost time and find the same letters. */
export const LEVELS = 8;
/** The share of the page's ink contrast at which level 1 begins. */
const FAINTEST = 0.26;
/** Pixels over which the paper is taken as even: three words. */
const PATCH = 12;

/** The level of each grey on each paper, at 256 * paper + grey: a look-up has no branch to mispredict. */
const table = new Uint8Array(256 * 256);
const tabulated = new Uint8Array(256);

function tabulate(white: number, contrast: number): void {
  const depth = contrast * Math.max(white, 2 * DARKEST_PAPER);
  const limit = Math.floor(white - FAINTEST * depth);
  const gain = LEVELS / ((1 - FAINTEST) * depth);
  table.fill(0, 256 * white, 256 * white + 256);
  for (let grey = 0; grey < limit; grey++) table[256 * white + grey] = Math.min(LEVELS, 1 + (limit - grey) * gain);
  tabulated[white] = 1;
}

/** The paper's grey under each word of a row of patches. */
function whitesAlong(paper: Paper, y: number, whites: Uint8Array): void {
  for (let word = 0; word < whites.length; word += 3) {
    const white = paperAt(paper, 1 + 4 * word + PATCH / 2, y) | 0;
    if (!tabulated[white]) tabulate(white, paper.contrast);
    whites[word] = whites[word + 1] = whites[word + 2] = white;
  }
}

function darkenRow(greys: DataView, levels: DataView, start: number, whites: Uint8Array, words: number): void {
  for (let word = 0, at = start; word < words; word++, at = (at + 4) | 0) {
    const white = whites[word] << 8;
    const four = greys.getInt32(at, true);
    const low = table[white | (four & 255)] | (table[white | ((four >> 8) & 255)] << 8);
    const high = table[white | ((four >> 16) & 255)] | (table[white | (four >>> 24)] << 8);
    levels.setInt32(at, low | (high << 16), true);
  }
}

/**
 * Flattens the background: each pixel becomes 0 on paper, or a level up to LEVELS by how much darker it
 * is than the paper around it. The outermost pixels are 0, so that later stages need no bounds checks.
 */
export function darkness(image: GreyImage, paper: Paper): GreyImage {
  const { width, height } = image;
  const result = greyImage(width, height);
  const [greys, levels] = [wordsOf(image), wordsOf(result)];
  const words = (width + 1) >> 2;
  const whites = new Uint8Array(3 * Math.ceil(words / 3));
  tabulated.fill(0);
  for (let y = 1; y < height - 1; y++) {
    if (y % PATCH === 1) whitesAlong(paper, y + PATCH / 2, whites);
    darkenRow(greys, levels, y * width + 1, whites, words);
    // The last word may run over the edge, and up to two pixels into the next row.
    const end = (y + 1) * width;
    result.data[end - 1] = result.data[end] = 0;
    if (width > 1) result.data[end + 1] = 0;
  }
  return result;
}
