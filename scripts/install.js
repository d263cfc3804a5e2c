// Installs the dependencies unless they match the lockfile. It is plain JavaScript because it runs before they exist.
import { execSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const record = "node_modules/.package-lock.json";
const installed = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")).packages : {};
const stale = Object.entries(packages).some(
  ([path, { version, optional }]) => path && !optional && !(path in installed && installed[path].version === version),
);
// No dependency needs its install script, and ONNX Runtime's would download CUDA libraries that Galley does not use.
if (stale) execSync("npm install --include=dev --ignore-scripts --no-save", { stdio: "inherit" });
