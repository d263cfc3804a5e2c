/** Which file of earlier OCR belongs to which source. Paths have forward slashes, and their letter case is ignored. */
import { posix } from "node:path";
import { hasSourceExtension } from "@galley/formats";

/** The richest first. Text comes last, since it often lacks the breaks between pages. */
const ENDINGS = [
  ".alto.xml",
  "_alto.xml",
  ".page.xml",
  ".xml",
  ".alto",
  ".hocr",
  ".hocr.html",
  ".html",
  ".xhtml",
  ".htm",
  ".gt.txt",
  ".txt",
];
/** Folders that say what a file is, and not which page it is of. */
const KIND_FOLDER =
  /^(alto|page|pagexml|h?ocr|xml|te?xt|fulltext|images?|img|scans?|tiff?s?|jpe?gs?|jp2|masters?|ocr-d-.*)$/;

export interface EarlierFile {
  path: string;
  isMarkup: boolean;
}

interface Candidate extends EarlierFile {
  folder: string;
  rank: number;
}

function keyOf(path: string): { folder: string; file: string } {
  const parts = path.normalize("NFC").toLowerCase().split("/");
  const file = parts.pop() as string;
  return {
    folder: parts
      .filter((part) => !KIND_FOLDER.test(part))
      .map((part) => `/${part}`)
      .join(""),
    file,
  };
}

const stemOf = (file: string): string => (hasSourceExtension(file) ? posix.parse(file).name : file);

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(item);
}

export class EarlierFiles {
  /** By their path less its ending, and by each tail of that. */
  private readonly byPlace = new Map<string, Candidate[]>();
  private readonly byEnd = new Map<string, Candidate[]>();
  /** Likewise where sources lie, and how many have each tail. */
  private readonly sourcesAt = new Set<string>();
  private readonly sourcesEnding = new Map<string, number>();

  constructor(paths: Iterable<string>, sources: Iterable<string>) {
    for (const path of paths) {
      const { folder, file } = keyOf(path);
      const ending = ENDINGS.filter((end) => file.endsWith(end)).sort((a, b) => b.length - a.length)[0];
      if (!ending || file.startsWith("._")) continue;
      const candidate = { path, folder, rank: ENDINGS.indexOf(ending), isMarkup: !ending.endsWith(".txt") };
      const place = `${folder}/${file.slice(0, -ending.length)}`;
      append(this.byPlace, place, candidate);
      for (const end of endsOf(place)) append(this.byEnd, end, candidate);
    }
    for (const source of sources) {
      const { folder, file } = keyOf(source);
      this.sourcesAt.add(`${folder}/${stemOf(file)}`);
      for (const end of endsOf(`${folder}/${stemOf(file)}`))
        this.sourcesEnding.set(end, (this.sourcesEnding.get(end) ?? 0) + 1);
    }
  }

  /** The files that may hold a whole source, or with `page` that page alone, the best first. */
  of(source: string, page?: number): EarlierFile[] {
    const { folder, file } = keyOf(source);
    const stem = stemOf(file);
    const numbers = [1, 2, 3, 4, 5, 6].map((digits) => String(page).padStart(digits, "0"));
    const suffixes = page ? numbers.flatMap((n) => [`.p${n}`, `_${n}`, `-${n}`, `_p${n}`, `/${n}`]) : [""];
    const names = [file, stem].flatMap((name) => suffixes.map((suffix) => name + suffix));
    const exact = names.flatMap((name) => this.byPlace.get(`${folder}/${name}`) ?? []);
    if (exact.length) return ranked(exact);

    // The two trees may start at different depths. A name such as 0001 is taken only where no other source could mean it.
    for (const end of endsOf(`${folder}/${stem}`)) {
      if (this.sourcesEnding.get(end) !== 1) break;
      const above = end.slice(0, -stem.length);
      const lookUp = above === `${folder}/` ? this.byEnd : this.byPlace;
      const found = names
        .flatMap((name) => lookUp.get(above + name) ?? [])
        .filter((each) => !this.sourcesAt.has(`${each.folder}/${stem}`));
      if (found.length) return new Set(found.map((each) => each.folder)).size === 1 ? ranked(found) : [];
    }
    return [];
  }
}

/** `/a/b/c`, `/b/c` and `/c`. */
function endsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(index));
}

function ranked(candidates: Candidate[]): EarlierFile[] {
  return [...new Set(candidates)].sort((a, b) => a.rank - b.rank);
}
