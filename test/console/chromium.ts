/** A real Chromium: the one that GALLEY_TEST_BROWSER names, one on the PATH, or else Debian's, unpacked into .cache/. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Browser, chromium, type LaunchOptions } from "playwright-core";

const NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"];
const MACOS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);
const OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const CACHE = fileURLToPath(new URL("../../.cache/chromium", import.meta.url));

/** Fetches the package and the libraries that this system lacks. It installs nothing, and needs no root. */
function unpackFromDebian(): void {
  const work = `${CACHE}.partial`;
  rmSync(work, { recursive: true, force: true });
  for (const folder of ["lists/partial", "archives/partial"]) mkdirSync(join(work, folder), { recursive: true });
  const settings = [`Dir::State::Lists=${work}/lists`, `Dir::Cache=${work}`, "Debug::NoLocking=1"];
  const apt = (...args: string[]): unknown =>
    execFileSync("apt-get", [...settings.flatMap((setting) => ["-o", setting]), ...args], { stdio: "pipe" });
  apt("update");
  apt("install", "--yes", "--download-only", "--no-install-recommends", "chromium");
  for (const name of readdirSync(join(work, "archives")).filter((name) => name.endsWith(".deb"))) {
    execFileSync("dpkg-deb", ["--extract", join(work, "archives", name), join(work, "root")]);
  }
  const fonts = ["/usr/share/fonts", `${CACHE}/usr/share/fonts`].map((folder) => `<dir>${folder}</dir>`).join("");
  writeFileSync(join(work, "root/fonts.conf"), `<fontconfig>${fonts}<cachedir>${CACHE}/fonts</cachedir></fontconfig>`);
  renameSync(join(work, "root"), CACHE);
  rmSync(work, { recursive: true });
}

function find(): LaunchOptions {
  const onPath = NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name)));
  const installed = process.env.GALLEY_TEST_BROWSER || [...onPath, ...MACOS].find((path) => existsSync(path));
  if (installed) return { executablePath: installed };
  try {
    if (!existsSync(CACHE)) unpackFromDebian();
  } catch (cause) {
    const advice = "Install Chromium or Chrome, or set GALLEY_TEST_BROWSER to its path.";
    throw new Error(`The console's tests found no browser, and could not fetch Debian's. ${advice}`, { cause });
  }
  const libraries = (readdirSync(CACHE, { recursive: true }) as string[]).filter((path) =>
    /-linux-gnu(\/pulseaudio)?$/.test(path),
  );
  const LD_LIBRARY_PATH = libraries.map((path) => join(CACHE, path)).join(delimiter);
  const env = { ...process.env, LD_LIBRARY_PATH, FONTCONFIG_FILE: join(CACHE, "fonts.conf") };
  return { executablePath: join(CACHE, "usr/lib/chromium/chromium"), env };
}

export function launchChromium(): Promise<Browser> {
  return chromium.launch({ ...find(), args: ["--disable-gpu", ...OFFLINE] });
}
