/** Early print, with the lines that Galley finds on its scans and the transcribers' blocks. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import type { PageLayout } from "#core/arrange/page-layout";
import type { BoxLine } from "#core/arrange/pieces";
import { boxAround } from "#core/blocks";
import { inverseOf } from "#core/image/affine";
import type { Point } from "#core/result";
import type { LabelledPage, TrueLine } from "./labelled.ts";
import { filesIn, readTranscription } from "./transcribed.ts";

const SOURCE = "OCR-D-GT-VD-SBB";
/** Works that have pages in a measuring set. */
const MEASURED =
  /^(AyrmThes|BrenBreu|abdipre|aepidisp|busmexpo|emmeprac|berirev|briedefra|buchdas|goskeinf|hackherz|herbdulc)/;
/** Every nth of the other works is kept out too. */
const KEPT_OUT = 8;

export interface Found {
  lines: BoxLine[];
  layout: PageLayout;
  /** Where the points (0, 0), (1, 0) and (0, 1) lie in the scan. */
  affine: Point[];
}

/** The middle of a line's outline, where its small letters are. */
function bandOf(polygon: Point[], skew: number): Pick<TrueLine, "left" | "top" | "right" | "bottom"> {
  const [left, top, width, height] = boxAround(polygon);
  const half = Math.max(height / 2, height - Math.abs(skew) * width) / 3;
  return { left, right: left + width, top: top + height / 2 - half, bottom: top + height / 2 + half };
}

/** @param find Reads a scan. What it gives is kept in `cache`. */
export async function earlyPrint(
  clones: string,
  cache: string,
  find: (scan: string) => Promise<Found>,
): Promise<LabelledPage[]> {
  mkdirSync(cache, { recursive: true });
  const scans = filesIn(join(clones, SOURCE), /OCR-D-IMG_\d+\.tif$/);
  const workOf = (scan: string): string => basename(join(scan, "../.."));
  const works = [...new Set(scans.map(workOf))].filter((work) => !MEASURED.test(work));
  const pages: LabelledPage[] = [];
  for (const name of scans) {
    const file = name.replaceAll("OCR-D-IMG", "OCR-D-GT-PAGE").replace(/tif$/, "xml");
    if (!existsSync(file)) continue;
    const kept = join(cache, `${workOf(name)}-${basename(name)}.bin`);
    if (!existsSync(kept)) writeFileSync(kept, serialize(await find(name)));
    const { lines, layout, affine }: Found = deserialize(readFileSync(kept));
    const [origin, across, down] = affine;
    const toView = inverseOf(
      (x, y) =>
        [0, 1].map(
          (axis) => origin[axis] + x * (across[axis] - origin[axis]) + y * (down[axis] - origin[axis]),
        ) as Point,
    );
    const truth = readTranscription(file).lines.map(({ block, text, polygon }) => {
      return {
        block,
        text,
        ...bandOf(
          polygon.map(([x, y]) => toView(x, y)),
          layout.skew,
        ),
      };
    });
    const isKeptOut = (works.indexOf(workOf(name)) + 1) % KEPT_OUT === 0;
    if (truth.length > 0)
      pages.push({ source: SOURCE, name, isKeptOut, lines, layout, truth, mergesParagraphs: false });
  }
  return pages;
}
