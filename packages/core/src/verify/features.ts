/** The evidence on which a line is taken for text. */
import { heightAt } from "../lines/baseline.ts";
import { type Features, logit } from "../numeric/classifier.ts";
import { clamp, sum } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { Grid } from "../regions/grid.ts";

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

export const characterCount = ({ text }: ReadLine): number => count(text, /[\p{L}\p{N}]/gu);

/** What a line's shape and reading say by themselves. */
export function ownFeatures(line: ReadLine, usualXHeight: number): Features {
  const { log, log1p, max } = Math;
  const { text, words, foundXHeight: size, glyphs, search, left, right } = line;
  const printed = text.replaceAll(" ", "");
  const length = max(1, printed.length);
  const perCharacter = (of: (word: ReadLine["words"][number]) => number): number => sum(words.map(of)) / length;
  const width = max(1, right - left);
  return {
    posterior: logit(line.posterior),
    confidence: logit(perCharacter((word) => word.confidence * word.text.length)),
    sureCharacters: log1p(
      length * perCharacter((word) => (word.text.length > 2 ? word.confidence * word.text.length : 0)),
    ),
    expectedErrors: logit(
      Math.min(
        1,
        perCharacter((word) => word.errors),
      ),
    ),
    length: log(length),
    isSingle: Number(length === 1),
    wordLength: log(length / max(1, words.length)),
    letters: count(text, /\p{L}/gu) / length,
    capitals: count(text, /\p{Lu}/gu) / length,
    digits: count(text, /\p{N}/gu) / length,
    // Blots and scratches most often read as these.
    strokes: count(text, /[iIl1!|/jJ()[\]]/g) / length,
    stops: count(text, /[.,:;'‘’`·]/g) / length,
    rare: count(text, /[^\x20-\x7e\p{Ll}’„“”«»—]/gu) / length,
    variety: new Set(printed).size / Math.min(length, 16),
    repeats: sum((printed.match(/(.)\1{2,}/gu) ?? []).map((run) => run.length)) / length,
    size: clamp(log(size / usualXHeight), -2, 2.5),
    oddSize: Math.min(2, Math.abs(log(size / usualXHeight))),
    fewPixels: max(0, log(10 / size)),
    resized: log(line.xHeight / size),
    pitch: log(width / line.xHeight / (text.length + 0.7)),
    readWidth: Math.min(1.3, sum(words.map((word) => word.right - word.left)) / width),
    glyphsPerCharacter: glyphs > 0 ? log(glyphs / length) : 0,
    contrast: line.contrast,
    ascent: perCharacter((word) => word.ascent * word.text.length) / line.xHeight,
    descent: perCharacter((word) => word.descent * word.text.length) / line.xHeight,
    linked: (search?.linked ?? 0) / max(1, glyphs),
    energy: clamp((search?.energy.total ?? 0) / max(1, glyphs), -20, 5),
  };
}

/** A line with the probability that it is text. */
export interface Weighed {
  line: ReadLine;
  probability: number;
}

/** In x-heights: the spacing of the points that stand for a line, and how far its neighbourhoods reach. */
const SPACING = 4;
const NEAR = 5;
const FAR = 14;
const ALONG_ROW = 30;

/** The lines around a place. In a picture or along a torn edge, lines that read as nothing lie all around. */
export class Neighbourhood {
  private readonly xs: number[] = [];
  private readonly ys: number[] = [];
  private readonly owners: Weighed[] = [];
  private readonly grid: Grid;

  constructor(
    lines: Weighed[],
    private readonly xHeight: number,
  ) {
    for (const weighed of lines) {
      const { left, right, baseline } = weighed.line;
      const points = Math.ceil((right - left) / (SPACING * xHeight));
      for (let i = 0; i < points; i++) {
        const x = left + ((i + 0.5) * (right - left)) / points;
        this.xs.push(x);
        this.ys.push(heightAt(baseline, x));
        this.owners.push(weighed);
      }
    }
    this.grid = new Grid(this.xs, this.ys, this.xs.length, 2 * SPACING * xHeight);
  }

  featuresAround(line: ReadLine): Features {
    const { xs, ys, owners, grid } = this;
    const { left, right, baseline, foundXHeight } = line;
    const size = clamp(foundXHeight, this.xHeight, 3 * this.xHeight);
    const y = heightAt(baseline, (left + right) / 2);
    let [textNear, otherNear, textFar, otherFar, inRow, inColumn] = [0, 0, 0, 0, 0, 0];
    const found = grid.search(left - ALONG_ROW * size, y - FAR * size, right + ALONG_ROW * size, y + FAR * size);
    for (let at = 0; at < found; at++) {
      const i = grid.found[at];
      const { line: other, probability } = owners[i];
      if (other === line) continue;
      const down = Math.abs(ys[i] - y) / size;
      const distance = Math.max(down, (left - xs[i]) / size, (xs[i] - right) / size);
      const isAlike = other.foundXHeight < 1.5 * foundXHeight && foundXHeight < 1.5 * other.foundXHeight;
      if (down < 0.6 && isAlike) inRow += probability;
      if (distance > FAR) continue;
      textFar += probability;
      otherFar += 1 - probability;
      const offset = Math.min(Math.abs(other.left - left), Math.abs(other.right - right));
      if (down > 1.5 && isAlike && offset < 0.6 * size) inColumn += probability;
      if (distance > NEAR) continue;
      textNear += probability;
      otherNear += 1 - probability;
    }
    const { log1p } = Math;
    return {
      textNear: log1p(textNear),
      otherNear: log1p(otherNear),
      textFar: log1p(textFar),
      otherFar: log1p(otherFar),
      textInRow: log1p(inRow),
      textInColumn: log1p(inColumn),
    };
  }
}
