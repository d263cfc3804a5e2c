import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Sharp } from "@galley/formats/decode";

/** Encodes with OpenJPEG's opj_compress, which must be installed. */
export async function compress(image: Sharp, extension: string, ...flags: string[]): Promise<Buffer> {
  const folder = mkdtempSync(join(tmpdir(), "galley-"));
  const [input, output] = [join(folder, "in.png"), join(folder, `out.${extension}`)];
  try {
    await image.png({ compressionLevel: 1 }).toFile(input);
    execFileSync("opj_compress", ["-i", input, "-o", output, ...flags], { stdio: "pipe" });
    return readFileSync(output);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
