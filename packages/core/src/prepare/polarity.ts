import type { GreyImage } from "../image/grey.ts";
import { sampleText } from "../image/text-size.ts";
import { crop, invert, type View } from "../image/view.ts";
import type { Models } from "../models/load.ts";
import type { Rect } from "../regions/boxes.ts";
import { findRegions } from "../regions/find-regions.ts";
import { darkPanels } from "../regions/panels.ts";
import type { Stopwatch } from "../report/stopwatch.ts";
import { isLegible, type Oriented, orient, tryView } from "./orient.ts";

const MOST_PANELS = 12;

function paste(target: GreyImage, { data, width, height }: GreyImage, { left, top }: Rect): void {
  for (let y = 0; y < height; y++)
    target.data.set(data.subarray(y * width, (y + 1) * width), (top + y) * target.width + left);
}

/** Turns white-on-black headings and boxes positive, and finds the page's lines again if there were any. */
async function withPanelsInverted(oriented: Oriented, models: Models, watch: Stopwatch): Promise<Oriented> {
  const { view, groups: page, rotation } = oriented;
  const xHeight = page.xHeight * page.scale;
  let image: GreyImage | undefined;
  for (const panel of darkPanels(view.image, page).slice(0, MOST_PANELS)) {
    const positive = invert(
      crop(view.image, panel.left, panel.top, panel.right - panel.left, panel.bottom - panel.top),
    );
    const regions = findRegions(positive, xHeight, models.page.filter);
    const trial = await tryView({ ...view, image: positive }, regions, rotation, models, watch);
    if (trial.legible < 3.5 || !isLegible(trial)) continue;
    image ??= { ...view.image, data: new Uint8Array(view.image.data) };
    paste(image, positive, panel);
  }
  if (!image) return oriented;
  return tryView({ ...view, image }, findRegions(image, xHeight, models.page.filter), rotation, models, watch);
}

/** Finds the view of a page in which its text is upright and dark on light. */
export async function prepare(supplied: View, models: Models, watch: Stopwatch): Promise<Oriented> {
  const { xHeight, negative } = sampleText(supplied.image);
  if (!negative) return withPanelsInverted(await orient(supplied, xHeight, models, watch), models, watch);
  const inverted = await orient({ ...supplied, image: invert(supplied.image) }, xHeight, models, watch);
  // A dark picture or border can make a page seem a negative.
  const asGiven = isLegible(inverted) ? undefined : await orient(supplied, undefined, models, watch);
  return withPanelsInverted(asGiven && asGiven.legible >= inverted.legible ? asGiven : inverted, models, watch);
}
