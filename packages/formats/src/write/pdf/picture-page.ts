/** A page that shows one picture, with text behind it. */
import type { Matrix } from "../../decode/pdf/objects.ts";
import { POINTS_PER_INCH } from "../../decode/pdf/plan.ts";
import type { ReadPage } from "../../result.ts";
import { standardProfile } from "./archival.ts";
import { numbers, type PdfWriter, ref } from "./file.ts";
import type { Fonts } from "./fonts.ts";
import type { Picture } from "./pictures.ts";
import { type LayerLine, textLayer } from "./text-layer.ts";

/** Sets only the size of the paper, for a page that states no resolution. */
export const ASSUMED_DPI = 300;
/** The sides, in page units, that PDF/A allows and Acrobat opens. */
const [SHORTEST_SIDE, LONGEST_SIDE] = [3, 14400];
/** For Exif orientations 1 to 8, where a stored image's unit square goes in the page's. */
const ORIENTATIONS: Matrix[] = [
  [1, 0, 0, 1, 0, 0],
  [-1, 0, 0, 1, 1, 0],
  [-1, 0, 0, -1, 1, 1],
  [1, 0, 0, -1, 0, 1],
  [0, -1, -1, 0, 1, 1],
  [0, -1, 1, 0, 0, 1],
  [0, 1, 1, 0, 0, 0],
  [0, 1, -1, 0, 1, 0],
];

function syntaxOf(value: Picture["entries"][string]): string {
  if (typeof value !== "object") return typeof value === "string" ? `/${value}` : String(value);
  return Array.isArray(value) ? `[${value.join(" ")}]` : `<<${entriesOf(value)}>>`;
}

function entriesOf(entries: Record<string, Picture["entries"][string]>): string {
  return Object.entries(entries)
    .map(([key, value]) => `/${key} ${syntaxOf(value)}`)
    .join("");
}

/** The last profile of each file, which the next page most likely shares. */
const lastProfiles = new WeakMap<PdfWriter, { data: Buffer; number: number }>();

export async function writePicture(pdf: PdfWriter, { data, entries, profile: own }: Picture): Promise<number> {
  const { ColorSpace, ...rest } = entries;
  // The output intent is RGB, and PDF/A then allows no CMYK without a profile.
  const profile =
    own ?? (ColorSpace === "DeviceCMYK" ? { data: await standardProfile("cmyk"), channels: 4 } : undefined);
  if (!profile) return pdf.stream(`/Type/XObject/Subtype/Image${entriesOf(entries)}`, data);
  let last = lastProfiles.get(pdf);
  if (!last?.data.equals(profile.data))
    last = { data: profile.data, number: pdf.compressed(`/N ${profile.channels}`, profile.data) };
  lastProfiles.set(pdf, last);
  return pdf.stream(`/Type/XObject/Subtype/Image${entriesOf(rest)}/ColorSpace[/ICCBased ${ref(last.number)}]`, data);
}

export interface PictureSheet {
  picture: Picture;
  /** In the result's pixels, of which a small picture has fewer. */
  text?: Pick<ReadPage, "width" | "height" | "language" | "rotation"> & { lines: LayerLine[] };
  /** The resolution of a picture that states none. */
  dpi?: number;
}

/** Gives the page's object number. It is turned so that its text stands upright. */
export async function writePicturePage(
  pdf: PdfWriter,
  tree: number,
  fonts: Fonts,
  sheet: PictureSheet,
): Promise<number> {
  const { picture, text } = sheet;
  const { entries, orientation = 1, resolution } = picture;
  const pixels = orientation > 4 ? [entries.Height, entries.Width] : [entries.Width, entries.Height];
  const dpi = resolution.dpi ?? sheet.dpi ?? ASSUMED_DPI;
  const points = [dpi, resolution.verticalDpi ?? dpi].map(
    (density, axis) => (pixels[axis] * POINTS_PER_INCH) / density,
  );
  const unit = Math.ceil(Math.max(...points) / LONGEST_SIDE);
  const [width, height] = points.map((side) => Math.max(SHORTEST_SIDE, side / unit));
  const placement = (ORIENTATIONS[orientation - 1] ?? ORIENTATIONS[0]).map(
    (value, i) => value * (i % 2 ? height : width),
  );
  const layer = text && textLayer(text, [width / text.width, 0, 0, -height / text.height, 0, height], fonts, "Galley");
  const image = await writePicture(pdf, picture);
  const content = pdf.compressed("", `q ${numbers(placement)} cm /Scan Do Q\n${layer?.content ?? ""}`);
  const resources = `<</XObject<</Scan ${ref(image)}>>/Font<<${layer?.fonts ?? ""}>>>>`;
  const view = `${unit > 1 ? `/UserUnit ${unit}` : ""}${text?.rotation ? `/Rotate ${text.rotation}` : ""}`;
  const box = `/MediaBox[0 0 ${numbers([width, height])}]`;
  return pdf.object(`<</Type/Page/Parent ${ref(tree)}${box}${view}/Resources${resources}/Contents ${ref(content)}>>`);
}
