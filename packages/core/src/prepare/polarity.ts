import { sampleText } from "../image/text-size.ts";
import { invert, type View } from "../image/view.ts";
import type { Models } from "../models/load.ts";
import { histogram, histogramQuantile } from "../numeric/statistics.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import { isLegible, type Oriented, orient } from "./orient.ts";
import { restore } from "./restore.ts";

const FEW_CHARACTERS = 3;

/** Finds the view of a page in which its text is upright and dark on light. */
async function upright(supplied: View, models: Models, watch: Stopwatch): Promise<Oriented> {
  const { xHeight, negative } = sampleText(supplied.image);
  if (!negative) return orient(supplied, xHeight, models, watch);
  const inverted = await orient({ ...supplied, image: invert(supplied.image) }, xHeight, models, watch);
  // A dark picture or border can make a page seem a negative.
  if (isLegible(inverted)) return inverted;
  const asGiven = await orient(supplied, undefined, models, watch);
  if (Math.max(asGiven.legible, inverted.legible) > FEW_CHARACTERS)
    return asGiven.legible >= inverted.legible ? asGiven : inverted;
  // Neither reads, so the ground is taken to be the commoner tone.
  const { data } = supplied.image;
  return histogramQuantile(histogram(data, 0, data.length, 101), 0.5) < 128 ? inverted : asGiven;
}

/** The first stage: the page upright, dark on light and cleared of what obscures it, with the lines that may be on it. */
export async function prepare(supplied: View, models: Models, watch: Stopwatch): Promise<Oriented> {
  return restore(await upright(supplied, models, watch), models, watch);
}
