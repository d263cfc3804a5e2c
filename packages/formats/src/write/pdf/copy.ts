/** Copies objects from one PDF into another, with all that they refer to. */
import { hash } from "node:crypto";
import { PDFArray, PDFDict, PDFName, type PDFObject, PDFRawStream, PDFRef } from "@cantoo/pdf-lib";
import type { Structure } from "../../decode/pdf/structure.ts";
import { type PdfWriter, ref } from "./file.ts";

/** Entries to put in place of a dictionary's own, already in PDF's syntax. Undefined takes one out. */
export type Changes = Record<string, string | undefined>;

/** An object in PDF's syntax, with each reference as `renumber` gives it. */
export function syntaxOf(
  object: PDFObject | undefined,
  renumber: (objectNumber: number) => string,
  changesTo: (dict: PDFDict) => Changes = () => ({}),
): string {
  const inner = (value: PDFObject | undefined): string => syntaxOf(value, renumber, changesTo);
  if (object instanceof PDFRef) return renumber(object.objectNumber);
  if (object instanceof PDFArray) return `[${object.asArray().map(inner).join(" ")}]`;
  return object instanceof PDFDict ? `<<${entriesOf(object, changesTo(object), inner)}>>` : String(object ?? "null");
}

export function entriesOf(dict: PDFObject | undefined, changes: Changes, syntax: (value: PDFObject) => string): string {
  const own =
    dict instanceof PDFDict ? dict.entries().filter(([key]) => !Object.hasOwn(changes, String(key).slice(1))) : [];
  const changed = Object.entries(changes).filter(([, value]) => value !== undefined);
  return [
    ...own.map(([key, value]) => `${key} ${syntax(value)}`),
    ...changed.map(([key, value]) => `/${key} ${value}`),
  ].join("");
}

export class Copier {
  /** By their numbers in the source. */
  private readonly numbers = new Map<number, number>();
  private readonly waiting = new Set<number>();

  /**
   * @param changesTo Applied to every dictionary that is copied.
   * @param profiles The colour profiles that the new file has, by digest. Each scan of a volume brings the same one.
   */
  constructor(
    private readonly from: Structure,
    private readonly to: PdfWriter,
    private readonly changesTo?: (dict: PDFDict) => Changes,
    private readonly profiles?: Map<string, number>,
  ) {}

  /** Objects that it refers to are copied by `flush`. */
  readonly syntax = (object: PDFObject | undefined): string =>
    syntaxOf(object, (number) => ref(this.numberFor(number)), this.changesTo);

  entries(dict: PDFObject | undefined, changes: Changes = {}): string {
    return entriesOf(dict, { ...(dict instanceof PDFDict && this.changesTo?.(dict)), ...changes }, this.syntax);
  }

  /** Says that the caller writes this object itself, and gives its new number. Gives nothing if it is already written. */
  claim(objectNumber: number): number | undefined {
    const number = this.numberFor(objectNumber);
    return this.waiting.delete(objectNumber) ? number : undefined;
  }

  /** Copies each object that has been referred to, giving the file's next bytes after each. */
  *flush(): Iterable<Uint8Array> {
    for (const objectNumber of this.waiting) {
      const [object, number] = [this.from.object(objectNumber), this.claim(objectNumber)];
      if (object instanceof PDFRawStream) this.shareProfile(object);
      if (object instanceof PDFRawStream)
        this.to.stream(this.entries(object.dict, { Length: undefined }), object.contents, number);
      else this.to.object(this.syntax(object), number);
      yield* this.to.take();
    }
  }

  private shareProfile({ dict }: PDFRawStream): void {
    const space = this.profiles && dict.get(PDFName.of("ColorSpace"));
    const named = space instanceof PDFArray && String(space.get(0)) === "/ICCBased" ? space.get(1) : undefined;
    const profile = this.from.lookup(named);
    if (named instanceof PDFRef && profile instanceof PDFRawStream)
      this.numberFor(named.objectNumber, hash("sha256", profile.contents));
  }

  numberFor(objectNumber: number, digest?: string): number {
    let number = this.numbers.get(objectNumber) ?? (digest === undefined ? undefined : this.profiles?.get(digest));
    if (number === undefined) {
      number = this.to.reserve();
      this.waiting.add(objectNumber);
      if (digest) this.profiles?.set(digest, number);
    }
    this.numbers.set(objectNumber, number);
    return number;
  }
}
