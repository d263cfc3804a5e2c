/** `npm run bench -- [CORPUS] [--only pages,interfaces,extremes,formats]`. docs/benchmarks.md says what it needs. */
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { compareExtremes } from "./extremes.ts";
import { compareInterfaces } from "./interfaces.ts";
import { comparePages, scansIn, scansUnder } from "./pages.ts";

const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, quick: { type: "boolean" } },
  allowPositionals: true,
});
const [corpus] = positionals;
const wants = (part: string): boolean => values.only?.split(",").includes(part) ?? true;
const folders: Record<string, string[]> = corpus
  ? { books: scansIn(join(corpus, "pages", "books-en")), mixed: scansUnder(join(corpus, "pages")) }
  : { samples: scansIn(fileURLToPath(new URL("../../samples", import.meta.url))) };

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node.js ${process.version}`);
if (wants("pages") && corpus) await comparePages(join(corpus, "pages"));
if (wants("interfaces")) await compareInterfaces(folders, corpus && join(corpus, "scenes", "icdar2003"));
if (wants("extremes")) await compareExtremes(!values.quick);
if (wants("formats")) {
  console.log("\n## Formats\n");
  const script = fileURLToPath(new URL("../formats/speed.ts", import.meta.url));
  execFileSync(process.execPath, [...process.execArgv, script], { stdio: "inherit" });
}
