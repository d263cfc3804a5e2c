import { ServiceError, SourceFailure } from "@galley/storage";
import { Child, type Ending } from "./child.ts";
import type { Input, ModelFolder, Reply, Request, Task, Value } from "./protocol.ts";

export interface EngineOptions {
  /** The script that an engine process runs. */
  entry: string;
  models: ModelFolder;
  pageSeconds: number;
  pageMegabytes: number;
}

const CRASHES = 3;
/** The models that a process keeps open. To make room for another it is replaced, which frees their native memory. */
const MOST_MODELS = 4;
const START_SECONDS = 120;

/** One seat in the pool. It starts a process when first asked, and another whenever that one is lost. */
export class Engine {
  private child?: Child;
  /** The paths of the models that the process has open. */
  private loaded: string[] = [];
  private stopped = false;

  constructor(private readonly options: EngineOptions) {}

  /**
   * @param pages How many pages' worth of time the task may take.
   * @throws SourceFailure when the input is at fault, which includes crashing fresh processes again and again.
   */
  async run<T extends Exclude<Task, "load">>(task: T, input: Input<T>, pages = 1): Promise<Value<T>> {
    const { pageSeconds, pageMegabytes } = this.options;
    for (let crashes = 0; ; ) {
      await this.start(task === "read" ? (input as Input<"read">).model : undefined);
      const reply = await this.ask({ task, input }, pageSeconds * pages);
      if ("value" in reply) return reply.value as Value<T>;
      if ("failure" in reply) throw new SourceFailure(reply.failure.code, reply.failure.message);
      if ("exceeded" in reply) {
        throw reply.exceeded === "time"
          ? new SourceFailure(
              "time-limit",
              `it took longer than the limit of ${pageSeconds * pages} s (--page-seconds)`,
            )
          : new SourceFailure("memory-limit", `it needed more than the limit of ${pageMegabytes} MB (--page-memory)`);
      }
      // SIGKILL comes from outside, so it says less against the page than a crash does.
      crashes += "died" in reply && reply.killed ? 0.5 : 1;
      if (crashes >= CRASHES) {
        throw new SourceFailure("engine-crash", `the engine failed on it each time: ${causeOf(reply)}`);
      }
    }
  }

  /** @throws ServiceError when no engine can start, for which no page is to blame. */
  async start(model: ModelFolder = this.options.models): Promise<void> {
    const { entry, models, pageMegabytes } = this.options;
    for (let tries = 0, fresh = false; !(this.child?.fit && this.loaded.includes(model.path)); ) {
      const worn = !this.child?.fit && !fresh;
      if (worn || !this.loaded.length || this.loaded.length >= MOST_MODELS) {
        await this.child?.stop();
        if (this.stopped) throw new ServiceError("the engines were stopped", true);
        this.child = new Child(entry, pageMegabytes);
        this.loaded = [];
      }
      const next = this.loaded.length ? model : models;
      const reply = await this.ask({ task: "load", input: next }, START_SECONDS);
      if ("value" in reply) {
        this.loaded.push(next.path);
        // A model that alone fills half of the memory limit must still get to read.
        if (next.path === model.path) return;
        fresh = true;
        continue;
      }
      fresh = false;
      const killed = "died" in reply && reply.killed;
      if (!killed || ++tries >= 2 * CRASHES)
        throw new ServiceError(`the engine cannot start: ${causeOf(reply)}`, killed);
    }
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.child?.stop();
  }

  private async ask(request: Request, seconds: number): Promise<Reply | Ending> {
    const child = this.child as Child;
    const reply = await child.ask(request, seconds);
    if (this.stopped) throw new ServiceError("the engines were stopped", true);
    if ("fault" in reply) await child.stop();
    return reply;
  }
}

function causeOf(reply: Reply | Ending): string {
  if ("exceeded" in reply) return `it passed the ${reply.exceeded} limit`;
  if ("died" in reply) return reply.died;
  return "fault" in reply ? reply.fault : "failure" in reply ? reply.failure.message : "";
}
