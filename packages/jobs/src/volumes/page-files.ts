/** The files of a volume that stay with each source, and how its METS refers to them. */
import { posix, sep } from "node:path";
import { type Format, isPerPage, outputName, type PlacedPage, pageId, printable } from "@galley/formats";
import type { MetsFile, MetsPage } from "@galley/formats/write";
import { type Delivery, inFolder, isS3, isSourceFault, nativePath, splitS3 } from "@galley/storage";
import { inspect } from "../results/existing-files.ts";
import type { JobContext } from "../results/read-pages.ts";
import { deliverStored } from "../results/stale.ts";
import { withResult } from "../results/stored.ts";
import type { Member } from "./contents.ts";
import { placeOf } from "./parts.ts";

function encoded(path: string): string {
  return Buffer.from(nativePath(path))
    .toString("latin1")
    .replace(/[^\w./~-]/g, (byte) => `%${Buffer.from(byte, "latin1").toString("hex").toUpperCase()}`);
}

/** Relative where both lie on one disk or in one bucket, so that a delivery can be moved whole. */
export function hrefOf(metsUri: string, uri: string): string {
  const isUrl = (location: string): boolean => /^[a-z][a-z0-9+.-]+:\/\//i.test(location);
  const homeOf = (location: string): string =>
    isS3(location) ? splitS3(location).bucket : isUrl(location) ? location : "";
  const pathOf = (location: string): string =>
    isS3(location) ? `/${splitS3(location).key}` : location.replaceAll(sep, "/");
  if (homeOf(metsUri) === homeOf(uri)) return encoded(posix.relative(posix.dirname(pathOf(metsUri)), pathOf(uri)));
  if (isS3(uri)) return `s3://${homeOf(uri)}${encoded(pathOf(uri))}`;
  return isUrl(uri) ? printable(uri) : `file://${encoded(pathOf(uri))}`;
}

/**
 * Writes a source's files with its place in the volume, and describes its pages for the METS. The checksums are of the
 * files as they lie, which someone may have corrected.
 */
export async function writePageFiles(
  context: JobContext,
  { out, formats, output }: Delivery,
  member: Member,
  metsUri: string,
  faults: Error[],
): Promise<MetsPage[]> {
  const { name, stored, resultUri } = member;
  const pages = [...member.faults].map(([number, fault], index) => ({
    number,
    label: placeOf(member, index).label,
    fault: fault?.message,
  }));
  if (!stored) return pages.map((page) => ({ ...page, files: [] }));
  const { source } = stored.head;
  for (const format of formats) {
    const { position, label } = placeOf(member, 0);
    const placed = { ...output, ...(format === "alto" && { place: { position, label } }) };
    await withResult(context.store, resultUri, (open) =>
      deliverStored(
        context,
        { out, formats: [format], output: placed },
        member,
        { ...open, faults: member.faults },
        false,
      ),
    ).catch((error) => {
      if (!isSourceFault(error)) throw error;
      faults.push(error);
    });
  }
  const image: MetsFile = {
    use: "MASTER",
    href: hrefOf(metsUri, member.moved ?? source.uri),
    bytes: source.bytes,
    sha256: source.sha256,
  };
  const described = new Map<string, MetsFile | undefined>();
  const pointer = async (format: Format, number: number): Promise<MetsPage["files"]> => {
    const uri = inFolder(out, outputName(name, format, output, source.pageCount ?? pages.length, number));
    if (!described.has(uri)) {
      const found = await inspect(context.store, uri);
      const use = format === "alto" ? "FULLTEXT" : "DOWNLOAD";
      described.set(uri, found && { use, href: hrefOf(metsUri, uri), bytes: found.bytes, sha256: found.sha256 });
    }
    const file = described.get(uri);
    const isPart = pages.length > 1 && !isPerPage(format, output);
    return file ? [{ file, part: isPart ? pageId({ name }, { number } as PlacedPage) : undefined }] : [];
  };
  const whole: MetsPage[] = [];
  for (const { number, ...page } of pages) {
    const files: MetsPage["files"] = [{ file: image }];
    for (const format of formats) files.push(...(await pointer(format, number)));
    whole.push({ ...page, files });
  }
  return whole;
}
