/** The source itself, with its pages, outline, metadata and images as they are, and the text that it lacks. */
import { PDFArray, type PDFDict, PDFName } from "@cantoo/pdf-lib";
import type { Line } from "@galley/core/result";
import type { Bytes } from "../../bytes.ts";
import { drawnImages, opaqueSizes } from "../../decode/pdf/content.ts";
import { type Matrix, pageContent } from "../../decode/pdf/objects.ts";
import { PdfFile } from "../../decode/pdf/pdfium.ts";
import { openStructure } from "../../decode/pdf/structure.ts";
import { pageWords, pixelsToPage } from "../../decode/pdf/text.ts";
import { entry, resourcesOf } from "../../decode/pdf/values.ts";
import type { ExistingWord } from "../../decode/scan.ts";
import { isAlike, overlap } from "../../existing-text/compare.ts";
import type { ReadPage } from "../../result.ts";
import type { Order } from "../writer.ts";
import { type Changes, Copier } from "./copy.ts";
import { numbers, PdfWriter, ref } from "./file.ts";
import { Fonts } from "./fonts.ts";
import { withoutHiddenText } from "./hidden-text.ts";
import { writePicture } from "./picture-page.ts";
import { drawnSmall } from "./small-pictures.ts";
import { textLayer } from "./text-layer.ts";

/** The lines without the words that the page shows as text, and without those of a hidden layer that stays. */
function missingText(
  { lines, existingText }: ReadPage,
  existing: ExistingWord[],
): { lines: Line[]; keepsLayer: boolean } {
  const visible = existing.filter(({ hidden }) => !hidden);
  const unseen = lines.map((line) => {
    const near = visible.filter(({ box }) => overlap(box, line.box) > 0);
    return {
      ...line,
      words: line.words.filter(
        (word) => !near.some((other) => overlap(other.box, word.box) > 0 && isAlike(other.text, word.text)),
      ),
    };
  });
  if (existingText !== "kept") return { lines: unseen, keepsLayer: visible.length === existing.length };
  const layer = new Set(existing.filter(({ hidden }) => hidden).map(({ text, box }) => `${box} ${text}`));
  const added = unseen.map((line) => ({
    ...line,
    words: line.words.filter(({ text, box }) => !layer.delete(`${box} ${text}`)),
  }));
  // A word of the layer that the result lacks has been corrected.
  return layer.size === 0 ? { lines: added, keepsLayer: true } : { lines: unseen, keepsLayer: false };
}

interface Rewriting {
  file: PdfFile;
  pdf: PdfWriter;
  copier: Copier;
  fonts: Fonts;
  pdfDpi?: number;
}

/** What must change in a page's dictionary, with the streams that it then needs already written. */
async function changesTo(
  { file, pdf, copier, fonts, pdfDpi }: Rewriting,
  leaf: PDFDict,
  read: ReadPage,
): Promise<Changes> {
  const { number, width, height } = read;
  const opaque = opaqueSizes(await drawnImages(leaf));
  const { scan, existing, toPage } = await file.usePage(number, (pdfium, page) => {
    const { objects, scan } = pageContent(pdfium, page, opaque);
    return {
      scan,
      existing: pageWords(pdfium, page, objects, width, height),
      toPage: pixelsToPage(pdfium, page, width, height),
    };
  });
  const resources = resourcesOf(leaf);
  const ownFonts = entry(resources, "Font");
  let prefix = "Galley";
  while (String(ownFonts).includes(`/${prefix}`)) prefix += "X";

  if (pdfDpi && scan >= 0 && existing.every(({ hidden }) => hidden)) {
    const picture = await drawnSmall(file, number, read, { dpi: pdfDpi }, false);
    const [a, b, c, d, e, f] = toPage;
    const placement: Matrix = [a * width, b * width, -c * height, -d * height, e + c * height, f + d * height];
    const text = textLayer(read, toPage, fonts, prefix);
    const Resources = `<</XObject<</Scan ${ref(await writePicture(pdf, picture))}>>/Font<<${text.fonts}>>>>`;
    return { Resources, Contents: ref(pdf.compressed("", `q ${numbers(placement)} cm /Scan Do Q\n${text.content}`)) };
  }

  const { lines, keepsLayer } = missingText(read, existing);
  // A result from before layers were compared says nothing against a layer on a page where it found no text.
  const strips = !keepsLayer && (read.lines.length > 0 || read.existingText !== undefined);
  const text = textLayer({ ...read, lines }, toPage, fonts, prefix);
  if (!strips && !text.content) return {};
  let own: string[];
  if (strips) {
    const { content, forms } = await withoutHiddenText(leaf, scan);
    for (const [objectNumber, form] of forms) {
      const claimed = copier.claim(objectNumber);
      if (claimed)
        pdf.compressed(
          copier.entries(form.dict, { Length: undefined, Filter: undefined, DecodeParms: undefined }),
          form.content,
          claimed,
        );
    }
    own = [ref(pdf.compressed("", content))];
  } else {
    const contents = entry(leaf, "Contents");
    own = (contents instanceof PDFArray ? contents.asArray() : contents ? [leaf.get(PDFName.Contents)] : []).map(
      copier.syntax,
    );
  }
  // The page's own content goes between q and Q, so that its last transform does not move the text.
  const [before, after] = [pdf.stream("", Buffer.from("q\n")), pdf.compressed("", `\nQ\n${text.content}`)];
  return {
    Contents: `[${[ref(before), ...own, ref(after)].join(" ")}]`,
    Resources: `<<${copier.entries(resources, { Font: `<<${copier.entries(ownFonts)}${text.fonts}>>` })}>>`,
  };
}

export async function* fromPdf({ pages, options }: Order, source: Bytes): AsyncIterable<Uint8Array> {
  const file = new PdfFile(source);
  let close = (): void => {};
  try {
    const structure = await openStructure(source, file);
    close = structure.close;
    const pdf = new PdfWriter(structure.version);
    const rewriting = { file, pdf, copier: new Copier(structure, pdf), fonts: new Fonts(pdf), pdfDpi: options.pdfDpi };
    const { copier, fonts } = rewriting;
    for (const read of pages) {
      if (read.status === "failed") continue;
      file.trim();
      const objectNumber = await file.use((pdfium, document) =>
        pdfium.EPDFDoc_GetPageObjectNumberByIndex(document, read.number - 1),
      );
      const leaf = structure.page(objectNumber);
      const number = copier.claim(objectNumber);
      if (number) pdf.object(`<<${copier.entries(leaf, await changesTo(rewriting, leaf, read))}>>`, number);
      yield* pdf.take();
    }
    fonts.finish();
    const trailer = ["Root", "Info", "ID"].flatMap((key) => {
      const value = structure.trailer(key);
      return value ? [`/${key} ${copier.syntax(value)}`] : [];
    });
    yield* copier.flush();
    yield* pdf.finish(trailer.join(""));
  } finally {
    close();
    file.close();
  }
}
