import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UsageError } from "@galley/storage";

/** Says at start-up what an engine would otherwise report as a missing module. */
export function checkPlatform(): void {
  const { platform, arch } = process;
  const runtime = dirname(createRequire(import.meta.url).resolve("onnxruntime-node/package.json"));
  if (existsSync(join(runtime, "bin/napi-v6", platform, arch))) return;
  const machine = platform === "darwin" && arch === "x64" ? "Intel Macs" : `${platform} on ${arch}`;
  throw new UsageError(
    `ONNX Runtime has no binary for ${machine}, so Galley cannot read pages here. It runs on Linux and Windows ` +
      "(x64 or arm64) and on Apple silicon with an arm64 Node.js. Elsewhere, use its container image",
  );
}
