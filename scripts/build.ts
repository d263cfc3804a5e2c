/** Bundles the workspaces into the flat dist/ folder. Packages in `dependencies` stay outside it, and the rest go in. */
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import { type OutputOptions, rolldown } from "rolldown";

const { version, devDependencies, ...manifest } = JSON.parse(await readFile("package.json", "utf8"));
/** ONNX Runtime is no dependency of the package, which carries a copy: see runtime.ts. */
const dependencies = { ...manifest.dependencies, "onnxruntime-node": devDependencies["onnxruntime-node"] };
const external = Object.keys(dependencies).map((name) => new RegExp(`^${name}(/|$)`));

/** The packages that have been bundled. Their licences go along. */
const bundled = new Set<string>();

function noteBundled(paths: string[]): void {
  for (const path of paths) {
    const folder = /.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path)?.[0];
    if (folder) bundled.add(resolve(folder));
  }
}

async function licences(): Promise<File> {
  const notices = [...bundled].sort().map(async (folder) => {
    const [name] = (await readdir(folder)).filter((file) => /^licen[cs]e/i.test(file));
    return `${basename(folder)}\n\n${await readFile(join(folder, name), "utf8")}`;
  });
  return { path: "dist/licences.txt", text: (await Promise.all(notices)).join("\n\n") };
}

interface File {
  path: string;
  text: string;
}

/**
 * Rolldown inlines constants across modules, and keeps what an entry needs at once in a single file. esbuild does
 * neither, and the inner loops then load every constant from a variable.
 */
async function bundle(
  name: string,
  entry: string,
  output: OutputOptions,
  define: Record<string, string> = {},
): Promise<File[]> {
  const graph = await rolldown({
    input: { [name]: entry },
    platform: "node",
    external,
    // Each entry is bundled apart, and what one loads late another may need at once.
    checks: { ineffectiveDynamicImport: false },
    preserveEntrySignatures: "allow-extension",
    transform: { target: "node20", define },
    optimization: { inlineConst: { mode: "all" } },
  });
  const extension = output.format === "cjs" ? "cjs" : "js";
  const { output: chunks } = await graph.generate({
    entryFileNames: `[name].${extension}`,
    chunkFileNames: `${name}-[name]-[hash].${extension}`,
    comments: { jsdoc: false },
    ...output,
  });
  noteBundled(chunks.flatMap((chunk) => (chunk.type === "chunk" ? chunk.moduleIds : [])));
  return chunks.flatMap((chunk) =>
    chunk.type === "chunk" ? [{ path: `dist/${chunk.fileName}`, text: chunk.code }] : [],
  );
}

/**
 * Names the code that turns a source into text, for the fingerprint. The writers, the queue and the command line are
 * left out, so that a change to them does not have an archive read everything again.
 */
async function engineDigest(): Promise<string> {
  const modules = ["core/read-page", "core/read-scene", "core/models", "formats/decode"];
  const whole = { codeSplitting: false, minify: { compress: false, mangle: false } };
  const files = await Promise.all(modules.map((module) => bundle("digest", `@galley/${module}`, whole)));
  const text = files.map(([file]) => file.text).join();
  const libraries = Object.entries(dependencies).filter(([name]) => text.includes(`"${name}`));
  return createHash("sha256").update(text).update(JSON.stringify(libraries)).digest("hex").slice(0, 16);
}

/** The console's page and the report's styles. */
async function pages(): Promise<File[]> {
  const own = ["page/console.html", "page/console.svg", "page/console.css", "report/report.css"];
  const entryPoints = [...own, "page/main.tsx"].map((file) => ({
    in: `apps/console/src/${file}`,
    out: file.startsWith("page/") ? "console" : "report",
  }));
  const { outputFiles, metafile } = await build({
    entryPoints,
    outdir: "dist",
    bundle: true,
    format: "esm",
    target: "es2023",
    loader: { ".html": "copy", ".svg": "copy" },
    minify: true,
    metafile: true,
    write: false,
  });
  noteBundled(Object.keys(metafile.inputs));
  return outputFiles;
}

/** CommonJS starts sooner, and V8 takes its functions for constants, since they lie inside another function. */
const PROGRAM: OutputOptions = { format: "cjs", strict: true };
const define = { GALLEY: JSON.stringify({ version, build: await engineDigest() }) };
const files = [
  ...(await pages()),
  ...(await bundle("engine", "packages/jobs/src/engine/main.ts", PROGRAM)),
  ...(await bundle("galley", "src/main.ts", PROGRAM, define)),
  ...(await bundle("library", "apps/cli/src/library/galley.ts", {}, define)),
  ...(await bundle("method", "apps/cli/src/library/method.ts", {}, define)),
  await licences(),
];

// Each file is swapped whole, and entry points last, so a command that starts during a build still works.
await mkdir("dist", { recursive: true });
files.sort((a, b) => Number(basename(b.path).includes("-")) - Number(basename(a.path).includes("-")));
for (const { path, text } of files) {
  await writeFile(`${path}.${process.pid}`, text);
  await rename(`${path}.${process.pid}`, path);
}
const wanted = new Set(files.map(({ path }) => basename(path)));
for (const name of await readdir("dist"))
  if (!wanted.has(name) && name !== "types") await rm(`dist/${name}`, { recursive: true, force: true });
