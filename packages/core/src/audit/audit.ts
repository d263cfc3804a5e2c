/** Accounts for the ink that no word covers. It looks at the page afresh, and knows nothing of what the filters dropped. */
import type { GreyImage } from "../image/grey.ts";
import { shrink } from "../image/shrink.ts";
import { rectBeforeTurn } from "../image/view.ts";
import { type Features, predict } from "../numeric/classifier.ts";
import { clamp, sum } from "../numeric/statistics.ts";
import { type ReadLine, type ReadWord, wordRect } from "../recognise/read-line.ts";
import { areaOf, enclose, overlap, type Rect, scaled, sharedArea } from "../regions/boxes.ts";
import classifiers from "./classifiers.json" with { type: "json" };
import { type Cluster, findClusters } from "./clusters.ts";
import { Company, type Weighed } from "./company.ts";
import { type Description, describer } from "./describe.ts";
import { cover, type EdgeMap, hasEdges, mapEdges } from "./edge-map.ts";
import type { Tones } from "./texture.ts";

/** Ink that no word covers, in the page's pixels. What is neither writing nor picture is noise, a rule or show-through. */
export interface Patch extends Rect, Tones {
  /** Probabilities. */
  writing: number;
  picture: number;
  /** How many characters it holds, if it is writing. */
  characters: number;
  /** Its blocks of the edge map, and all else that it was judged by. */
  blocks: number;
  features: Features;
}

type Judged = Patch & { cluster: Cluster };

/**
 * Pixels on a page's shorter side. Large type must not coarsen the audit until small print is lost, nor specks refine
 * it.
 */
const FEWEST_PIXELS = 800;
const MOST_PIXELS = 1500;
/** In x-heights. */
const SHORTEST_RULE = 5;
const SMALLEST_PICTURE = 4;
const WORD_MARGIN = 0.1;
/** Leader dots are no writing. */
const LEADER = /^[.·…]+$/;
/** A share of a page's uncovered ink. */
const LEAST_WRITTEN = 0.12;

/** The boxes of a line's words and its initial, on the page as it stands. */
export function inkOf(line: ReadLine, page: Omit<GreyImage, "data">): Rect[] {
  const rects = line.words.map((word) => wordRect(line, word));
  if (line.initial) rects.push(line.initial);
  const margin = WORD_MARGIN * line.xHeight;
  return rects.map(({ left, top, right, bottom }) =>
    rectBeforeTurn(
      { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin },
      line.turn,
      page,
    ),
  );
}

export class Audit {
  private readonly image: GreyImage;
  private readonly scale: number;
  /** The page's x-height, unless that is past belief: on a page with little text it may be an ornament's. */
  readonly xHeight: number;
  private last:
    | { words: Set<ReadWord>; map: EdgeMap; judge: (cluster: Cluster) => Judged; patches: Judged[] }
    | undefined;

  /** @param coarse The page at the scale that its letters were sought at, to spare shrinking it again. */
  constructor(
    private readonly page: GreyImage,
    xHeight: number,
    coarse: { working?: GreyImage; scale: number },
  ) {
    const shorter = Math.min(page.width, page.height);
    const finest = Math.floor(Math.min(shorter / MOST_PIXELS, Math.max(1, coarse.scale) + 1));
    this.scale = Math.max(1, Math.floor(clamp(coarse.scale, finest, shorter / FEWEST_PIXELS)));
    this.image = (this.scale === coarse.scale && coarse.working) || shrink(page, this.scale);
    this.xHeight = clamp(xHeight, 7 * this.scale, 24 * this.scale);
  }

  /** Whether the last call found any edge above the paper's grain where a line lies. */
  hasInkUnder(line: ReadLine): boolean {
    const map = this.last?.map;
    return !!map && inkOf(line, this.page).some((rect) => hasEdges(map, scaled(rect, 1 / this.scale)));
  }

