/** Bundles the workspaces into the flat dist/ folder. Third-party packages stay outside it. */
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { type BuildOptions, build, type OutputFile, type Plugin } from "esbuild";
import writeFileAtomic from "write-file-atomic";

const { version, dependencies } = JSON.parse(await readFile("package.json", "utf8"));

/** Every engine loads sharp, and `require` does that in half the CPU time of `import`. */
const requireSharp: Plugin = {
  name: "require-sharp",
  setup({ onResolve, onLoad }) {
    const contents = `import { createRequire } from "node:module";
      export default createRequire(import.meta.url)("sharp");`;
    onResolve({ filter: /^sharp$/ }, ({ path }) => ({ path, namespace: "required" }));
    onLoad({ filter: /^/, namespace: "required" }, () => ({ contents }));
  },
};

async function bundle(name: string, entry: string, options: BuildOptions = {}): Promise<OutputFile[]> {
  const { outputFiles = [] } = await build({
    entryPoints: { [name]: entry },
    chunkNames: `${name}-[name]-[hash]`,
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    external: Object.keys(dependencies),
    plugins: [requireSharp],
    // This also inlines constants, which the inner loops would otherwise load from variables.
    minifySyntax: true,
    write: false,
    ...options,
  });
  return outputFiles;
}

/**
 * Names the code that turns a source into text, for the fingerprint. The writers, the queue and the command line are
 * left out, so that a change to them does not have an archive read everything again.
 */
async function engineDigest(): Promise<string> {
  const modules = ["core/read-page", "core/scene/read-scene", "core/models/load", "formats/decode/document"];
  const contents = modules.map((module) => `export * from "@galley/${module}";`).join("");
  const stdin = { contents, resolveDir: "." };
  const [{ text }] = await bundle("digest", "", { entryPoints: [], stdin, splitting: false, minifyWhitespace: true });
  const libraries = Object.entries(dependencies).filter(([name]) => text.includes(`"${name}`));
  return createHash("sha256").update(text).update(JSON.stringify(libraries)).digest("hex").slice(0, 16);
}

/** The console's page and the report's styles. Their libraries are bundled, so their licences go along. */
async function pages(): Promise<Pick<OutputFile, "path" | "text">[]> {
  const own = ["page/console.html", "page/console.svg", "page/console.css", "report/report.css"];
  const entryPoints = [...own, "page/main.tsx"].map((file) => ({
    in: `apps/console/src/${file}`,
    out: file.startsWith("page/") ? "console" : "report",
  }));
  const browser = { platform: "browser", target: "es2023", external: [], splitting: false, minify: true };
  const loader = { ".html": "copy", ".svg": "copy" } as const;
  const licences = [
    "preact/LICENSE",
    "preact-render-to-string/LICENSE",
    "openseadragon/LICENSE.txt",
    "pretty-ms/license",
    "parse-ms/license",
  ];
  const notices = licences.map(async (file) => `${dirname(file)}\n\n${await readFile(`node_modules/${file}`, "utf8")}`);
  return [
    ...(await bundle("console", "", { ...(browser as BuildOptions), entryPoints, loader })),
    { path: "dist/licences.txt", text: (await Promise.all(notices)).join("\n\n") },
  ];
}

const define = { GALLEY: JSON.stringify({ version, build: await engineDigest() }) };
const files = [
  ...(await pages()),
  ...(await bundle("engine", "packages/jobs/src/engine/main.ts")),
  ...(await bundle("galley", "apps/cli/src/main.ts", { define })),
  ...(await bundle("library", "apps/cli/src/library/galley.ts", { define })),
  ...(await bundle("method", "apps/cli/src/library/method.ts", { define })),
];

// Each file is swapped whole, and entry points last, so a command that starts during a build still works.
await mkdir("dist", { recursive: true });
files.sort((a, b) => Number(basename(b.path).includes("-")) - Number(basename(a.path).includes("-")));
for (const { path, text } of files) await writeFileAtomic(path, text, { fsync: false });
const wanted = new Set(files.map(({ path }) => basename(path)));
for (const name of await readdir("dist"))
  if (!wanted.has(name) && name !== "types") await rm(`dist/${name}`, { force: true });
