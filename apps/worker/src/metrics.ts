import type { Page } from "@galley/formats/result";
import type { EnginePool } from "@galley/jobs";
import type { Fleet } from "@galley/jobs/queue";
import type { Outcome } from "@galley/storage";
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

const STAGE_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60];

export class Metrics {
  readonly registry = new Registry();
  private readonly pages = this.counter("galley_pages_total", "Pages read by this worker", ["status"]);
  private readonly sources = this.counter("galley_sources_total", "Sources settled by this worker", ["outcome"]);
  private readonly failures = this.counter("galley_failures_total", "Failed sources, by cause", ["code"]);
  private readonly retries = this.counter("galley_retries_total", "Jobs put back after a passing fault", []);
  private readonly backlog = this.gauge("galley_backlog_sources", "Pending sources of running batches, fleet-wide", []);
  private readonly jobs = this.gauge("galley_queue_jobs", "Jobs in the queue, fleet-wide", ["state"]);
  private readonly engines = this.gauge("galley_engines", "This worker's engines", ["state"]);
  private readonly stages = new Histogram({
    name: "galley_stage_seconds",
    help: "Time in each stage: per page, but per source for fetch and store",
    labelNames: ["stage"],
    buckets: STAGE_BUCKETS,
    registers: [this.registry],
  });

  constructor() {
    // A series that appears only with its first event hides that event from rate().
    for (const status of ["ok", "blank", "failed"]) this.pages.inc({ status }, 0);
    for (const outcome of ["done", "reused", "failed"]) this.sources.inc({ outcome }, 0);
  }

  /** These sample the process all the time, so they are started only when someone can scrape them. */
  includeProcess(): void {
    collectDefaultMetrics({ register: this.registry });
  }

  page(page: Page): void {
    this.pages.inc({ status: page.status });
    if (page.status === "failed") return;
    for (const [stage, ms] of Object.entries(page.diagnostics.milliseconds)) this.stage(stage, ms / 1000);
  }

  stage(stage: string, seconds: number): void {
    this.stages.observe({ stage }, seconds);
  }

  source(outcome: Outcome): void {
    this.sources.inc({ outcome: outcome.status === "done" && outcome.reused ? "reused" : outcome.status });
    if (outcome.status === "failed") this.failures.inc({ code: outcome.error.code });
  }

  retry(): void {
    this.retries.inc();
  }

  samplePool({ size, busy }: EnginePool): void {
    this.engines.set({ state: "busy" }, busy);
    this.engines.set({ state: "idle" }, size - busy);
  }

  async sampleFleet({ ledger, queue }: Fleet): Promise<void> {
    const [batches, counts] = await Promise.all([ledger.readAll(), queue.counts()]);
    const running = batches.flatMap(({ current }) => (current?.state === "running" ? [current.tally] : []));
    this.backlog.set(running.reduce((sum, { total, done, failed }) => sum + total - done - failed, 0));
    for (const [state, count] of Object.entries(counts)) this.jobs.set({ state }, count);
  }

  private counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name, help, labelNames, registers: [this.registry] });
  }
}
