import { sum } from "@galley/core/numeric";
import type { Failure, Tally } from "@galley/storage";
import { POOR } from "../catalogue/scale.ts";
import { type Estimate, estimateRatio, estimateShare, estimateTotal, type Observed, scaled } from "./estimate.ts";
import type { Drawn } from "./sample.ts";
import type { Trial } from "./trial.ts";

const FORECAST_VERSION = 1;

export interface Question {
  /** The sizes of fleet to give times for. */
  cores: number[];
  /** Of a core-hour. */
  price?: number;
}

/** What `galley pilot --json` prints. */
export interface Forecast {
  version: number;
  sources: number;
  skipped: number;
  sample: { sources: number; pages: number };
  pages: Estimate;
  coreHours: Estimate;
  fleets: { cores: number; hours: Estimate; inputBytesPerSecond: number }[];
  cost: Estimate | null;
  inputBytes: Estimate;
  outputBytes: Estimate;
  /** A share of sources. */
  failureRate: Estimate;
  estimatedCer: Estimate | null;
  /** A share of pages. */
  poorPages: Estimate | null;
  /** The share of pages that have writing of which none is read. */
  unreadPages: Estimate | null;
  failures: (Failure & { uri: string })[];
}

type Page = Trial["pages"][number];

export function forecast(tally: Tally, trials: (Drawn & Trial)[], { cores, price }: Question): Forecast {
  const observe = (ofSource: (trial: Trial) => number, ofPage: (page: Page) => number = () => 0): Observed[] =>
    trials.map((trial) => ({ ...trial, whole: ofSource(trial), pages: trial.pages.map(ofPage) }));
  const perPage = (ofPage: (page: Page) => number): Observed[] => observe(() => 0, ofPage);
  const cost = (part: "seconds" | "bytes"): Estimate =>
    estimateTotal(
      observe(
        (trial) => trial[part],
        (page) => page[part],
      ),
    );
  const coreHours = scaled(cost("seconds"), 1 / 3600);
  const inputBytes = estimateTotal(observe((trial) => trial.sourceBytes));
  const pages = trials.flatMap(({ weight, pageCount, pages }) =>
    pages.map((page) => ({ weight: (weight * pageCount) / pages.length, page })),
  );
  const shareOf = (holds: (page: Page) => boolean): Estimate | null =>
    pages.length ? estimateShare(pages.map(({ weight, page }) => ({ weight, is: holds(page) }))) : null;
  return {
    version: FORECAST_VERSION,
    sources: tally.total,
    skipped: tally.skipped,
    sample: { sources: trials.length, pages: sum(trials.map((trial) => trial.pages.length)) },
    pages: estimateTotal(observe((trial) => trial.pageCount)),
    coreHours,
    fleets: cores.map((count) => ({
      cores: count,
      hours: scaled(coreHours, 1 / count),
      inputBytesPerSecond: Math.round((inputBytes.value * count) / (3600 * coreHours.value)) || 0,
    })),
    cost: price === undefined ? null : scaled(coreHours, price),
    inputBytes,
    outputBytes: cost("bytes"),
    failureRate: estimateShare(trials.map(({ weight, error }) => ({ weight, is: Boolean(error) }))),
    estimatedCer: estimateRatio(
      perPage((page) => page.cer * page.characters),
      perPage((page) => page.characters),
    ),
    poorPages: shareOf((page) => page.cer >= POOR),
    unreadPages: shareOf((page) => page.status === "unread"),
    failures: trials.flatMap(({ source, error }) => (error ? [{ uri: source.uri, ...error }] : [])),
  };
}
