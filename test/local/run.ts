import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { filesIn } from "../support/fixtures.ts";
import { type Env, galley } from "../support/galley.ts";

export async function ocr(args: string[], env?: Env) {
  const { code, stdout, stderr } = await galley(["ocr", "--json", "--workers", "1", ...args], env);
  return { code, stderr, ...(stdout && JSON.parse(stdout)) };
}

export const text = (...path: string[]) => readFile(join(...path), "utf8");
export const json = async (...path: string[]) => JSON.parse(await text(...path));
export const causes = ({ failures }) =>
  Object.fromEntries(failures.map(({ uri, code }) => [uri.split("/").at(-1), code]));

/** The files that a user sees, without Galley's own. */
export const outputsIn = async (folder: string) => (await filesIn(folder)).filter((name) => !name.includes("_galley/"));

export async function keptIn(folder: string): Promise<string[]> {
  const names = (await filesIn(folder)).filter((name) => name.includes("_galley/kept/"));
  return Promise.all(names.map((name) => text(folder, name)));
}
