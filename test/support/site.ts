import type { BatchStatus } from "@galley/jobs";
import { Ledger, liveStatus } from "@galley/jobs/queue";
import { type Env, type Finished, type Running, start, until } from "./galley.ts";
import { S3Proxy } from "./proxy.ts";
import { type RedisServer, type RedisSettings, startRedis } from "./redis.ts";
import { Bucket, CREDENTIALS } from "./s3.ts";
import type { Backend } from "./servers.ts";

export interface Services {
  backend: Backend;
  /** Of the S3 server. */
  endpoint: string;
}

export type LogLine = Record<string, unknown> & { msg: string };

export function logOf({ output }: Running): LogLine[] {
  return output.stdout
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

/** A whole installation: a Redis, a bucket behind a proxy, and the Galley processes that use them. */
export class Site {
  private readonly running: Running[] = [];
  private readonly ledger: Ledger;

  private constructor(
    readonly redis: RedisServer,
    readonly bucket: Bucket,
    readonly proxy: S3Proxy,
    readonly env: Env,
  ) {
    this.ledger = new Ledger(redis.client);
  }

  static async open({ backend, endpoint }: Services, settings: RedisSettings = {}): Promise<Site> {
    const proxy = new S3Proxy(endpoint);
    const bucket = await new Bucket(endpoint).create();
    const redis = await startRedis(backend, settings);
    const env: Env = { ...CREDENTIALS, AWS_ENDPOINT_URL: await proxy.listen(), REDIS_URL: redis.url };
    if (settings.tls) env.NODE_EXTRA_CA_CERTS = settings.tls.cert;
    return new Site(redis, bucket, proxy, env);
  }

  start(args: string[], env: Env = {}): Running {
    const running = start(args, { ...this.env, ...env });
    this.running.push(running);
    return running;
  }

  run(args: string[], env: Env = {}): Promise<Finished> {
    return this.start(args, env).finished;
  }

  /** Runs a command that must succeed or report failed sources, and gives the status that it prints. */
  async json(args: string[]): Promise<BatchStatus> {
    const { code, stdout, stderr } = await this.run([...args, "--json"]);
    if (code !== 0 && code !== 1) throw new Error(`galley ${args.join(" ")} ended with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** The arguments that submit `in` to `out`, or `in/NAME` to `out/NAME`. */
  submission(batch: string, folder = ""): string[] {
    return ["submit", this.bucket.uri(`in/${folder}`), "--out", this.bucket.uri(`out/${folder}`), "--batch", batch];
  }

  /** A worker with one engine and short timers, so that faults are noticed within a test's patience. */
  startWorker(args: string[] = [], env: Env = {}): Running {
    return this.start(["worker", "--workers", "1", "--lease-seconds", "2", "--stall-seconds", "2", ...args], env);
  }

  async worker(args: string[] = [], env: Env = {}): Promise<Running> {
    const worker = this.startWorker(args, env);
    await until("a worker", () => {
      if (worker.child.exitCode !== null) throw new Error(`the worker ended: ${worker.output.stderr}`);
      return worker.output.stdout.includes("worker ready");
    });
    return worker;
  }

  /** Reads the status without starting a process, for polling. */
  async peek(batch: string): Promise<BatchStatus | undefined> {
    const live = await this.ledger.read(batch);
    return live && liveStatus(live);
  }

  until(batch: string, holds: (status: BatchStatus) => unknown, seconds?: number): Promise<BatchStatus> {
    const probe = async (): Promise<BatchStatus | undefined> => {
      const status = await this.peek(batch);
      return status && holds(status) ? status : undefined;
    };
    return until(`${batch} to meet ${holds}`, probe, seconds);
  }

  async close(): Promise<void> {
    for (const { child } of this.running) child.kill("SIGKILL");
    await Promise.all(this.running.map(({ finished }) => finished));
    this.proxy.close();
    await this.redis.stop();
  }
}