  /**
   * The patches that these lines leave. When they add to those of the last call, only the patches that they touch are
   * looked at again.
   */
  patches(lines: ReadLine[]): Patch[] {
    const { image, scale, last } = this;
    const xHeight = this.xHeight / scale;
    const inkIn = (some: ReadLine[]): Rect[] =>
      some.flatMap((line) => inkOf(line, this.page)).map((rect) => scaled(rect, 1 / scale));
    const words = new Set(lines.flatMap((line) => line.words));
    if (last && [...last.words].every((word) => words.has(word))) {
      const added = inkIn(lines.filter((line) => line.words.some((word) => !last.words.has(word))));
      for (const rect of added) cover(last.map, rect);
      const isTouched = (patch: Judged): boolean => added.some((rect) => sharedArea(scaled(rect, scale), patch) > 0);
      const touched = new Set(last.patches.filter(isTouched));
      const within = [...touched].map(({ cluster }) => cluster);
      const others = last.patches.filter((patch) => !touched.has(patch));
      const isNew = (left: Cluster): boolean =>
        !others.some(({ cluster }) => sharedArea(cluster, left) === areaOf(cluster) && cluster.kind === left.kind);
      const remains = within.length > 0 ? findClusters(last.map, within).filter(isNew) : [];
      this.last = { ...last, words, patches: [...others, ...remains.map(last.judge)] };
      return this.last.patches;
    }
    const read = inkIn(lines);
    const map = mapEdges(image, read, SHORTEST_RULE * xHeight);
    const clusters = findClusters(map);
    const describe = describer(image, map, clusters, read, xHeight);
    const alone = new Map(clusters.map((cluster) => [cluster, weighAlone(describe(cluster))]));
    const company = new Company([...alone.values()], xHeight);
    const judge = (cluster: Cluster): Judged => {
      const weighed = alone.get(cluster) ?? weighAlone(describe(cluster));
      const { box, texture, features } = weighed;
      Object.assign(features, company.featuresAround(weighed));
      const writing = predict(classifiers.inContext, features);
      const isLarge = Math.min(box.right - box.left, box.bottom - box.top) > xHeight;
      const { left, top, right, bottom } = scaled(box, scale);
      const { blocks } = cluster;
      const picture = isLarge ? (1 - writing) * predict(classifiers.picture, features) : 0;
      const characters = writing > 0.01 ? blocks * predict(classifiers.characters, features) : 0;
      return {
        left,
        top,
        right,
        bottom,
        ground: texture.ground,
        ink: texture.ink,
        writing,
        picture,
        characters,
        blocks,
        features,
        cluster,
      };
    };
    this.last = { words, map, judge, patches: clusters.map(judge) };
    return this.last.patches;
  }
}

function weighAlone({ box, texture, features }: Description): Description & Weighed {
  return { box, texture, features, probability: predict(classifiers.alone, features) };
}

/**
 * The patches that are more likely writing than not. On a page without words, a few among much other ink are so by
 * chance.
 */
export function unreadWriting(patches: Patch[]): Patch[] {
  const writing = patches.filter((patch) => patch.writing >= 0.5);
  const blocksOf = (some: Patch[]): number =>
    sum(some.map(({ blocks, features }) => blocks * (1 - features.isFaint / 2)));
  const hasWords = patches.some(({ features }) => features.wordsOnPage > 0);
  return hasWords || blocksOf(writing) > LEAST_WRITTEN * blocksOf(patches) ? writing : [];
}

/** The patches of the page in grey, and the writing that only its hues show. */
export function withoutDoubles(inGrey: Patch[], inColour: Patch[]): Patch[] {
  const seen = unreadWriting(inGrey);
  return [
    ...inGrey,
    ...unreadWriting(inColour).filter((patch) => seen.every((other) => sharedArea(patch, other) === 0)),
  ];
}

/** The boxes of the words that were read, and that arranging has left out as slivers of the facing page. */
export function leftOut(read: ReadLine[], arranged: ReadLine[], page: GreyImage): Rect[] {
  const kept = new Set(arranged.flatMap(({ words }) => words));
  return read
    .map((line) => ({
      ...line,
      initial: undefined,
      words: line.words.filter((word) => !kept.has(word) && !LEADER.test(word.text)),
    }))
    .filter(({ words }) => words.length > 0)
    .map((line) => enclose(inkOf(line, page)));
}

/** Joins the patches of each picture. */
export function picturesOf(patches: Patch[], xHeight: number): Rect[] {
  let pictures: Rect[] = [];
  const touches = (a: Rect, b: Rect): boolean =>
    Math.min(overlap(a.left, a.right, b.left, b.right), overlap(a.top, a.bottom, b.top, b.bottom)) > -xHeight;
  for (const patch of patches.filter(({ picture }) => picture >= 0.5).sort((a, b) => b.blocks - a.blocks)) {
    const joined = enclose([patch, ...pictures.filter((picture) => touches(picture, patch))]);
    pictures = [...pictures.filter((picture) => !touches(picture, patch)), joined];
  }
  return pictures.filter(
    ({ left, top, right, bottom }) => Math.min(right - left, bottom - top) > SMALLEST_PICTURE * xHeight,
  );
}
