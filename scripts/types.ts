/** Writes the library's type declarations to dist/types, where they no longer depend on the workspaces. */
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";

const FOLDER = "dist/types";

rmSync(FOLDER, { recursive: true, force: true });
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "-p", "apps/cli/src/library"], { stdio: "inherit" });
for (const name of readdirSync(FOLDER, { recursive: true, encoding: "utf8" })) {
  if (!name.endsWith(".d.ts")) continue;
  const path = join(FOLDER, name);
  const root = relative(dirname(path), FOLDER).replaceAll(sep, "/");
  const declarations = readFileSync(path, "utf8")
    .replace(/"(\.[^"]+)\.ts"/g, '"$1.js"')
    .replace(/"(@galley\/[^"]+)"/g, (_, entry) => {
      const source = relative(".", fileURLToPath(import.meta.resolve(entry))).replaceAll(sep, "/");
      return `"${posix.join(root, source).replace(/\.ts$/, ".js")}"`;
    });
  writeFileSync(path, declarations);
}
