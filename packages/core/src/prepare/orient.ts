import { turn, type View } from "../image/view.ts";
import { hasPassage, shareSideBySide } from "../lines/neighbours.ts";
import type { Models } from "../models/load.ts";
import { sum } from "../numeric/statistics.ts";
import { findRegions, type PageRegions } from "../regions/find-regions.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import type { PageReading } from "../result.ts";
import { weigh } from "../verify/verify.ts";
import { type Segmentation, segment } from "./segment.ts";

type Rotation = PageReading["rotation"];

export interface Oriented extends Segmentation {
  rotation: Rotation;
  /** Characters of the lines that were tried that read with confidence, and all their characters. */
  legible: number;
  tried: number;
}

const TRIAL_LINES = 6;
/** In x-heights. */
const LONGEST_TRIAL = 110;
const MANY_LETTERS = 6000;
/** So few letters cost little to try both ways. */
const FEW_LETTERS = 600;
/** Shares of the trial's characters: enough to settle the matter at once, too few to go on with, and the least for a turn. */
const PLAINLY_UPRIGHT = 0.6;
const ILLEGIBLE = 0.35;
const TURNS_A_PAGE = 0.2;
/** A turn must do better by this factor and these characters, since figures and specks read as something either way up. */
const beats = (turned: number, upright: number): boolean => turned > 1.4 * upright + 3;

/** Reads a few of the longest lines. */
async function trial(
  { lines, reader, groups }: Segmentation,
  upsideDown: boolean,
): Promise<Pick<Oriented, "legible" | "tried">> {
  const result = { legible: 0, tried: 0 };
  for (const line of lines.slice(0, TRIAL_LINES)) {
    const length = line.right - line.left;
    const share = Math.min(1, (LONGEST_TRIAL * line.xHeight) / length);
    const read = await reader.sample(share < 1 ? { ...line, right: line.left + share * length } : line, upsideDown);
    const { words } = read;
    const sure = sum(words.map(({ text, confidence }) => (text.length > 1 ? text.length * confidence : 0)));
    result.legible += sure * weigh(read, groups.xHeight * groups.scale).probability;
    result.tried += Math.max(0.5 * share * line.glyphs, sum(words.map(({ text }) => text.length)));
  }
  return result;
}

export function isLegible({ legible, tried }: Oriented): boolean {
  return legible > ILLEGIBLE * tried;
}

/** Finds the lines in a view, and tries how they read. */
export async function tryView(
  view: View,
  regions: PageRegions,
  rotation: Rotation,
  models: Models,
  watch: Stopwatch,
): Promise<Oriented> {
  const segmented = await segment(view, regions, models, watch);
  const result = { ...segmented, rotation, ...(await trial(segmented, false)) };
  watch.lap("recognise");
  return result;
}

/** Finds which way up the page is: letters sit closer than lines do, and upright lines read best. */
export async function orient(
  supplied: View,
  expected: number | undefined,
  models: Models,
  watch: Stopwatch,
): Promise<Oriented> {
  const { filter } = models.page;
  const first = findRegions(supplied.image, expected, filter);
  const tried = new Map<Rotation, Oriented>();
  const attempt = async (rotation: Rotation): Promise<Oriented> => {
    const known = tried.get(rotation);
    if (known) return known;
    const view = rotation === 0 ? supplied : turn(supplied, rotation);
    const regions: PageRegions = rotation === 0 ? first : findRegions(view.image, first.xHeight * first.scale, filter);
    const oriented = await tryView(view, regions, rotation, models, watch);
    tried.set(rotation, oriented);
    return oriented;
  };
  const eitherWayUp = async (rotation: 0 | 90): Promise<Oriented> => {
    const upright = await attempt(rotation);
    if (
      upright.legible >= PLAINLY_UPRIGHT * upright.tried ||
      !beats((await trial(upright, true)).legible, upright.legible)
    )
      return upright;
    const over = await attempt(rotation === 0 ? 180 : 270);
    return beats(over.legible, upright.legible) ? over : upright;
  };

  const best = async (): Promise<Oriented> => {
    const sideBySide = shareSideBySide(first.letters, first.xHeight);
    const likelier = await eitherWayUp(sideBySide < 0.4 ? 90 : 0);
    // Thousands of letters that cannot agree on a direction are no text.
    if (sideBySide > 0.75 || first.letters.count > MANY_LETTERS || (isLegible(likelier) && likelier.legible > 30))
      return likelier;
    // Among a picture's blots, the other way is worth a try only if a caption seems to run that way.
    const isPicture = first.hasScreen || first.letters.count > FEW_LETTERS;
    if (isPicture && !hasPassage(first.letters, first.xHeight, sideBySide < 0.4 ? 1 : -1)) return likelier;
    const other = await eitherWayUp(sideBySide < 0.4 ? 0 : 90);
    const [level, sideways] = sideBySide < 0.4 ? [other, likelier] : [likelier, other];
    return beats(sideways.legible, level.legible) ? sideways : level;
  };
  // Only text that reads can turn a page. Another script reads as nonsense, and by chance less badly upside down.
  const found = await best();
  return found.rotation === 0 || (found.legible > Math.min(40, TURNS_A_PAGE * found.tried) && found.legible > 3)
    ? found
    : attempt(0);
}
