import { heightAt } from "../lines/baseline.ts";
import { clamp, mean, median } from "../numeric/statistics.ts";
import { enclose, overlap, type Rect, scaled } from "../regions/boxes.ts";
import type { Channel } from "./channels.ts";
import { type Glyph, heightOf } from "./glyphs.ts";
import type { Units } from "./model.ts";
import type { Octave } from "./picture.ts";
import { fromStrip, lettersOf, type ReadRun, type RunReader } from "./read-run.ts";
import { type Row, slopeOf } from "./rows.ts";
import { gapOdds, type Span, spanOf, splitRow } from "./spaces.ts";
import { isTexture } from "./texture.ts";

/** A word of the recogniser's reading of a whole row, in the channel's pixels. */
interface Heard extends Rect {
  text: string;
  confidence: number;
}

/** A span that has been read. Channels and doubtful gaps give several for one word. */
export interface Proposal extends Span, ReadRun {
  channel: Channel;
  row: Row;
  /** In the photograph's pixels. */
  box: Rect;
  /** The share of its width that lies beyond its glyphs. */
  beyond: number;
  /** The word of the whole row's reading that is most like it, and the share of their joint width that both take. */
  heard: { text: string; confidence: number; fit: number };
}

/** In letter heights: how far past a row's ends the recogniser looks for letters that gave no regions. */
const LOOK_BEYOND = 2.2;
/** In x-heights: ink must reach this far past the glyphs to be such a letter, and no letter is taller or deeper than this. */
const LEAST_BEYOND = 0.3;
const [ASCENT, DESCENT] = [1.45, 0.42];
/**
 * In pixels of a photograph up to 800 long, and more in proportion for large text. A region ends halfway down its blurred edge, and the rest of that edge is ink too.
 * The people who labelled ICDAR 2003 left a little more before a word than after it.
 */
const BLUR = { before: 1.5, after: 0.8 };
const DOTTED = /[ijà-ž]/;
const RISES = /[^acemnorsuvwxzgpqy]/;
const SINKS = /[gjpqy]/;

/** Whether glyphs are worth the network's time. */
function isPromising(glyphs: Glyph[]): boolean {
  return mean(glyphs.map((glyph) => glyph.score)) + 1.2 * Math.log(glyphs.length) > -1.2;
}

/** A word's box: that of its glyphs, with the dots, accents and missed strokes that its reading calls for. */
function inkOf(glyphs: Glyph[], left: number, right: number, read: ReadRun): Rect {
  const { baseline, xHeight, reading } = read;
  const own = enclose(glyphs);
  const ink = { ...own, left, right };
  const letters = lettersOf(reading.text);
  const seen = fromStrip(read, enclose(reading.words.map((word) => word.box)));
  const foot = heightAt(baseline, (seen.left + seen.right) / 2);
  const isWider = left < own.left || right > own.right;
  // Capitals that were read at the size of small letters have nothing above them.
  const mayRise = DOTTED.test(letters) || (isWider && /\p{Ll}/u.test(letters) && RISES.test(letters));
  if (mayRise) ink.top = Math.min(ink.top, Math.max(seen.top, foot - ASCENT * xHeight));
  if (isWider && SINKS.test(letters))
    ink.bottom = Math.max(ink.bottom, Math.min(seen.bottom, foot + DESCENT * xHeight));
  return ink;
}

function withBlur(box: Rect, { planes: [{ width, height }], scale }: Octave): Rect {
  const { left, top, right, bottom } = scaled(box, scale);
  const unit = clamp((scale * Math.max(width, height)) / 800, 1, Math.max(1, (bottom - top) / 20));
  const [before, after] = [unit * BLUR.before, unit * BLUR.after];
  return { left: left - before, top: top - before, right: right + after, bottom: bottom + after };
}

function likest(words: Heard[], left: number, right: number): Proposal["heard"] {
  return words
    .map(({ text, confidence, ...word }) => {
      const joint = Math.max(right, word.right) - Math.min(left, word.left);
      return { text, confidence, fit: overlap(left, right, word.left, word.right) / joint };
    })
    .reduce((best, word) => (word.fit > best.fit ? word : best), { text: "", confidence: 0, fit: 0 });
}

/** The words that a row may hold: by its gaps, and by where the recogniser hears words begin and end. */
export async function proposeWords(
  row: Row,
  { channel, glyphs: letters }: { channel: Channel; glyphs: Glyph[] },
  spacer: Units,
  reader: RunReader,
): Promise<Proposal[]> {
  const { glyphs } = row;
  const { scale } = channel.octave;
  const odds = gapOdds(row, spacer);
  const spans = splitRow(glyphs, odds).filter((span) => isPromising(span.glyphs) && !isTexture(span.glyphs, letters));
  if (spans.length === 0) return [];

  const whole = enclose(glyphs);
  const reach = LOOK_BEYOND * median(glyphs.map(heightOf));
  const context = await reader.read({ ...row, left: whole.left - reach, right: whole.right + reach }, scale);
  const heard = context.reading.words
    .filter(({ text }) => lettersOf(text) !== "")
    .map(({ text, confidence, box }): Heard => ({ text, confidence, ...fromStrip(context, box) }));
  for (const word of heard) {
    const start = glyphs.findIndex(({ x }) => x > word.left);
    const end = glyphs.findLastIndex(({ x }) => x < word.right) + 1;
    if (start < 0 || end <= start) continue;
    const tight = spanOf(glyphs, odds, start, end);
    if (isTexture(tight.glyphs, letters)) continue;
    const least = LEAST_BEYOND * context.xHeight;
    const left = word.left < tight.left - least && lettersOf(word.text[0]) ? word.left : tight.left;
    const right = word.right > tight.right + least && lettersOf(word.text.slice(-1)) ? word.right : tight.right;
    for (const span of [tight, { ...tight, left, right }]) {
      if (!spans.some((other) => other.left === span.left && other.right === span.right)) spans.push(span);
    }
  }

  const proposals: Proposal[] = [];
  for (const span of spans) {
    const { left, right } = span;
    const read = await reader.read(
      { ...span, slope: span.glyphs.length >= 5 ? slopeOf(span.glyphs) : row.slope },
      scale,
    );
    const { length } = lettersOf(read.reading.text);
    if (length === 0 || (length > 3 && isPattern(read.reading.text))) continue;
    const own = enclose(span.glyphs);
    proposals.push({
      ...span,
      ...read,
      channel,
      row,
      box: withBlur(inkOf(span.glyphs, left, right, read), channel.octave),
      beyond: 1 - (own.right - own.left) / (right - left),
      heard: likest(heard, left, right),
    });
  }
  return proposals;
}

/** Screens and ornaments read as one letter over and over. Roman numerals repeat too, but not for long. */
function isPattern(text: string): boolean {
  const letters = text.replace(/[^\p{L}\d]/gu, "");
  const rest = letters.replace(/([^\dIXCMixc])\1{2,}/gu, "");
  return rest.length < 0.5 * letters.length || (/(\D)\1{5}/.test(letters) && new Set(letters).size <= 4);
}
