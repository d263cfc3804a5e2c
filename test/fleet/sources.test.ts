import { expect, onTestFinished, test } from "vitest";
import { openSite } from "../support/open-site.ts";
import { slips } from "../support/slips.ts";
import { manifestOf, metsOf, tarOf, WebServer, zipOf } from "../support/web.ts";

test("workers read packages, METS and IIIF, and share a web host's few connections", async () => {
  const site = await openSite();
  const web = await new WebServer().listen();
  onTestFinished(() => web.close());
  web.files = await slips("/img/", 10);
  web.files["/book/manifest.json"] = manifestOf([...Object.keys(web.files), "file:///scans/a.png"]);
  web.delayMs = 200;
  const pages = await slips("", 2);
  await site.bucket.put({
    "in/a.zip": await zipOf(pages),
    "in/b.tar": await tarOf(pages),
    "other/letters.xml": metsOf(["img/0001.png", "img/0000.png"]),
    ...(await slips("other/img/", 2)),
  });
  await Promise.all([site.worker(), site.worker()]);
  const inputs = [site.bucket.uri("other/letters.xml"), `${web.url}/book/manifest.json`];
  const counts = { done: 16, failures: [{ code: "forbidden", count: 1 }] };
  expect(await site.json([...site.submission("b"), ...inputs, "--wait"])).toMatchObject(counts);
  expect(web.mostAtOnce).toBeLessThanOrEqual(3);
  const texts = ["a_zip", "b_tar", "letters", "book"].map((folder) => site.bucket.text(`out/${folder}/0001.png.txt`));
  expect([...new Set(await Promise.all(texts))]).toEqual([expect.stringMatching(/\w+ \w+/)]);
  expect(JSON.parse(await site.bucket.text("out/letters/0001.png.json")).source.origin.order).toBe(1);
  const fetches = site.proxy.seen.filter(({ method, path }) => method === "GET" && path.includes("/a.zip?"));
  expect(fetches.every(({ headers }) => headers.range)).toBe(true);
  expect(await site.json(["retry", "b", "--wait"])).toMatchObject(counts);
});
