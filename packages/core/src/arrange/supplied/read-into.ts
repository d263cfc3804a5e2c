import { inverseOf } from "../../image/affine.ts";
import type { View } from "../../image/view.ts";
import type { ReadLine } from "../../recognise/read-line.ts";
import { mapBlocks, type Zoning } from "../../zoning.ts";
import type { ArrangedBlock } from "../arrange.ts";
import type { ReadCutting } from "../cutting.ts";
import type { PageLayout } from "../page-layout.ts";
import { arrangeInto } from "./blocks.ts";
import { readSuppliedLines } from "./lines.ts";

export interface ZonedPage {
  view: View;
  /** In the supplied pixels. */
  size: { width: number; height: number };
  layout: PageLayout;
  read: ReadCutting;
}

/** Takes the place of `arrange` when the user supplies the page's blocks. `lines` has all that was read, inside them or not. */
export async function readInto(
  zoning: Zoning,
  found: ReadLine[],
  { view, size, layout, read }: ZonedPage,
): Promise<{ blocks: ArrangedBlock[]; lines: ReadLine[] }> {
  const toView = inverseOf(view.toSupplied);
  const blocks = mapBlocks(zoning.blocks, (x, y) =>
    toView((x * size.width) / zoning.width, (y * size.height) / zoning.height),
  );
  const lines = await readSuppliedLines(blocks, found, layout, read);
  return { blocks: arrangeInto(blocks, lines, layout), lines };
}
