import { CAPITAL_HEIGHT, fitBaseline, fitXHeight, heightAt } from "../lines/baseline.ts";
import type { Models } from "../models/load.ts";
import { clamp, median, sum } from "../numeric/statistics.ts";
import { type LineEmissions, LineReader, type LineReading } from "../recognise/line-reader.ts";
import { STRIP } from "../recognise/network/strip.ts";
import { enclose, type Rect } from "../regions/boxes.ts";
import type { Point } from "../result.ts";
import { type Glyph, glyphRegions, heightOf } from "./glyphs.ts";
import { cutPatch, type Patch } from "./patch.ts";
import type { Octave } from "./picture.ts";

/** Glyphs to be read together, in their channel's pixels. The ends may lie beyond them, where letters gave no regions. */
export interface Run {
  glyphs: Glyph[];
  left: number;
  right: number;
  slope: number;
}

export interface ReadRun {
  /** In the channel's pixels. */
  baseline: Point[];
  xHeight: number;
  patch: Patch;
  emissions: LineEmissions;
  reading: LineReading;
}

/** Pixels. A run is cut from the smallest octave in which its x-height is still this. */
const LEAST_X_HEIGHT = 1.25 * STRIP.xHeight;
/** In x-heights: what is kept around a run, and above and below small letters, for dots and missed strokes. */
const [MARGIN, HEADROOM] = [0.25, 0.55];
/** A run read less clearly than this is cut again. */
const CLEAR = 0.97;
/** A letter's usual width, in its own heights. */
const USUAL_WIDTH = 0.76;
/** In letter heights: a foot further than this from a line is off it. */
const BEND = 0.13;

/** The letters and digits of a text. */
export function lettersOf(text: string): string {
  return text.replace(/[^\p{L}\d]/gu, "");
}

/** How many letters glyphs hold, by their widths. */
export function expectedLetters(glyphs: Glyph[]): number {
  return sum(glyphs.map((glyph) => Math.max(1, (glyph.right - glyph.left) / heightOf(glyph) / USUAL_WIDTH - 0.7)));
}

/** The network passes over what it cannot read, so a clear reading with letters missing is worth less. */
function worth({ text, posterior }: LineReading, expected: number): number {
  const count = lettersOf(text).length;
  return count === 0 ? -1 : posterior - 0.35 * Math.max(0, Math.log(expected / count));
}

/** Signs use faces far narrower and wider than books do. */
function stretchOf(glyphs: Glyph[]): number {
  const widths = glyphs.map((glyph) => (glyph.right - glyph.left) / heightOf(glyph)).filter((width) => width > 0.28);
  const width = widths.length >= 2 ? median(widths) : USUAL_WIDTH;
  return width > 1.6 ? 1 : clamp((USUAL_WIDTH / width) ** 0.8, 0.7, 1.8);
}

/** The feet of capitals on an arch or a wave: letters of one height that leave the straight line, but smoothly. */
function bentBaseline(glyphs: Glyph[], straight: Point[]): Point[] | undefined {
  const height = median(glyphs.map(heightOf));
  const feet = glyphs
    .filter((glyph, i) => Math.abs(heightOf(glyph) - height) < BEND * height && glyph.x > (glyphs[i - 1]?.x ?? 0))
    .map(({ x, bottom }): Point => [x, bottom]);
  if (feet.length < Math.max(5, 0.85 * glyphs.length)) return undefined;
  const isOn = (line: Point[], [x, y]: Point): boolean => Math.abs(heightAt(line, x) - y) < BEND * height;
  const isSmooth = feet.slice(1, -1).every((foot, i) => isOn([feet[i], feet[i + 2]], foot));
  return isSmooth && !feet.every((foot) => isOn(straight, foot)) ? feet : undefined;
}

/** A box in a run's strip, in its channel's pixels. Its top and bottom are those at its middle. */
export function fromStrip({ patch, reading: { path, step }, baseline, xHeight }: ReadRun, box: Rect): Rect {
  const [left, right] = [box.left, box.right].map((column) => (path.left + column * step + patch.left) / patch.zoom);
  const foot = heightAt(baseline, (left + right) / 2);
  const [top, bottom] = [box.top, box.bottom].map((row) => foot + ((row - STRIP.baseline) / STRIP.xHeight) * xHeight);
  return { left, top, right, bottom };
}

/** Reads runs of glyphs from one photograph. */
export class RunReader {
  readonly lines: LineReader;

  constructor(
    private readonly octaves: Octave[],
    models: Models,
  ) {
    this.lines = new LineReader(octaves[0].planes[0], { scale: 1 }, models.print);
  }

  /**
   * Letters of one height may be capitals or small, so a doubtful run is tried as both.
   * @param scale The photograph's pixels to one of the run's.
   */
  async read({ glyphs, left, right, slope }: Run, scale: number): Promise<ReadRun> {
    const { octaves, lines } = this;
    const regions = glyphRegions(glyphs);
    const members = [...glyphs.keys()];
    const straight = fitBaseline(regions, members, [], slope);
    const baseline = bentBaseline(glyphs, straight) ?? straight;
    const guess = Math.max(3, fitXHeight(regions, members, baseline, 1));
    const tallest = Math.max(...glyphs.map((glyph) => heightAt(baseline, glyph.x) - glyph.top));
    const takenForCapitals = median(glyphs.map(heightOf)) > 1.25 * guess && tallest < 1.7 * guess;

    const ink = enclose(glyphs);
    const beyond = Math.max(ink.left - left, right - ink.right, 0);
    const climb = Math.abs(slope) * beyond;
    const around = {
      left: left - MARGIN * guess,
      top: ink.top - (tallest < 1.6 * guess ? HEADROOM : MARGIN) * guess - climb,
      right: right + MARGIN * guess,
      bottom: ink.bottom + (beyond > 0 ? HEADROOM : MARGIN) * guess + climb,
    };
    const octave = octaves.findLast((other) => (guess * scale) / other.scale >= LEAST_X_HEIGHT) ?? octaves[0];
    const patch = cutPatch(octave, scale / octave.scale, around, glyphs);
    const { zoom } = patch;
    const placed = {
      left: Math.max(0, left * zoom - patch.left),
      right: Math.min(patch.width, right * zoom - patch.left),
      baseline: baseline.map(([x, y]): Point => [x * zoom - patch.left, y * zoom - patch.top]),
    };
    const readAt = async (xHeight: number): Promise<ReadRun> => {
      const path = { ...lines.pathOf({ ...placed, xHeight: xHeight * zoom }), stretch: stretchOf(glyphs) };
      const emissions = await lines.emit(path, false, patch);
      return { baseline, xHeight, patch, emissions, reading: lines.read(emissions) };
    };
    const expected = expectedLetters(glyphs);
    const first = await readAt(guess);
    if (worth(first.reading, expected) >= CLEAR) return first;
    const second = await readAt(takenForCapitals ? guess * CAPITAL_HEIGHT : 0.8 * guess);
    return worth(second.reading, expected) > worth(first.reading, expected) ? second : first;
  }
}
