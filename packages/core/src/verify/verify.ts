/** Decides which lines are text, as the recognition stage of Neumann and Matas does, with two trained classifiers. */
import type { PageLayout } from "../arrange/page-layout.ts";
import { bandOf } from "../lines/text-line.ts";
import { type Features, logit, predict } from "../numeric/classifier.ts";
import { clamp, median, sum } from "../numeric/statistics.ts";
import type { ReadLine } from "../recognise/read-line.ts";
import { enclose, overlap, type Rect } from "../regions/boxes.ts";
import { Grid } from "../regions/grid.ts";
import classifiers from "./classifiers.json" with { type: "json" };
import { characterCount, Neighbourhood, ownFeatures, type Weighed } from "./features.ts";

export interface Verdict extends Weighed {
  features: Features;
}

/** Under a half, since an error that shows is better than a gap. */
const LEAST_PROBABILITY = 0.4;
/** Letters. A line of so many tells of the page that it is on. */
const LONG = 8;

/** The first classifier: the probability that a line is text, on its own evidence. */
export function weigh(line: ReadLine, usualXHeight: number): Verdict {
  const features = ownFeatures(line, usualXHeight);
  return { line, features, probability: line.text === "" ? 0 : predict(classifiers.alone, features) };
}

const foundBand = (line: ReadLine, x?: number): Rect => bandOf({ ...line, xHeight: line.foundXHeight }, x);

/** Drops the same ink read twice: accents, raised figures or the halves of broken letters, as a line of their own. */
function withoutRepeats(verdicts: Verdict[], xHeight: number): Verdict[] {
  const bands = verdicts.map(({ line }) => foundBand(line));
  const middles = bands.map((band) => (band.left + band.right) / 2);
  const feet = bands.map((band) => band.bottom);
  const grid = new Grid(middles, feet, bands.length, 6 * xHeight);
  const repeats = new Set<number>();
  for (const [i, { line }] of verdicts.entries()) {
    if (repeats.has(i)) continue;
    const { left, right, foundXHeight: size } = line;
    const count = grid.search(left, bands[i].top - 2 * size, right, bands[i].bottom + 2 * size);
    for (const other of grid.found.subarray(0, count)) {
      if (other <= i) continue;
      const [band, inner] = [foundBand(line, middles[other]), bands[other]];
      const isInside = overlap(left, right, inner.left, inner.right) > 0.7 * (inner.right - inner.left);
      const shared = overlap(band.top - 0.55 * size, band.bottom + 0.2 * size, inner.top, inner.bottom);
      const isOwnLine = characterCount(verdicts[other].line) >= LONG && inner.bottom - inner.top < 0.5 * size;
      if (isInside && shared > 0.6 * (inner.bottom - inner.top) && !isOwnLine) repeats.add(other);
    }
  }
  return verdicts.filter((_, i) => !repeats.has(i));
}

/** The second classifier, which also weighs what lies around a line and how the rest of the page reads. */
export class Verifier {
  /** Every verdict given, for training. */
  readonly verdicts: Verdict[] = [];
  private readonly page: Features;
  private readonly contrast: number;
  private readonly text: Rect | undefined;
  private readonly marks: Grid;
  private readonly neighbourhood: Neighbourhood;

  /** @param weighed The lines of the first reading. */
  constructor(
    weighed: Verdict[],
    private readonly layout: Pick<PageLayout, "width" | "height" | "xHeight" | "marks">,
  ) {
    const { marks, xHeight } = layout;
    const rows = weighed.filter(({ line }) => line.glyphs >= LONG);
    const sure = weighed.filter(({ line, probability }) => probability > 0.7 && line.text.length >= LONG);
    this.page = {
      textOnPage: Math.log1p(
        Math.min(1000, sum(weighed.map(({ line, probability }) => probability * line.text.length))),
      ),
      rowsThatRead: (0.5 + sum(rows.map(({ probability }) => probability))) / (1 + rows.length),
      linesThatRead: (0.5 + sum(weighed.map(({ probability }) => probability))) / (1 + weighed.length),
      pageConfidence: median(rows.map(({ features }) => features.confidence)) || 0,
    };
    this.contrast = median(sure.map(({ line }) => line.contrast));
    this.text = sure.length > 0 ? enclose(sure.map(({ line }) => bandOf(line))) : undefined;
    const [xs, ys] = [marks.map(({ left }) => left), marks.map(({ top }) => top)];
    this.marks = new Grid(xs, ys, marks.length, 6 * xHeight);
    this.neighbourhood = new Neighbourhood(weighed, xHeight);
  }

  private placeOf(line: ReadLine): Features {
    const { width, height, xHeight } = this.layout;
    const { text } = this;
    const { left, top, right, bottom } = bandOf(line);
    const reach = 4 * xHeight;
    const area = (right - left + 2 * reach) * (bottom - top + 2 * reach);
    const marks = this.marks.search(left - reach, top - reach, right + reach, bottom + reach);
    const distance = (pixels = 0, most = 30): number => Math.log1p(clamp(pixels / xHeight, 0, most));
    return {
      ...this.neighbourhood.featuresAround(line),
      marksNear: Math.log1p((64 * xHeight * xHeight * marks) / area),
      margin: distance(Math.min(left, top, width - right, height - bottom), 6),
      besideText: distance(text && -overlap(left, right, text.left, text.right)),
      aboveOrBelowText: distance(text && -overlap(top, bottom, text.top, text.bottom)),
    };
  }

  /**
   * The lines that are text. They come longest first.
   * @param patch For a second reading: what the audit made of the patch, and where a line of it lies on the page.
   */
  verify(
    weighed: Verdict[],
    patch?: { writing: number; characters: number; onPage: (line: ReadLine) => ReadLine },
  ): Verdict[] {
    const inPatch = weighed.length > 0 ? sum(weighed.map(({ probability }) => probability)) / weighed.length : 0;
    const read = sum(weighed.map(({ line, probability }) => probability * line.text.length));
    const verdicts = weighed
      .filter(({ line }) => line.text !== "")
      .map(({ line, probability, features: own }): Verdict => {
        const features = {
          ...own,
          ...this.page,
          ...this.placeOf(patch ? patch.onPage(line) : line),
          alone: logit(probability),
          relativeContrast: patch ? 0 : Math.min(1.5, line.contrast / this.contrast) - 1 || 0,
          isSecondReading: Number(patch !== undefined),
          isTurned: Number(line.turn !== 0),
          patchWriting: patch ? logit(patch.writing) : 0,
          patchExplained: patch ? clamp(Math.log((1 + read) / (1 + patch.characters)), -3, 2) : 0,
          patchReads: patch ? inPatch : 0,
        };
        return { line, features, probability: predict(classifiers.inContext, features) };
      });
    for (const verdict of verdicts) this.verdicts.push(verdict);
    return withoutRepeats(
      verdicts.filter(({ probability }) => probability >= LEAST_PROBABILITY),
      this.layout.xHeight,
    );
  }
}
