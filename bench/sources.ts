/** What it costs to list and fetch each kind of source, with no reading: npm run bench:sources -- [FILES] */
import { randomBytes } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { listSources, openStore } from "@galley/storage";
import pMap from "p-map";

const SMALL = 10;
const FILE_BYTES = 100_000;
const [first = "2000", kind] = process.argv.slice(2);

/** Runs in a process of its own, so that the peak memory is its own. */
async function fetchAll(): Promise<void> {
  const store = openStore();
  const selection = kind === "URL" ? { inputs: [], manifest: first } : { inputs: [first] };
  const before = process.cpuUsage();
  await pMap(
    listSources(store, selection, { out: "/nowhere", formats: ["json"], output: {} }),
    async (entry) => {
      const copy = entry.status === "pending" ? await store.localCopy(entry.uri) : undefined;
      if (copy?.bytes !== FILE_BYTES) throw new Error(`not fetched: ${JSON.stringify(entry)}`);
      await copy.release();
    },
    { concurrency: 6 },
  );
  const { user, system } = process.cpuUsage(before);
  console.log(Math.round((user + system) / 1000));
}

async function measureAll(): Promise<void> {
  const { manifestOf, metsOf, tarOf, WebServer, zipOf } = await import("../test/support/web.ts");
  const { freshFolder, measure, printHeader, printRow } = await import("./speed/usage.ts");
  const web = await new WebServer().listen();
  // Like a JPEG, it does not compress.
  const scan = randomBytes(FILE_BYTES);
  const rows = new Map<string, string[]>();
  for (const count of [SMALL, Number(first)]) {
    const folder = freshFolder();
    const names = Array.from({ length: count }, (_, i) => `img/${i}.jpg`);
    const files = Object.fromEntries(names.map((name) => [name, scan]));
    const file = (name: string, body: Uint8Array | string): string => {
      writeFileSync(join(folder, name), body);
      return join(folder, name);
    };
    mkdirSync(join(folder, "img"));
    for (const name of names) file(name, scan);
    const [zip, tar] = [await zipOf(files, { level: 1 }), await tarOf(files)];
    web.files = { ...Object.fromEntries(names.map((name) => [`/${name}`, scan])), "/manifest.json": manifestOf(names) };
    const inputs = {
      Folder: join(folder, "img"),
      METS: file("mets.xml", metsOf(names)),
      URL: file("urls.txt", names.map((name) => `${web.url}/${name}`).join("\n")),
      IIIF: `${web.url}/manifest.json`,
      ZIP: file("a.zip", zip),
      tar: file("a.tar", tar),
      "tar.gz": file("a.tar.gz", gzipSync(tar, { level: 1 })),
    };
    for (const [name, input] of Object.entries(inputs)) {
      const { stdout, megabytes } = await measure([
        process.execPath,
        ...process.execArgv,
        process.argv[1],
        input,
        name,
      ]);
      rows.set(name, [...(rows.get(name) ?? []), `${stdout.trim()} ms, ${Math.round(megabytes)} MB`]);
    }
  }
  web.close();
  printHeader("CPU time and peak memory", "Input", `${SMALL} files`, `${first} files`);
  for (const [name, cells] of rows) printRow(name, ...cells);
}

await (kind ? fetchAll() : measureAll());
