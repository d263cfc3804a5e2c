import { type ComparedWord, type Comparison, compareReadings } from "@galley/core/learn";
import type { Models } from "@galley/core/models";
import { pageCountOf } from "@galley/formats";
import type { Page } from "@galley/formats/result";
import { parseEarlierOcr } from "@galley/formats/truth";
import { type OpenResult, paced, resultLocation, withResult } from "@galley/jobs";
import { archiveKind, inFolder, isSourceFault, pathBelow, STATE_FOLDER, type Store, UsageError } from "@galley/storage";
import { pMapIterable } from "p-map";
import { correctorOf } from "../corrections/stored.ts";
import { type EarlierFile, EarlierFiles } from "./match.ts";

/** The expected errors must differ by this many characters for either reading to be called better. */
const LEAST_MARGIN = 0.1;

export type Verdict = "galley" | "earlier" | "same";

/** A page has either a comparison or a note that says why not. A note without a page is about a whole source. */
export interface ComparedPage {
  name: string;
  page?: number;
  earlierFile?: string;
  comparison?: Comparison & { better: Verdict };
  note?: string;
  /** Whether the note is about a file that could not be read. */
  failed?: boolean;
}

export interface CompareRequest {
  store: Store;
  results: string;
  /** The names of the sources that have results. */
  names: string[];
  earlier: string;
  languages: Models["languages"];
}

interface EarlierText {
  path: string;
  pages: string[][];
}

function judge(page: Page, earlier: string[], { languages }: CompareRequest): ComparedPage["comparison"] {
  const ours = page.status === "failed" ? [] : page.lines.map(({ words }) => words);
  const theirs = earlier.map((line): ComparedWord[] => line.split(/\s+/).map((text) => ({ text })));
  const comparison = compareReadings(ours, theirs, languages);
  const margin = comparison.earlierErrors - comparison.errors;
  return { ...comparison, better: Math.abs(margin) < LEAST_MARGIN ? "same" : margin > 0 ? "galley" : "earlier" };
}

class Comparer {
  constructor(
    private readonly request: CompareRequest,
    private readonly files: EarlierFiles,
  ) {}

  async source(name: string): Promise<ComparedPage[]> {
    const { store, results } = this.request;
    try {
      return await withResult(store, resultLocation(results, name), (open) => this.pages(name, open));
    } catch (error) {
      if (!isSourceFault(error)) throw error;
      return [{ name, note: error.message, failed: true }];
    }
  }

  private async pages(name: string, { result }: OpenResult): Promise<ComparedPage[]> {
    const { store, results } = this.request;
    const count = pageCountOf(result);
    const corrector = await correctorOf(store, resultLocation(results, name), result.source.sha256);
    const whole = await this.read(name, this.files.of(name));
    const rows: ComparedPage[] = [];
    for await (const page of paced(result.pages)) {
      const { number } = page;
      // Pages are not guessed at when the counts differ, but for blank pages at the end of a text file.
      const fits =
        whole &&
        (count === 1 ||
          whole.pages.length === count ||
          (whole.pages.length > 1 && whole.pages.length === count - 1 && whole.path.endsWith(".txt")));
      const earlier = fits ? whole : await this.read(name, this.files.of(name, number));
      if (!earlier) {
        const note = whole
          ? `${whole.path} has ${whole.pages.length} pages, and the source has ${count}`
          : "no earlier OCR was found";
        rows.push({ name, page: number, note });
        continue;
      }
      const lines = fits && count > 1 ? (earlier.pages[number - 1] ?? []) : earlier.pages.flat();
      const comparison = judge(corrector?.apply(page) ?? page, lines, this.request);
      const note = page.status === "failed" ? `Galley failed on it: ${page.error.message}` : undefined;
      rows.push({ name, page: number, earlierFile: earlier.path, comparison, note });
    }
    return rows;
  }

  /** The first of the files that holds OCR. XML of another kind, such as a scan's metadata, is passed over. */
  private async read(name: string, candidates: EarlierFile[]): Promise<EarlierText | undefined> {
    const { store, results, earlier } = this.request;
    const resultUri = resultLocation(results, name);
    for (const { path, isMarkup } of candidates) {
      const uri = inFolder(earlier, path);
      // Galley's own outputs lie beside the result, and would agree with it.
      if (uri.startsWith(resultUri.replace(/json$/, ""))) continue;
      try {
        const body = await store.read(uri);
        const isBeside = uri.replace(/[^/\\]*$/, "") === resultUri.replace(/[^/\\]*$/, "");
        if (!body || (isBeside && body.subarray(0, 8192).includes("<softwareName>Galley"))) continue;
        return { path, pages: parseEarlierOcr(body, isMarkup) };
      } catch (error) {
        if (isSourceFault(error) && isMarkup && error.code === "unsupported") continue;
        if (isSourceFault(error)) error.message = `${uri}: ${error.message}`;
        throw error;
      }
    }
    return undefined;
  }
}

/** A row for each page of each result, in the order of `names`. `earlier` is a folder, a prefix or a package. */
export async function* compareResults(request: CompareRequest): AsyncIterable<ComparedPage[]> {
  const { store, names } = request;
  const earlier = archiveKind(request.earlier) ? `${request.earlier}!/` : request.earlier;
  const paths: string[] = [];
  for await (const { uri } of store.list(earlier)) {
    const path = pathBelow(earlier, uri) as string;
    if (!path.split("/").includes(STATE_FOLDER)) paths.push(path);
  }
  if (!paths.length)
    throw new UsageError(`there is nothing under ${request.earlier}: give the folder of the earlier OCR`);
  const comparer = new Comparer({ ...request, earlier }, new EarlierFiles(paths, names));
  yield* pMapIterable(names, (name) => comparer.source(name), { concurrency: 8 });
}
