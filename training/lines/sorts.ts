/** Sets characters that a face lacks as printers did: from another face, or built up from smaller sorts. */
import type { Face } from "#core/learn/render/face";
import type { Run } from "#core/learn/render/typeset";
import type { Random } from "#core/numeric/random";
import { FRACTIONS, SUPERSCRIPTS } from "#core/recognise/alphabet";

/** The sort that stands for a mark above a letter. Letters among them are set small and raised. */
const MARKS: Record<string, string> = {
  "\u0300": "`",
  "\u0301": "´",
  "\u0302": "ˆ",
  "\u0303": "˜˜¯",
  "\u0308": "¨",
  "\u030a": "˚",
  "\u030c": "ˇ",
  "\u0364": "e",
  "\u0365": "i",
  "\u036c": "r",
};

/** The runs that print a text in the style of `run`, and the part of the text that could be printed. */
export function setText(
  run: Run,
  spare: (character: string) => Face | undefined,
  random: Random,
): { runs: Run[]; text: string } {
  const { face, xHeight, tracking = 0 } = run;
  const runs: Run[] = [];
  const back = (pixels: number): Run => ({ ...run, text: " ", space: -pixels / xHeight });
  const faceFor = (character: string): Face | undefined => (face.has(character) ? face : spare(character));
  const small = (digit: string, share: number, raise: number): Run => ({
    text: digit,
    face: faceFor(digit) ?? face,
    xHeight: Math.round(share * xHeight),
    raise,
  });
  const [raisedSize, raise] = [random.pick([0.55, 0.64, 0.73]), random.between(0.75, 1.3)];

  const set = (cluster: string): boolean => {
    const [letter, mark] = cluster.normalize("NFD");
    const isBuilt = !face.has(cluster[0]) || random.chance(0.5);
    if (SUPERSCRIPTS.includes(cluster) && isBuilt) runs.push(small(cluster.normalize("NFKC"), raisedSize, raise));
    else if (FRACTIONS.includes(cluster) && isBuilt) {
      const [above, , below] = cluster.normalize("NFKC");
      const stroke: Run = { ...run, face: faceFor("/") ?? face, text: "/", tracking: -0.17 };
      runs.push(small(above, 0.55, 1.2), back(0.15 * xHeight), stroke, small(below, 0.55, 0));
    } else if (cluster.length === 1 && face.has(cluster)) {
      const open = runs.at(-1);
      if (open?.face === face && open.tracking === run.tracking && open.xHeight === xHeight && open.text !== " ")
        open.text += cluster;
      else runs.push({ ...run, text: cluster });
    } else if (MARKS[mark] && face.has(letter) && /[acegmnopqrsuyz]/.test(letter)) {
      const sort = random.pick(MARKS[mark]);
      const above = /[a-z]/.test(sort) ? small(sort, 0.45, 2.5) : small(sort, 1, 0);
      const advance = face.glyph(letter, xHeight).advance;
      const own = above.face.glyph(sort, above.xHeight).advance;
      runs.push(
        { ...run, text: letter, tracking: 0 },
        back((advance + own) / 2),
        above,
        back((own - advance) / 2 - tracking * xHeight),
      );
    } else {
      const other = cluster.length === 1 ? spare(cluster) : undefined;
      if (!other) return false;
      runs.push({ ...run, text: cluster, face: other });
    }
    return true;
  };
  const text = (run.text.match(/\P{M}\p{M}?/gu) ?? []).filter(set).join("");
  return { runs, text };
}
