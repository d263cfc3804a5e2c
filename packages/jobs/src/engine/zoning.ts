/** A supplied layout, fitted to the page that it describes. */
import type { Zoning } from "@galley/core/read-page";
import type { Scan } from "@galley/formats/decode";
import { decodeText, parseZoning, type ZonedPage } from "@galley/formats/truth";
import { SourceFailure } from "@galley/storage";
import type { LayoutFile } from "../plan.ts";

/** How far the page's shape may differ from the image's, and its blocks stand out past its edges. */
const MISFIT = 0.02;
const OVERHANG = 1.2;

/** The last file stays parsed, since its next page is the likeliest request. */
let current: { sha256: string; pages: ZonedPage[] } | undefined;

const refusal = ({ uri }: LayoutFile, cause: string): SourceFailure =>
  new SourceFailure("layout", `its layout ${uri} cannot be used: ${cause}`);

function pagesOf(file: LayoutFile): ZonedPage[] {
  try {
    if (current?.sha256 !== file.sha256) current = { sha256: file.sha256, pages: parseZoning(decodeText(file.bytes)) };
    return current.pages;
  } catch (error) {
    throw refusal(file, (error as Error).message);
  }
}

/** @param decode Called only for a file that does not state its page's size. @throws SourceFailure */
export async function zoningOf(
  file: LayoutFile,
  number: number,
  pageCount: number,
  decode: () => Promise<Scan>,
): Promise<Zoning> {
  const pages = pagesOf(file);
  const inTurn = file.page !== undefined ? pages[0] : pages.length === pageCount ? pages[number - 1] : undefined;
  const page = inTurn ?? (pages.length <= pageCount ? pages.find((one) => (one.number ?? 1) === number) : undefined);
  if (!page)
    throw refusal(file, `it describes ${pages.length} of the source's ${pageCount} pages, and not page ${number}`);
  const { width, height, unit, blocks } = page;
  // Some vendors give the page in pixels and its blocks in 1200ths of an inch.
  const overhanging = blocks.filter(({ outline }) =>
    outline.some(([x, y]) => x > OVERHANG * width || y > OVERHANG * height),
  );
  if (width > 0 && height > 0 && !(unit && overhanging.length > 0.3 * blocks.length)) return page;
  const scan = await decode();
  if (!unit) return { blocks, width: scan.width, height: scan.height };
  if (!scan.dpi) throw refusal(file, "it is not in pixels and gives no page size, and the image states no resolution");
  return { blocks, width: scan.width / scan.dpi / unit, height: scan.height / (scan.verticalDpi ?? scan.dpi) / unit };
}

/** @throws SourceFailure when the layout is that of another image, or of this one before it was cropped or turned. */
export function checkFit(
  file: LayoutFile,
  zoning: Zoning,
  image: Pick<Scan, "width" | "height" | "dpi" | "verticalDpi">,
): void {
  const misfit = (stretch: number): number =>
    Math.abs((zoning.width * image.height * stretch) / (zoning.height * image.width) - 1);
  if (Math.min(misfit(1), misfit((image.dpi ?? 1) / (image.verticalDpi ?? image.dpi ?? 1))) <= MISFIT) return;
  const size = ({ width, height }: Pick<Zoning, "width" | "height">): string =>
    `${Math.round(width)} x ${Math.round(height)}`;
  throw refusal(file, `it describes a page of ${size(zoning)}, and the image is ${size(image)}`);
}
