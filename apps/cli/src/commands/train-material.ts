/** A user's images with their transcriptions, for `train` and `eval`. */

import { counted, warn } from "@galley/command";
import type { KnownLine } from "@galley/core/learn";
import { cutOutLine, locateLine } from "@galley/core/learn";
import { type Document, openDocument } from "@galley/formats/decode";
import { decodeText, fitToImage, pairTranscriptions, parseLayout, type Transcribed } from "@galley/formats/truth";
import type { Store } from "@galley/storage";
import {
  inFolder,
  isSourceFault,
  parseLocation,
  pathBelow,
  SourceFailure,
  STATE_FOLDER,
  UsageError,
} from "@galley/storage";

/** Locations, with the image's path below its folder as `name`. */
export type Item = Transcribed & { name: string };

/** A fault that already names its file. */
class FileFault extends SourceFailure {}

/** Pixels. Anything taller, or much taller than wide, is no image of a line. */
const TALLEST_LINE = 1000;

export class Material {
  /** What could not be used, and why. Each has been reported. */
  readonly problems: string[] = [];

  constructor(readonly store: Store) {}

  report(problem: string): void {
    this.problems.push(problem);
    warn(`left out: ${problem}`);
  }

  async list(inputs: string[]): Promise<Item[]> {
    const items: Item[] = [];
    for (const folder of new Set(inputs.map(parseLocation))) {
      const paths: string[] = [];
      for await (const { uri, unreadable } of this.store.list(folder)) {
        const path = pathBelow(folder, uri) as string;
        if (path.split("/").includes(STATE_FOLDER)) continue;
        if (unreadable) this.report(unreadable);
        else paths.push(path);
      }
      const { pairs, untranscribed } = pairTranscriptions(paths);
      if (pairs.length === 0) {
        throw new UsageError(
          `${folder} is not a folder of images with transcriptions, such as a.png with a.gt.txt or a.xml, nor one of results corrected in the console`,
        );
      }
      if (untranscribed.length > 0)
        warn(`${counted(untranscribed.length, "image")} without a transcription, such as ${untranscribed[0]}`);
      const at = (path?: string): string | undefined => path && inFolder(folder, path);
      for (const { image, text, layout, boxes } of pairs) {
        items.push({
          name: image,
          image: inFolder(folder, image),
          text: at(text),
          layout: at(layout),
          boxes: at(boxes),
        });
      }
    }
    return items;
  }

  /** Runs `use` on a file's bytes, and blames that file for a fault that names no other. */
  async open<T>(uri: string, use: (bytes: Buffer) => T | Promise<T>): Promise<T> {
    const bytes = await this.store.read(uri);
    try {
      if (!bytes) throw new SourceFailure("missing", "there is no such file");
      return await use(bytes);
    } catch (error) {
      throw isSourceFault(error) && !(error instanceof FileFault)
        ? new FileFault(error.code, `${uri}: ${error.message}`)
        : error;
    }
  }

  parse<T>(uri: string, use: (text: string) => T | Promise<T>): Promise<T> {
    return this.open(uri, (bytes) => use(decodeText(bytes)));
  }

  /** One item's fault costs that item only. */
  async each<T>(items: Item[], use: (item: Item) => Promise<T[]>): Promise<T[]> {
    const all: T[][] = [];
    for (const item of items) {
      await use(item).then(
        (some) => all.push(some),
        (error) => {
          if (!isSourceFault(error)) throw error;
          this.report(error.message);
        },
      );
    }
    return all.flat();
  }

  /** Gives the pages of an image to `use`, one at a time. */
  pages<T>(image: string, use: (document: Document, number: number) => Promise<T>): Promise<T[]> {
    return this.open(image, async (bytes) => {
      const document = await openDocument(bytes);
      const results: T[] = [];
      try {
        for (let number = 1; number <= document.pageCount; number++) results.push(await use(document, number));
      } finally {
        document.close();
      }
      return results;
    });
  }

  /** The lines of a page with ALTO or PAGE, or the one line of an image with a text file. */
  async lines({ image, text, layout }: Item): Promise<KnownLine[]> {
    if (layout) return this.outlinedLines(image, layout);
    if (!text) return [];
    const line = (await this.parse(text, (content) => content)).trim();
    if (line === "") throw new FileFault("empty", `${text}: it is empty`);
    if (/[\r\n]/.test(line))
      throw new FileFault("page", `${text}: it has several lines, and a page needs ALTO or PAGE to say where they are`);
    return this.pages(image, async ({ page, pageCount: count }) => {
      const scan = await page(1);
      if (count > 1 || scan.height > Math.min(TALLEST_LINE, 4 * scan.width))
        throw new SourceFailure("page", "it is not an image of one line");
      return { name: image, text: line, ...locateLine(scan.image, line) };
    });
  }

  private async outlinedLines(image: string, layout: string): Promise<KnownLine[]> {
    const pages = await this.parse(layout, parseLayout);
    const found = await this.pages(image, async ({ page, pageCount: count }, number) => {
      if (count !== pages.length)
        throw new SourceFailure("pages", `it has ${counted(count, "page")}, and ${layout} has ${pages.length}`);
      const scan = await page(number);
      const { width, height } = scan.image;
      return fitToImage(pages[number - 1], scan.image, scan).flatMap(({ id, text, box, baseline }, i) => {
        const name = `${layout}, ${id || `line ${i + 1}`}`;
        const inside = box && {
          left: Math.max(0, box.left),
          top: Math.max(0, box.top),
          right: Math.min(width, box.right),
          bottom: Math.min(height, box.bottom),
        };
        if (inside && inside.right > inside.left && inside.bottom > inside.top) {
          return [
            { name, text, page: `${image} ${number}`, ...locateLine(cutOutLine(scan.image, inside, baseline), text) },
          ];
        }
        this.report(`${name}: it has no outline of a line on the page`);
        return [];
      });
    });
    return found.flat();
  }
}
