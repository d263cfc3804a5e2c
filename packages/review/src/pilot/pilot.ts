import type { JobContext, Plan } from "@galley/jobs";
import { checkBuckets, listSources, patiently, type Selection, UsageError } from "@galley/storage";
import { type Forecast, forecast, type Question } from "./forecast.ts";
import { type Drawn, drawSample } from "./sample.ts";
import { type Trial, trySource } from "./trial.ts";

/** Of each sampled document. With few documents, more of each are read. */
const LEAST_PAGES = 3;
/** A new engine is slow until its code has been compiled, which a long run hardly notices. */
const WARM_UP = { mostPages: 12, share: 0.25 };

export interface Pilot extends Question {
  /** Nothing is written to its `out`. */
  plan: Plan;
  selection: Selection;
  size: number;
  seed: number;
  tries: number;
  progress(done: number, total: number): void;
  say(news: string): void;
}

/** @param lanes JobContexts of one engine each, so that an engine's CPU time belongs to one source at a time. */
export async function runPilot(lanes: JobContext[], pilot: Pilot): Promise<Forecast> {
  const { plan, selection, size, seed } = pilot;
  const [{ store }] = lanes;
  await checkBuckets(store, selection.inputs);
  const { tally, sample } = await drawSample(listSources(store, selection, plan), size, seed);
  if (sample.length === 0)
    throw new UsageError(`there are no scans in ${selection.manifest ?? selection.inputs.join(", ")}`);
  const mostPages = Math.max(LEAST_PAGES, Math.ceil(size / sample.length));
  const attempt = (lane: JobContext, { source }: Drawn, mostPages: number): Promise<Trial> =>
    patiently(() => trySource(lane, source, { plan, mostPages, seed }), pilot.say, pilot.tries);

  const working = lanes.slice(0, sample.length);
  pilot.progress(0, sample.length);
  const warmUp = sample.slice(-Math.ceil(Math.min(WARM_UP.mostPages, WARM_UP.share * sample.length)));
  await Promise.all(
    working.map(async (lane) => {
      for (const drawn of warmUp) await attempt(lane, drawn, 1);
    }),
  );

  const trials: (Drawn & Trial)[] = [];
  const waiting = sample.entries();
  const started = process.cpuUsage();
  let done = 0;
  await Promise.all(
    working.map(async (lane) => {
      for (const [i, drawn] of waiting) {
        trials[i] = { ...drawn, ...(await attempt(lane, drawn, mostPages)) };
        pilot.progress(++done, sample.length);
      }
    }),
  );
  // This process fetches and writes as a worker's would, so each source bears a part of its time.
  const { user, system } = process.cpuUsage(started);
  for (const trial of trials) trial.seconds += (user + system) / 1e6 / trials.length;
  return forecast(tally, trials, pilot);
}
