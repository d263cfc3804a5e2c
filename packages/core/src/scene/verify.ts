import { scoreOf } from "../numeric/classifier.ts";
import { clamp, mean, median, sum } from "../numeric/statistics.ts";
import type { Language } from "../recognise/language/language.ts";
import { areaOf, overlap, type Rect, sharedArea } from "../regions/boxes.ts";
import { contrastOf, heightOf, inkDifference } from "./glyphs.ts";
import type { SceneModel, Units } from "./model.ts";
import { agreement } from "./overlap.ts";
import type { Proposal } from "./propose.ts";
import { expectedLetters, lettersOf } from "./read-run.ts";

/** A proposal as the verifier sees it. */
export interface Claim {
  box: Rect;
  /** Its letters and digits, in lower case. */
  letters: string;
  evidence: number[];
  /** Whether it is a known word, read the same alone and in its row. */
  confirmed: boolean;
}

/** The networks predict the square of a box's match with the true one. A word is reported when it passes this. */
const LEAST_MATCH = 0.25;
/** Words may share this much of the smaller one's area. */
const MOST_SHARED = 0.35;
/** Boxes that agree this well are the same word. */
const SAME = 0.8;
/** A confirmed word displaces a part of itself when it is expected to match this nearly as well. */
const NEARLY = 0.7;

function chanceOf(odds: number): number {
  return 1 / (1 + Math.exp(-odds));
}

function spread(values: number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2))) / centre;
}

function share(text: string, pattern: RegExp): number {
  return (text.match(pattern)?.length ?? 0) / Math.max(1, text.length);
}

/** The model's first languages are those that the verifier was trained with. */
const SIGN_LANGUAGES = 5;

function isKnown(word: string, languages: Language[]): boolean {
  return /^\p{L}+$/u.test(word) && languages.some(({ dictionary }) => dictionary.has(word));
}

/** What the regions and the search say of a proposal. */
function shapeEvidence({ glyphs, row, channel, inner, outer }: Proposal): number[] {
  const { width, height } = channel.octave.planes[0];
  const scores = glyphs.map((glyph) => glyph.score);
  const [first, last] = [glyphs[0], glyphs[glyphs.length - 1]];
  const size = median(glyphs.map(heightOf));
  const grouped = sum(row.groups.map((group) => group.members.length));
  return [
    Math.log(glyphs.length),
    Number(glyphs.length === 1),
    mean(scores),
    Math.min(...scores),
    Math.max(...scores),
    Math.min(first.score, last.score),
    mean(row.glyphs.map((glyph) => glyph.score)),
    Math.log(row.glyphs.length),
    grouped / row.glyphs.length,
    sum(row.groups.map((group) => group.energy.total)) / row.glyphs.length,
    inner,
    outer,
    Math.log(size / Math.sqrt(width * height)),
    Math.log((last.right - first.left + 1) / size),
    Math.log(mean(glyphs.map(contrastOf))),
    Math.min(1, Math.max(...glyphs.map((glyph, i) => inkDifference(glyph, glyphs[i - 1] ?? glyph)))),
    spread(glyphs.map((glyph) => glyph.stroke)),
    spread(glyphs.map(heightOf)),
    Math.abs(row.slope),
    Number(channel.plane > 0),
    Number(channel.surround !== undefined),
    Number(glyphs.some(({ left, top, right, bottom }) => Math.min(left, top, width - right, height - bottom) <= 1)),
  ];
}

/** What the recogniser says. A repeating texture reads as one or two thin letters, again and again. */
function readingEvidence({ glyphs, reading, beyond, heard }: Proposal, languages: Language[]): number[] {
  const letters = lettersOf(reading.text);
  const lower = letters.toLowerCase();
  const inContext = lettersOf(heard.text).toLowerCase();
  const knownLength = (word: string): number => (isKnown(word, languages) ? Math.min(word.length, 7) - 1 : 0);
  const cost = Math.min(6, ...languages.map(({ ngram }) => ngram.meanCost(` ${lower} `)));
  const surplus = Math.log(((1 - beyond) * letters.length) / expectedLetters(glyphs));
  return [
    reading.posterior,
    Math.log(1.01 - reading.posterior),
    Math.log(letters.length),
    clamp(surplus, -1, 1),
    Math.min(1, Math.abs(surplus)),
    Math.log(new Set(lower).size),
    share(letters, /[Iil1]/g),
    share(letters, /\d/g),
    share(letters, /\p{Lu}/gu),
    share(reading.text, /[^A-Za-z\d ]/g),
    share(reading.text, / /g),
    Number(/\p{Ll}\p{Lu}|\p{L}\d+\p{L}/u.test(letters)),
    knownLength(lower),
    cost,
    beyond,
    Number(beyond > 0),
    heard.fit,
    Number(inContext === lower),
    (1 - heard.fit) * knownLength(inContext),
    clamp(inContext.length - lower.length, -3, 3),
  ];
}

