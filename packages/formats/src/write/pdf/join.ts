/** Joins the searchable PDFs of a volume's sources, holding one at a time. */
import { PDFArray, PDFDict, PDFName, type PDFObject, PDFRawStream, PDFRef } from "@cantoo/pdf-lib";
import type { Bytes } from "../../bytes.ts";
import { Structure } from "../../decode/pdf/structure.ts";
import { decoded, entry, inherited, listed } from "../../decode/pdf/values.ts";
import { type About, finishDocument } from "./archival.ts";
import { type Changes, Copier } from "./copy.ts";
import { PdfWriter, ref, textString } from "./file.ts";
import { Fonts } from "./fonts.ts";
import { noticeSheet } from "./notice.ts";
import { writePicturePage } from "./picture-page.ts";

const INHERITED = ["Resources", "MediaBox", "CropBox", "Rotate"];

/** A PDF that Galley wrote, or the words on a page that keeps the place of a missing one. */
export type VolumePart = { label?: string } & (
  | {
      pdf: Bytes;
      title: string;
      /** The pages to take, where the file has others too. */
      numbers: number[];
    }
  | { notice: string }
);

/** The leaves of a tree of pages or names, in order, with their object numbers. */
function* leavesOf(
  from: Structure,
  node: PDFObject | undefined,
  seen = new Set<PDFObject | undefined>(),
): Iterable<[number, PDFDict]> {
  const dict = from.lookup(node);
  if (!(dict instanceof PDFDict) || seen.has(node)) return;
  seen.add(node);
  const kids = entry(dict, "Kids");
  if (kids instanceof PDFArray) for (const kid of kids.asArray()) yield* leavesOf(from, kid, seen);
  else yield [node instanceof PDFRef ? node.objectNumber : 0, dict];
}

/** Names would clash between sources, so each link and bookmark is given its destination outright. */
function namedDestinations(from: Structure, root: PDFObject | undefined): Map<string, PDFObject | undefined> {
  const named = new Map<string, PDFObject | undefined>();
  const add = (name: PDFObject | undefined, value: PDFObject | undefined): unknown =>
    named.set(textOf(name) ?? "", entry(value, "D") ?? value);
  for (const [, leaf] of leavesOf(from, entry(entry(root, "Names"), "Dests"))) {
    const pairs = listed(entry(leaf, "Names"));
    for (let i = 0; i < pairs.length; i += 2) add(pairs[i], pairs[i + 1]);
  }
  const plain = entry(root, "Dests");
  if (plain instanceof PDFDict) for (const [name, value] of plain.entries()) add(name, from.lookup(value));
  return named;
}

const textOf = (value: PDFObject | undefined): string | undefined => (value as PDFName | undefined)?.decodeText?.();

function isGalleyPdfA(root: PDFObject | undefined): boolean {
  const metadata = entry(root, "Metadata");
  return (
    metadata instanceof PDFRawStream &&
    /<pdf:Producer>Galley .*<pdfaid:part>2</s.test(Buffer.from(decoded(metadata)).toString())
  );
}

interface Bookmark {
  number: number;
  entries: string;
}

function writeOutline(pdf: PdfWriter, bookmarks: Bookmark[]): string {
  if (bookmarks.length === 0) return "";
  const root = pdf.reserve();
  const link = (key: string, index: number): string =>
    bookmarks[index] ? `/${key} ${ref(bookmarks[index].number)}` : "";
  for (const [i, { number, entries }] of bookmarks.entries()) {
    pdf.object(`<<${entries}/Parent ${ref(root)}${link("Prev", i - 1)}${link("Next", i + 1)}>>`, number);
  }
  pdf.object(
    `<</Type/Outlines/Count ${bookmarks.length}${link("First", 0)}${link("Last", bookmarks.length - 1)}>>`,
    root,
  );
  return `/Outlines ${ref(root)}`;
}

/** A source of several pages gets a bookmark, with its own bookmarks below it. */
export async function* joinPdfs(
  parts: AsyncIterable<VolumePart>,
  about: Omit<About, "isArchival">,
): AsyncIterable<Uint8Array> {
  const pdf = new PdfWriter();
  const [tree, fonts] = [pdf.reserve(), new Fonts(pdf)];
  const [pages, labels, bookmarks]: [number[], Map<number, string>, Bookmark[]] = [[], new Map(), []];
  const shared = new Map<string, number>();
  let isArchival = true;
  for await (const part of parts) {
    if (part.label) labels.set(pages.length, part.label);
    if ("notice" in part) {
      pages.push(await writePicturePage(pdf, tree, fonts, await noticeSheet(part.notice)));
      continue;
    }
    const from = new Structure(part.pdf);
    const root = from.lookup(from.trailer("Root"));
    isArchival &&= isGalleyPdfA(root);
    const named = namedDestinations(from, root);
    const changesTo = (dict: PDFDict): Changes => {
      const key = String(entry(dict, "S")) === "/GoTo" ? "D" : "Dest";
      const name = textOf(entry(dict, key));
      return name === undefined ? {} : { [key]: named.has(name) ? copier.syntax(named.get(name)) : undefined };
    };
    const copier: Copier = new Copier(from, pdf, changesTo, shared);
    const all = [...leavesOf(from, (root as PDFDict).get(PDFName.of("Pages")))];
    const taken = all.filter((_, i) => all.length === part.numbers.length || part.numbers.includes(i + 1));
    // A link to a page that is left out must not bring that page and its tree along.
    for (const [number] of all) copier.claim(number);
    const first = pages.length;
    for (const [number, page] of taken) {
      const own = INHERITED.map((key) => [key, inherited(page, key) && copier.syntax(inherited(page, key))]);
      const entries = copier.entries(page, {
        ...Object.fromEntries(own),
        Parent: ref(tree),
        StructParents: undefined,
        B: undefined,
      });
      pages.push(pdf.object(`<<${entries}>>`, copier.numberFor(number)));
    }
    const outline = (root as PDFDict).get(PDFName.of("Outlines"));
    const hasOutline =
      outline instanceof PDFRef && entry(from.lookup(outline), "First") && entry(from.lookup(outline), "Last");
    if (taken.length > 1 || hasOutline) {
      const number = (hasOutline && copier.claim(outline.objectNumber)) || pdf.reserve();
      const children = hasOutline ? copier.entries(from.lookup(outline), { Type: undefined }) : "";
      bookmarks.push({ number, entries: `/Title${textString(part.title)}/Dest[${ref(pages[first])}/Fit]${children}` });
    }
    yield* copier.flush();
    yield* pdf.take();
  }
  fonts.finish();
  const ranges = pages.flatMap((_, i) => {
    const label = labels.get(i);
    return label
      ? [`${i}<</P${textString(label)}>>`]
      : i === 0 || labels.has(i - 1)
        ? [`${i}<</S/D/St ${i + 1}>>`]
        : [];
  });
  const entries = writeOutline(pdf, bookmarks) + (labels.size > 0 ? `/PageLabels<</Nums[${ranges.join(" ")}]>>` : "");
  yield* await finishDocument(pdf, tree, pages, { ...about, isArchival }, entries);
}
