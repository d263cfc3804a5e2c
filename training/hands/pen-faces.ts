/** Thins the letters of script faces to the paths of a pen, so that they can be bent, joined and drawn with any nib. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { Face, type Glyph } from "#core/learn/render/face";
import { median } from "#core/numeric/statistics";
import { type Genre, HAND_ALPHABET, type PenFace, type PenGlyph } from "./prepared.ts";

const FAMILIES: Record<Genre, string> = {
  joined: `homemade-apple cedarville-cursive herr-von-muellerhoff monsieur-la-doulaise mr-de-haviland pinyon-script
    alex-brush allura birthstone corinthia ephesis great-vibes italianno licorice montecarlo ms-madi oooh-baby parisienne
    rochester sacramento tangerine whisper marck-script bad-script condiment DancingScript-Regular Ecolier-court
    KaushanScript Kristi Havana liu-jian-mao-cao zhi-mang-xing`,
  unjoined: `caveat reenie-beanie covered-by-your-grace shadows-into-light indie-flower kalam handlee architects-daughter
    gochi-hand patrick-hand mansalva the-girl-next-door swanky-and-moo-moo annie-use-your-telescope long-cang
    nanum-brush-script nanum-pen-script dkg\\. Breip Rufscript SteveHand Delphine texgyrechorus`,
  print: `Courier.Prime\\. special-elite FreeMono\\. LiberationSerif-Regular LiberationSerif-Italic LiberationSans-Regular
    OldStandard-Regular OldStandard-Italic OldStandard-Bold libre-baskerville libre-franklin unifrakturmaguntia`,
};

const FOLDERS = [
  fileURLToPath(new URL("fonts/node_modules", import.meta.url)),
  "node_modules/@fontsource",
  "/usr/share/fonts",
  "/usr/share/texmf/fonts",
];
const FONT_FILE = /\.(ttf|otf)$|-latin-400-normal\.woff$/;
/** Pixels. Letters are thinned at this x-height. */
const SIZE = 30;
/** The coverage that counts as ink. It is low, to keep hairlines whole. */
const INK = 0.2;

/** Zhang and Suen, "A fast parallel algorithm for thinning digital patterns", 1984. The border must be empty. */
function thin(ink: Uint8Array, width: number): void {
  const ring = [-width, -width + 1, 1, width + 1, width, width - 1, -1, -width - 1];
  let inked = [...ink.keys()].filter((at) => ink[at]);
  for (let pass = 0, idle = 0; idle < 2; pass++) {
    const spare = inked.filter((at) => {
      let [count, rises] = [0, 0];
      for (let i = 0; i < 8; i++) {
        count += ink[at + ring[i]];
        rises += ink[at + ring[i]] < ink[at + ring[(i + 1) % 8]] ? 1 : 0;
      }
      const [north, east, south, west] = [ink[at - width], ink[at + 1], ink[at + width], ink[at - 1]];
      const isHeld = pass % 2 === 0 ? east & south & (north | west) : north & west & (east | south);
      return count >= 3 && count <= 6 && rises === 1 && !isHeld;
    });
    for (const at of spare) ink[at] = 0;
    inked = inked.filter((at) => ink[at]);
    idle = spare.length > 0 ? 0 : idle + 1;
  }
}

function penPath(glyph: Glyph): PenGlyph {
  const width = glyph.width + 2;
  const whole = new Uint8Array(width * (glyph.height + 2));
  for (let i = 0; i < glyph.ink.length; i++)
    whole[(Math.floor(i / glyph.width) + 1) * width + (i % glyph.width) + 1] = glyph.ink[i] > INK ? 1 : 0;
  const path = whole.slice();
  thin(path, width);
  const halfWidth = (at: number): number => {
    for (let reach = 1; ; reach++) {
      const slanted = Math.round(reach * Math.SQRT1_2);
      const probes = [reach, reach * width, slanted * (width + 1), slanted * (width - 1)];
      if (probes.some((offset) => !whole[at + offset] || !whole[at - offset])) return reach - 0.4;
    }
  };
  const points = [...path.keys()]
    .filter((at) => path[at])
    .flatMap((at) => [glyph.left + (at % width) - 0.5, glyph.top + Math.floor(at / width) - 0.5, halfWidth(at)]);
  return { points: Float32Array.from(points, (pixels) => pixels / SIZE), advance: glyph.advance / SIZE };
}

/** The shear that makes the tall letters stand upright. */
function slantOf(glyphs: Map<string, PenGlyph>): number {
  const points = [..."lhbdtkip"].map((letter) => glyphs.get(letter)?.points ?? []);
  const sharpness = (shear: number): number => {
    const columns = new Map<number, number>();
    points.forEach((path, letter) => {
      for (let i = 0; i < path.length; i += 3) {
        const column = 1000 * letter + Math.round(7 * (path[i] + shear * path[i + 1]));
        columns.set(column, (columns.get(column) ?? 0) + 1);
      }
    });
    return [...columns.values()].reduce((total, count) => total + count ** 2, 0);
  };
  return Array.from({ length: 30 }, (_, i) => 0.05 * i - 0.3).sort((a, b) => sharpness(b) - sharpness(a))[0];
}

function penFace(file: string, genre: Genre): PenFace {
  const face = new Face(readFileSync(file));
  const known = [...HAND_ALPHABET].filter((character) => face.has(character));
  const glyphs = new Map(known.map((character) => [character, penPath(face.glyph(character, SIZE))]));
  if (genre === "print") return { name: basename(file), genre, glyphs };
  // Stand the small letters upright between 0 and -1, so that those of different faces can be mixed.
  const rows = [..."acemnouvw"].map((letter) => (glyphs.get(letter) as PenGlyph).points.filter((_, i) => i % 3 === 1));
  const [top, foot] = [Math.min, Math.max].map((extreme) => median(rows.map((ys) => extreme(...ys))));
  const slant = slantOf(glyphs);
  for (const glyph of glyphs.values()) {
    const { points } = glyph;
    for (let i = 0; i < points.length; i += 3) {
      points[i] = (points[i] + slant * (points[i + 1] - (top + foot) / 2)) / (foot - top);
      points[i + 1] = (points[i + 1] - foot) / (foot - top);
    }
    glyph.advance /= foot - top;
  }
  return { name: basename(file), genre, glyphs };
}

/** The faces that `training/hands/fonts/install.sh` and `training/fonts/install.sh` install. */
export function fontFiles(): string[] {
  return FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => FONT_FILE.test(name))
      .map((name) => join(folder, name)),
  );
}

export function loadPenFaces(): PenFace[] {
  const files = fontFiles();
  return Object.entries(FAMILIES).flatMap(([genre, families]) =>
    families.split(/\s+/).map((family) => {
      const file = files.find((path) => new RegExp(`^${family}`).test(basename(path)));
      if (!file) throw new Error(`No font file matches ${family}`);
      return penFace(file, genre as Genre);
    }),
  );
}
