import { PDFDocument, PDFName, PDFNumber, type PDFPageLeaf, StandardFonts } from "@cantoo/pdf-lib";
import type { Matrix } from "../../decode/pdf/objects.ts";
import { POINTS_PER_INCH } from "../../decode/pdf/plan.ts";
import type { Kind } from "../../decode/sniff.ts";
import { blamingSource, SOURCE_ERROR_CODES, SourceError } from "../../errors.ts";
import type { FailedPage } from "../../result.ts";
import { printedLines } from "../blocks.ts";
import type { Order } from "../writer.ts";
import { Fonts } from "./fonts.ts";
import { type Picture, pictures } from "./pictures.ts";
import { addTextLayer, numbers } from "./text-layer.ts";

/** Sets only the size of the paper, for a page that states no resolution. */
const ASSUMED_DPI = 300;
/** The longest side, in page units, that Acrobat opens. */
const LONGEST_SIDE = 14400;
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

/** Adds a page that shows a picture, and gives the transform from the picture's pixels, as shown, to the page. */
function addPicture(pdf: PDFDocument, picture: Picture, fallbackDpi: number): [PDFPageLeaf, Matrix] {
  const { context } = pdf;
  const { data, entries, orientation = 1, profile, resolution } = picture;
  const pixels = orientation > 4 ? [entries.Height, entries.Width] : [entries.Width, entries.Height];
  const dpi = resolution.dpi ?? fallbackDpi;
  const points = [dpi, resolution.verticalDpi ?? dpi].map(
    (density, axis) => (pixels[axis] * POINTS_PER_INCH) / density,
  );
  const unit = Math.ceil(Math.max(...points) / LONGEST_SIDE);
  const [width, height] = points.map((side) => side / unit);
  const page = pdf.addPage([width, height]).node;
  if (unit > 1) page.set(PDFName.of("UserUnit"), PDFNumber.of(unit));
  const colour = profile && {
    ColorSpace: ["ICCBased", context.register(context.flateStream(profile.data, { N: profile.channels }))],
  };
  const image = context.stream(data, { Type: "XObject", Subtype: "Image", ...entries, ...colour });
  page.setXObject(PDFName.of("Scan"), context.register(image));
  const placement = (ORIENTATIONS[orientation - 1] ?? ORIENTATIONS[0]).map(
    (value, i) => value * (i % 2 ? height : width),
  );
  page.addContentStream(context.register(context.stream(`q ${numbers(placement)} cm /Scan Do Q`)));
  return [page, [width / pixels[0], 0, 0, -height / pixels[1], 0, height]];
}

/** Keeps the place of a page whose image is lost, and says so on it. */
async function addNotice(pdf: PDFDocument, { number, error }: FailedPage): Promise<void> {
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  const notice = `Page ${number} could not be read: ${error.message}`.replace(/[^ -~]/g, "?");
  pdf.addPage([612, 792]).drawText(notice, { font, size: 12, x: 72, y: 720, maxWidth: 468 });
}

export async function fromImages(
  { pages, options }: Order,
  source: Buffer,
  kind: Exclude<Kind, "pdf">,
): Promise<PDFDocument> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const fonts = new Fonts(pdf.context);
  const pictureOf = pictures(source, kind);
  for (const page of pages) {
    // A page that failed for a reason of ours, such as a time limit, still shows its scan.
    const isLost = page.status === "failed" && SOURCE_ERROR_CODES.some((code) => code === page.error.code);
    const picture = isLost
      ? undefined
      : await blamingSource(() => pictureOf(page.number)).catch((error) => {
          if (page.status !== "failed" || !(error instanceof SourceError)) throw error;
        });
    if (picture) {
      const [leaf, toPage] = addPicture(pdf, picture, options.dpi ?? ASSUMED_DPI);
      if (page.status === "ok") addTextLayer(leaf, printedLines(page), toPage, fonts);
    } else await addNotice(pdf, page as FailedPage);
  }
  fonts.finish();
  return pdf;
}