export function claimOf(proposal: Proposal, known: Language[]): Claim {
  const languages = known.slice(0, SIGN_LANGUAGES);
  const evidence = [...shapeEvidence(proposal), ...readingEvidence(proposal, languages)];
  const [letters, inContext] = [proposal.reading, proposal.heard].map(({ text }) => lettersOf(text).toLowerCase());
  return { box: proposal.box, letters, evidence, confirmed: letters === inContext && isKnown(letters, languages) };
}

/** For each claim: its own log-odds, and the best of those that repeat it, hold it, lie in it or stand near it. */
export function rivalry(claims: Claim[], verifier: Units): number[][] {
  const odds = claims.map(({ evidence }) => scoreOf(verifier, evidence));
  const chances = odds.map(chanceOf);
  const serious = [...claims.keys()].filter((i) => chances[i] > 0.03);
  const best = Math.max(0, ...serious.map((i) => chances[i]));
  return claims.map(({ box, letters }, i) => {
    let [same, sameText, wider, taller, inside, crossing, near] = [0, 0, 0, 0, 0, 0, 0];
    const height = box.bottom - box.top;
    for (const j of serious) {
      const other = claims[j].box;
      const shared = sharedArea(box, other);
      const otherHeight = other.bottom - other.top;
      if (j === i) continue;
      if (shared < MOST_SHARED * Math.min(areaOf(box), areaOf(other))) {
        const gap = -Math.min(
          overlap(box.left, box.right, other.left, other.right),
          overlap(box.top, box.bottom, other.top, other.bottom),
        );
        if (gap < 1.5 * height && Math.abs(Math.log(otherHeight / height)) < 0.6) near = Math.max(near, chances[j]);
      } else if (agreement(box, other) > 0.88) {
        same += chances[j];
        if (claims[j].letters === letters) sameText += chances[j];
      } else if (shared > 0.8 * areaOf(box)) {
        if (otherHeight > 1.5 * height) taller = Math.max(taller, chances[j]);
        else wider = Math.max(wider, chances[j]);
      } else if (shared > 0.8 * areaOf(other)) inside = Math.max(inside, chances[j]);
      else crossing = Math.max(crossing, chances[j]);
    }
    return [odds[i], chances[i], Math.log1p(same), Math.log1p(sameText), wider, taller, inside, crossing, near, best];
  });
}

/** The claims to report, best first, each with the match that it is expected to make and the claims that repeat it. */
export function chooseClaims(
  claims: Claim[],
  { verifier, arbiter }: Pick<SceneModel, "verifier" | "arbiter">,
  least = LEAST_MATCH,
): { index: number; match: number; repeats: number[] }[] {
  const matches = rivalry(claims, verifier).map((features) => chanceOf(scoreOf(arbiter, features)));
  // A pictogram often reads as one letter, so a lone one must be likelier than not.
  const needed = (i: number): number => (claims[i].letters.length === 1 ? Math.max(least, 0.5) : least);
  const ranked = [...claims.keys()].filter((i) => matches[i] > needed(i)).sort((a, b) => matches[b] - matches[a]);
  // A word less its first or last letters reads just as clearly, and its regions are often cleaner.
  const isFragment = (i: number): boolean =>
    !claims[i].confirmed &&
    ranked.some(
      (j) =>
        claims[j].confirmed &&
        matches[j] > NEARLY * matches[i] &&
        claims[j].letters.length > claims[i].letters.length &&
        claims[j].letters.includes(claims[i].letters) &&
        sharedArea(claims[i].box, claims[j].box) > SAME * areaOf(claims[i].box),
    );
  const whole = ranked.filter((i) => !isFragment(i));
  const chosen: number[] = [];
  for (const i of whole) {
    const { box } = claims[i];
    const clashes = (j: number): boolean =>
      sharedArea(box, claims[j].box) > MOST_SHARED * Math.min(areaOf(box), areaOf(claims[j].box));
    if (!chosen.some(clashes)) chosen.push(i);
  }
  return chosen.map((index) => ({
    index,
    match: matches[index],
    repeats: whole.filter((i) => agreement(claims[i].box, claims[index].box) > SAME),
  }));
}
