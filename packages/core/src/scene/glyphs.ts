import { scoreOf } from "../numeric/classifier.ts";
import { addRegion, emptyRegions, type Regions } from "../regions/boxes.ts";
import type { CharacterFilter } from "../regions/character-filter.ts";
import type { Appearance } from "./appearance.ts";
import { colourDistance } from "./picture.ts";

/** A stable region that may be a letter, or several that touch. */
export interface Glyph extends Appearance {
  /** The character filter's log-odds. */
  score: number;
}

export interface Glyphs {
  /** The vertices of the graph. */
  letters: Glyph[];
  /** Regions that the filter doubts or has a better copy of. They may still complete a line. */
  spares: Glyph[];
}

/** How far under the filter's threshold a spare may score. */
const SPARE_MARGIN = 4;
/** Nested regions are rivals for one letter unless the outer is this much taller, as a sign is than its text. */
const PLATE = 2.2;

/** Separate letters say more about a line than the same ones run together. */
function merit({ left, top, right, bottom, score }: Glyph): number {
  return score - 2 * Math.max(0, Math.log((right - left) / (bottom - top)));
}

/** Keeps the best-scoring region of each nest (after Neumann and Matas, 2012). */
function bestOfNests(regions: Appearance[], passed: Glyph[]): Set<number> {
  const chosen = new Set<number>();
  const holdsChosen = new Uint8Array(regions.length);
  for (const { place, top, bottom, parent } of passed.sort((a, b) => merit(b) - merit(a))) {
    if (holdsChosen[place]) continue;
    const rivals: number[] = [];
    for (let up = parent; up >= 0 && regions[up].bottom - regions[up].top < PLATE * (bottom - top); ) {
      rivals.push(up);
      up = regions[up].parent;
    }
    if (rivals.some((rival) => chosen.has(rival))) continue;
    chosen.add(place);
    for (const rival of rivals) holdsChosen[rival] = 1;
  }
  return chosen;
}

/** @param regions A channel's, by place. */
export function findGlyphs(regions: Appearance[], filter: CharacterFilter): Glyphs {
  const glyphs = regions.flatMap((region) => {
    const score = scoreOf(filter.units, region.features);
    return score < filter.threshold - SPARE_MARGIN ? [] : [{ ...region, score }];
  });
  const passed = glyphs.filter(({ score }) => score > filter.threshold);
  const chosen = bestOfNests(regions, passed);
  return {
    letters: glyphs.filter(({ place }) => chosen.has(place)),
    spares: glyphs.filter(({ place }) => !chosen.has(place)),
  };
}

export function heightOf({ top, bottom }: Glyph): number {
  return bottom - top;
}

export function contrastOf({ ink, ground }: Glyph): number {
  return 2 + colourDistance(ink, ground);
}

/** How much two glyphs' inks differ, in units of their contrast with the ground. */
export function inkDifference(a: Glyph, b: Glyph): number {
  return colourDistance(a.ink, b.ink) / Math.max(contrastOf(a), contrastOf(b));
}

export function glyphRegions(glyphs: Appearance[]): Regions {
  const regions = emptyRegions(glyphs.length);
  for (const glyph of glyphs) addRegion(regions, glyph, glyph.x, glyph.y);
  return regions;
}
