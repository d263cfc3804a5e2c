import { failedPage } from "@galley/formats";
import type { Page } from "@galley/formats/result";
import { failureOf, isSourceFault, ServiceError, type Source } from "@galley/storage";
import type { Engine } from "../engine/engine.ts";

import type { EnginePool } from "../engine/pool.ts";
import type { ModelFolder, Opened, SourceFile } from "../engine/protocol.ts";

import { type EngineIdentity, layoutFileOf, type Plan, provenance } from "../plan.ts";
import { Checkpoints, type FinishedPage } from "./checkpoints.ts";
import type { Downloads } from "./downloads.ts";
import type { OutputContext } from "./output-files.ts";

/** A document with more pages than this is checkpointed page by page and, in a fleet, shared out. */
export const LONG_DOCUMENT = 8;

/** What `galley ocr` and `galley worker` both bring to a source. */
export interface JobContext extends OutputContext {
  pool: EnginePool;
  downloads: Downloads;
  identity: EngineIdentity;
  /** The model that `identity` names, when it is not the one that the engines started with. */
  model?: ModelFolder;
  /** What applies the corrections that are stored beside a result, if it has any. `digest` changes when they do. */
  correctorOf(resultUri: string, sha256: string): Promise<{ apply(page: Page): Page; digest: string } | undefined>;
  /** Once it fires, a long document stops at the next page. */
  stopping?: AbortSignal;
  onPage?(page: Page): void;
  onStage?(stage: "fetch" | "store", seconds: number): void;
}

export interface OpenSource extends Source, Opened {
  file: SourceFile;
}

export function checkpointsOf(
  { store, identity }: JobContext,
  plan: Plan,
  source: OpenSource,
): Checkpoints | undefined {
  if (source.pageCount <= LONG_DOCUMENT) return undefined;
  const { fingerprint } = provenance(identity, plan.settings);
  return new Checkpoints(store, plan.out, [source.name, source.sha256, fingerprint], plan.formats.includes("overlay"));
}

/** A page that cannot be read comes back as a failed page, so it takes no other with it. */
export async function readOne(
  context: JobContext,
  plan: Plan,
  source: OpenSource,
  engine: Engine,
  number: number,
): Promise<FinishedPage> {
  let finished: FinishedPage;
  try {
    const order = { file: source.file, number, settings: plan.settings, overlay: plan.formats.includes("overlay") };
    finished = await engine.run("read", { ...order, model: context.model, layout: layoutFileOf(plan, number) });
  } catch (error) {
    if (!isSourceFault(error)) throw error;
    finished = { page: failedPage(number, failureOf(error)) };
  }
  context.onPage?.(finished.page);
  return finished;
}

/** Reads pages on every engine that comes free. An engine stays with the document, so that it opens it only once. */
export async function readPages(
  context: JobContext,
  plan: Plan,
  source: OpenSource,
  numbers: number[],
  keep: (finished: FinishedPage) => Promise<void> | undefined,
): Promise<void> {
  const canResume = source.pageCount > LONG_DOCUMENT;
  const waiting = numbers.toReversed();
  const errors: unknown[] = [];
  const noteError = (error: unknown): void => void errors.push(error);
  const lane = async (engine: Engine): Promise<void> => {
    let saving: Promise<void> | undefined;
    while (waiting.length && !errors.length && !(canResume && context.stopping?.aborted)) {
      const finished = await readOne(context, plan, source, engine, waiting.pop() as number);
      await saving;
      saving = keep(finished)?.catch(noteError);
    }
    await saving;
  };
  context.pool.expect(numbers.length);
  const lanes = Math.min(context.pool.size, numbers.length);
  await Promise.all(Array.from({ length: lanes }, () => context.pool.use(lane).catch(noteError)));
  if (errors.length) throw errors[0];
  if (waiting.length) throw new ServiceError("the worker is stopping", true);
}
