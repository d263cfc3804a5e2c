import { scoreOf } from "../numeric/classifier.ts";
import { median, quantile } from "../numeric/statistics.ts";
import { enclose } from "../regions/boxes.ts";
import { type Glyph, heightOf, inkDifference } from "./glyphs.ts";
import type { Units } from "./model.ts";
import { colourDistance } from "./picture.ts";
import type { Row } from "./rows.ts";

/** A run of a row's glyphs that may be a word. */
export interface Span {
  glyphs: Glyph[];
  left: number;
  right: number;
  /** The log-odds of a word's end: at the likeliest gap inside it, and at the less likely of its two ends. */
  inner: number;
  outer: number;
}

/** A row is split at each of these log-odds, so that the recogniser can decide the doubtful gaps. */
const SPLITS = [0, -1.6, 1.6];
/** The log-odds given to a row's ends, and to the inside of a lone glyph. */
const SURE = 5;

/** For each gap of a row, what tells a space, or the edge of a pictogram or frame, from the gap between letters. */
export function gapFeatures({ glyphs, slope }: Row): number[][] {
  const height = median(glyphs.map(heightOf));
  let reach = glyphs[0].right;
  const gaps = glyphs.slice(1).map((glyph) => {
    const gap = Math.max(-0.2, (glyph.left - reach) / height);
    reach = Math.max(reach, glyph.right);
    return gap;
  });
  // Where boxes overlap, as in italics or after a T, the centroids still show the spacing.
  const strides = glyphs.slice(1).map((b, i) => {
    const a = glyphs[i];
    return (b.x - a.x - (a.right - a.left + b.right - b.left) / 2) / height;
  });
  const stroke = median(glyphs.map((glyph) => glyph.stroke)) / height;
  const width = median(glyphs.map(({ left, right }) => right - left)) / height;
  const typical = median(glyphs.map((glyph) => glyph.score));
  return gaps.map((gap, i) => {
    const [a, b] = [glyphs[i], glyphs[i + 1]];
    const others = [...gaps.slice(Math.max(0, i - 5), i), ...gaps.slice(i + 1, i + 6)];
    const usual = others.length > 0 ? quantile(others, 0.45) : 0.12;
    const beside = Math.max(gaps[i - 1] ?? usual, gaps[i + 1] ?? usual);
    const rise = slope * (b.x - a.x);
    return [
      Math.min(gap, 1.2),
      Math.min(gap - usual, 0.8),
      Math.log((Math.max(0, gap) + 0.06) / (Math.max(0, usual) + 0.06)),
      Math.log((Math.max(0, gap) + 0.06) / (Math.max(0, beside) + 0.06)),
      Math.min(strides[i] - median(strides), 0.8),
      Math.min(gap / Math.min(width, 1), 2),
      stroke,
      Math.log(glyphs.length),
      Number(i === 0 || i === gaps.length - 1),
      Math.log(heightOf(b) / heightOf(a)),
      Math.abs(b.top - a.top - rise) / height,
      Math.abs(b.bottom - a.bottom - rise) / height,
      Math.min(1, inkDifference(a, b)),
      Math.min(1, colourDistance(a.ground, b.ground) / 100),
      Math.abs(Math.log(a.stroke / b.stroke)),
      Math.min(a.score, b.score),
      Math.min(a.score, b.score) - typical,
      Math.min(a.right - a.left, b.right - b.left) / height,
    ];
  });
}

/** The log-odds that a word begins at each glyph of a row, and that one ends after the last. */
export function gapOdds(row: Row, spacer: Units): number[] {
  return [SURE, ...gapFeatures(row).map((features) => scoreOf(spacer, features)), SURE];
}

export function spanOf(row: Glyph[], odds: number[], start: number, end: number): Span {
  const glyphs = row.slice(start, end);
  const { left, right } = enclose(glyphs);
  const inner = Math.max(-SURE, ...odds.slice(start + 1, end));
  return { glyphs, left, right, inner, outer: Math.min(SURE, odds[start], odds[end]) };
}

/** The runs of a row that may be words. They overlap where a gap is doubtful. */
export function splitRow(row: Glyph[], odds: number[]): Span[] {
  const spans = new Map<string, Span>();
  for (const least of SPLITS) {
    for (let start = 0, end = 1; end < odds.length; end++) {
      if (odds[end] <= least) continue;
      spans.set(`${start} ${end}`, spanOf(row, odds, start, end));
      start = end;
    }
  }
  return [...spans.values()];
}
