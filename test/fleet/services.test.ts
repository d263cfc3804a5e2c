/** Redis and S3 as hosted services set them up. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { createServer } from "node:tls";
import { CreateBucketCommand, PutBucketPolicyCommand, PutObjectLockConfigurationCommand } from "@aws-sdk/client-s3";
import { expect, inject, onTestFinished, test } from "vitest";
import { filesIn, folderWith } from "../support/fixtures.ts";
import { galley } from "../support/galley.ts";
import { openSite } from "../support/open-site.ts";
import { slips } from "../support/slips.ts";

const onMinio = test.runIf(inject("services").backend === "processes");

test("a Redis user who may run no dangerous command is enough, and one without Galley's keys is refused", async () => {
  const site = await openSite();
  await site.redis.client.call("ACL", "SETUSER", "mild", "on", ">secret", "~*", "&*", "+@all", "-@dangerous");
  await site.redis.client.call("ACL", "SETUSER", "other", "on", ">secret", "~other:*", "+@all");
  const as = (user: string) => ({ REDIS_URL: site.redis.url.replace("//", `//${user}:secret@`) });
  await site.bucket.put(await slips("in/", 2));
  const worker = await site.worker([], as("mild"));
  expect(await site.run([...site.submission("b"), "--wait"], as("mild"))).toMatchObject({ code: 0 });
  worker.child.kill("SIGTERM");
  expect(await worker.finished).toMatchObject({ code: 0, stderr: "" });
  expect(await site.run(["worker"], as("other"))).toMatchObject({ code: 2, stderr: expect.stringContaining("denies") });
});

test("rediss:// sends the server's name", async () => {
  const folder = await folderWith();
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"];
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const names: unknown[] = [];
  const server = createServer({ key: await readFile(key), cert: await readFile(cert) }, (socket) => {
    names.push(socket.servername);
    socket.destroy();
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  await galley(["status"], { REDIS_URL: `rediss://localhost:${server.address().port}`, NODE_EXTRA_CA_CERTS: cert });
  expect(names[0]).toBe("localhost");
});

test("a profile's endpoint is used, throttling is waited out, and a bucket's region is learnt once", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 3));
  const endpoint = site.env.AWS_ENDPOINT_URL.replace("127.0.0.1", "localhost");
  const folder = await folderWith({ config: `[default]\nendpoint_url = ${endpoint}\n` });
  const codes = ["ThrottlingException", "TokenRefreshRequired"];
  let redirects = 0;
  site.proxy.spoil = ({ path, headers }) => {
    if (!headers.authorization?.includes("/eu-west-2/")) {
      redirects++;
      return { status: 301, code: "PermanentRedirect", headers: { "x-amz-bucket-region": "eu-west-2" } };
    }
    return path.includes("/in/0001") && codes.length ? { status: 400, code: codes.pop() } : undefined;
  };
  const env = { AWS_ENDPOINT_URL: "", AWS_CONFIG_FILE: join(folder, "config") };
  const run = await site.run(["ocr", site.bucket.uri("in"), "--out", site.bucket.uri("out"), "--json"], env);
  expect(JSON.parse(run.stdout)).toMatchObject({ done: 3 });
  expect({ redirects, codes }).toEqual({ redirects: 1, codes: [] });
});

onMinio("results can go to a bucket with Object Lock", async () => {
  const site = await openSite();
  const [{ client }, Bucket] = [site.bucket, `${site.bucket.name}-locked`];
  await client.send(new CreateBucketCommand({ Bucket, ObjectLockEnabledForBucket: true }));
  const Rule = { DefaultRetention: { Mode: "GOVERNANCE", Days: 1 } };
  await client.send(
    new PutObjectLockConfigurationCommand({ Bucket, ObjectLockConfiguration: { ObjectLockEnabled: "Enabled", Rule } }),
  );
  expect(await site.run(["ocr", await folderWith(await slips("", 1)), "--out", `s3://${Bucket}`])).toMatchObject({
    code: 0,
  });
  const puts = site.proxy.seen.filter(({ method }) => method === "PUT");
  expect(new Set(puts.map(({ headers }) => headers["content-md5"]?.length))).toEqual(new Set([24]));
});

onMinio("a public bucket is read without credentials", async () => {
  const site = await openSite();
  const { client, name } = site.bucket;
  await site.bucket.put(await slips("in/", 1));
  const Resource = [`arn:aws:s3:::${name}`, `arn:aws:s3:::${name}/*`];
  const Statement = [{ Effect: "Allow", Principal: "*", Action: ["s3:GetObject", "s3:ListBucket"], Resource }];
  await client.send(
    new PutBucketPolicyCommand({ Bucket: name, Policy: JSON.stringify({ Version: "2012-10-17", Statement }) }),
  );
  const out = await folderWith();
  await site.run(["ocr", site.bucket.uri("in"), "--out", out], { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" });
  expect(await filesIn(out)).toContain("0000.png.txt");
});

test("a requester-pays bucket is read once the user agrees to pay", async () => {
  const site = await openSite();
  await site.bucket.put(await slips("in/", 1));
  site.proxy.spoil = ({ headers }) =>
    headers["x-amz-request-payer"] ? undefined : { status: 403, code: "AccessDenied" };
  const ocr = ["ocr", site.bucket.uri("in"), "--out", await folderWith()];
  expect(await site.run(ocr)).toMatchObject({ code: 2, stderr: expect.stringContaining("AWS_REQUEST_PAYER") });
  expect(await site.run(ocr, { AWS_REQUEST_PAYER: "requester" })).toMatchObject({ code: 0 });
});
