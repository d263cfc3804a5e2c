import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { WorkQueue } from "@galley/jobs/queue";
import { Worker } from "bullmq";
import { expect, onTestFinished, test } from "vitest";
import { folderWith } from "../support/fixtures.ts";
import { until } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { logOf } from "../support/site.ts";
import { booklet, slips } from "../support/slips.ts";

test("a worker serves health and metrics, and is unready but alive while Redis is away", async () => {
  const site = await openSite();
  await site.bucket.put({ ...(await slips("in/", 2)), "in/empty.png": "" });
  const worker = await site.worker(["--port", "0"]);
  const get = (path: string) => fetch(`http://127.0.0.1:${logOf(worker)[0].port}${path}`);
  await site.json([...site.submission("b"), "--wait"]);
  const metrics = await (await get("/metrics")).text();
  for (const line of [
    'galley_pages_total{status="ok"} 2',
    'galley_failures_total{code="empty"} 1',
    'galley_stage_seconds_count{stage="recognise"} 2',
    'galley_stage_seconds_count{stage="store"} 2',
    'galley_queue_jobs{state="prioritized"} 0',
    "galley_backlog_sources 0",
  ]) {
    expect(metrics.split("\n")).toContain(line);
  }
  expect((await get("/readyz")).status).toBe(200);
  await site.redis.kill();
  await until("unreadiness", async () => (await get("/readyz")).status === 503);
  expect([(await get("/healthz")).status, (await get("/metrics")).status]).toEqual([200, 200]);
  await site.redis.restart();
  await until("readiness", async () => (await get("/readyz")).ok);
});

test.each([
  ["Redis", false],
  ["Redis Cluster", true],
])("%s works with TLS and a password, which stays out of messages", async (_, cluster) => {
  const folder = await folderWith();
  const tls = { cert: join(folder, "cert.pem"), key: join(folder, "key.pem") };
  const subject = ["-subj", "/CN=galley-test", "-addext", "subjectAltName=IP:127.0.0.1"];
  const files = ["-keyout", tls.key, "-out", tls.cert];
  execFileSync("openssl", ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files], { stdio: "ignore" });
  const site = await openSite({ tls, cluster, password: "hush/hush@1" });
  await site.bucket.put({ "in/book.tif": await booklet(9) });
  const worker = await site.worker();
  expect(await site.json([...site.submission("b"), "--wait"])).toMatchObject({ done: 1, pages: 9 });
  expect(worker.output.stdout + worker.output.stderr).not.toContain("hush");

  const wrong = await site.run(["status"], { REDIS_URL: site.redis.url.replace("hush", "hushed") });
  expect(wrong).toMatchObject({ code: 2, stderr: expect.stringContaining("refused the password") });
  expect(wrong.stderr).not.toContain("hush");
  const untrusted = await site.run(["status"], { NODE_EXTRA_CA_CERTS: "" });
  expect(untrusted).toMatchObject({ code: 2, stderr: expect.stringContaining("certificate") });
});

test("credentials come from a profile too", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 1));
  const { AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: secret } = site.env;
  const folder = await folderWith({
    credentials: `[archive]\naws_access_key_id=${id}\naws_secret_access_key=${secret}\n`,
  });
  const none = { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" };
  const profile = { ...none, AWS_PROFILE: "archive", AWS_SHARED_CREDENTIALS_FILE: join(folder, "credentials") };
  expect(await site.run(site.submission("b"), profile)).toMatchObject({ code: 0, stderr: "" });
  expect(await site.run(site.submission("b"), none)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no AWS credentials"),
  });
});

test("a service that is missing, silent or refusing is named, and the exit code is 2", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 1));
  const refused = async (args: string[], message: RegExp, env = {}) =>
    expect(await site.run(args, env)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  const ocr = ["ocr", site.bucket.uri("in"), "--out", await folderWith()];
  await refused(
    ["submit", "s3://no-such-bucket/in", "--out", site.bucket.uri("out")],
    /bucket no-such-bucket does not exist/,
  );
  await refused(site.submission("b", "typo"), /there is nothing under/);
  expect(await site.peek("b")).toBeUndefined();
  await refused(ocr, /refused the credentials/, { AWS_SECRET_ACCESS_KEY: "wrong" });
  await refused(["status", "b"], /knows no batch b/);
  await refused(["status"], /REDIS_URL must look like/, { REDIS_URL: "localhost:6379" });

  site.proxy.spoil = () => "stall";
  await site.redis.client.call("CLIENT", "PAUSE", 30_000);
  await Promise.all([
    refused(ocr, /S3 is unreachable \(no answer/),
    refused(["status"], /cannot reach Redis .*no answer/),
  ]);
  site.proxy.close();
  await site.redis.kill();
  await Promise.all([refused(ocr, /S3 is unreachable/), refused(["worker"], /cannot reach Redis/)]);
});

test("KEDA watches every key in which BullMQ keeps work", async () => {
  const site = await openSite();
  const manifest = await readFile("infra/kubernetes/autoscaling.yaml", "utf8");
  const watched = [...manifest.matchAll(/listName: "(.*)"/g)].map(([, key]) => key).sort();
  const { client } = site.redis;
  const job = (run: string) => ({ kind: "feed", batch: "b", run }) as const;
  const queue = new WorkQueue(client);
  await queue.add([job("active")]);
  const worker = new Worker("ocr", null, { connection: client, prefix: "{galley}" });
  onTestFinished(() => worker.close(true));
  await worker.getNextJob("token");
  await queue.add([job("prioritized")], { priority: 1 });
  await queue.add([job("delayed")], { delay: 60_000 });
  await site.bucket.put(await slips("in/", 1));
  await site.json(site.submission("b"));

  // KEDA's list scaler counts a list or a sorted set. The marker only wakes workers that are there.
  const filled = [];
  for (const key of await client.keys("*")) {
    if (["list", "zset"].includes(await client.type(key)) && !key.endsWith(":marker")) filled.push(key);
  }
  expect(filled.sort()).toEqual(watched);
  expect(watched).toHaveLength(4);
});
