import {
  type EngineFlags,
  openJobContext,
  type PlanFlags,
  planOf,
  selectionOf,
  startProgress,
  TABLE_STYLE,
} from "@galley/command";
import { printable } from "@galley/formats";
import { usableCores } from "@galley/jobs";
import type { Estimate, Forecast } from "@galley/review/pilot";
import { runPilot } from "@galley/review/pilot";
import { POOR } from "@galley/review/scale";
import { spoolPath } from "@galley/storage";
import Table from "cli-table3";
import prettyBytes from "pretty-bytes";
import prettyMs from "pretty-ms";
import { counted, percent, whole } from "../view/format.ts";

type PilotFlags = Omit<PlanFlags, "out"> &
  EngineFlags & { sample: number; seed: number; cores?: number[]; price?: number; json?: boolean };

const FAILURES_SHOWN = 10;
/** With fewer sources, the intervals are themselves unsure. */
const FEW = 30;

const figure = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;
const duration = (hours: number): string => prettyMs(Math.ceil(hours * 3.6e6), { unitCount: 2 });

function describe(forecast: Forecast, price?: number): string {
  const { sources, skipped, sample, fleets, failures } = forecast;
  const table = new Table({
    head: ["", "forecast", "95% interval", ""],
    style: TABLE_STYLE,
    colAligns: ["left", "right", "right", "left"],
  });
  const add = (name: string, estimate: Estimate | null, show: (value: number) => string, note = ""): void => {
    if (!estimate) return;
    const [value, low, high] = [estimate.value, estimate.low, estimate.high].map((number) => show(number));
    table.push([name, value, low === high ? "" : `${low} to ${high}`, note]);
  };
  add("pages", forecast.pages, (pages) => whole(Math.round(pages)));
  add("core-hours", forecast.coreHours, figure, "on cores like this machine's");
  for (const { cores, hours, inputBytesPerSecond } of fleets) {
    add(
      `time on ${counted(cores, "core")}`,
      hours,
      duration,
      `if storage delivers ${prettyBytes(inputBytesPerSecond)}/s`,
    );
  }
  add("cost", forecast.cost, figure, `at ${price} a core-hour`);
  add("output", forecast.outputBytes, prettyBytes, `from ${prettyBytes(forecast.inputBytes.value)} of scans`);
  add("sources that fail", forecast.failureRate, percent);
  add("character error", forecast.estimatedCer, percent, "as the engine estimates it");
  add("poor pages", forecast.poorPages, percent, `${percent(POOR)} error or more`);
  add("unread pages", forecast.unreadPages, percent, "with writing of which none is read");
  const passedOver = skipped ? `; ${counted(skipped, "other file")} skipped` : "";
  return [
    `Read ${counted(sample.pages, "page")} from ${whole(sample.sources)} of ${counted(sources, "source")}${passedOver}`,
    table.toString(),
    ...failures.slice(0, FAILURES_SHOWN).map(({ uri, message }) => printable(`failed: ${uri}: ${message}`)),
    ...(failures.length > FAILURES_SHOWN ? [`${failures.length - FAILURES_SHOWN} more failed: --json lists them`] : []),
    ...(sample.sources < Math.min(FEW, sources) ? [`A sample below ${FEW} gives intervals that are too narrow.`] : []),
  ].join("\n");
}

export async function pilot(inputs: string[], flags: PilotFlags): Promise<void> {
  // The plan needs an output folder, and this one is never made.
  const planFlags = { ...flags, out: spoolPath() };
  const [selection, plan] = [selectionOf(inputs, planFlags), planOf(planFlags)];
  const { sample: size, seed, price, tries, workers = usableCores() } = flags;
  const cores = flags.cores ?? [...new Set([usableCores(), 16, 128])].sort((a, b) => a - b);
  const lanes = await Promise.all(Array.from({ length: workers }, () => openJobContext({ ...flags, workers: 1 })));
  const { update, say, stop } = await startProgress();
  const progress = (done: number, total: number): void => update(done, total, "sampling");
  const forecast = await runPilot(lanes, { plan, selection, size, seed, cores, price, tries, progress, say }).finally(
    () => {
      stop();
      return Promise.all(lanes.map(({ pool }) => pool.close()));
    },
  );
  console.log(flags.json ? JSON.stringify(forecast) : describe(forecast, price));
}
