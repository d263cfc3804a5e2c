/**
 * Copies ONNX Runtime into dist/node_modules, where the bundles find it first. As a dependency it would run its
 * install script on the user's machine, and that downloads CUDA libraries that Galley does not use.
 */
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";

const [FROM, TO] = ["node_modules/onnxruntime-node", "dist/node_modules/onnxruntime-node"];
/** A tarball may be carried to any platform. An install from git is used where it is built. */
const everyPlatform = ["pack", "publish"].includes(process.env.npm_command ?? "");
const binaries = everyPlatform ? "bin" : `bin/napi-v6/${process.platform}/${process.arch}`;

const { name, version, license, main, repository } = JSON.parse(readFileSync(join(FROM, "package.json"), "utf8"));
/** macOS's library comes twice, and the binding links to the name without the full version. */
const isUsed = (path: string): boolean => !/\.(map|ts)$/.test(path) && !basename(path).includes(version);

rmSync(TO, { recursive: true, force: true });
cpSync(join(FROM, "dist"), join(TO, "dist"), { recursive: true, filter: isUsed });
writeFileSync(join(TO, "package.json"), JSON.stringify({ name, version, license, main, repository }));
cpSync("scripts/onnxruntime-licence.txt", join(TO, "LICENSE"));
try {
  cpSync(join(FROM, binaries), join(TO, binaries), { recursive: true, filter: isUsed });
} catch (error) {
  // The commands that need no network still work on such a platform, and the others say what is wrong.
  if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
}
