/** Gathers what training needs into one small folder: `prepare.ts CORPUS CLONES [texts|scans|faces]...`. */
import { prepareFaces } from "./prepare/faces.ts";
import { prepareScans } from "./prepare/scans.ts";
import { prepareTexts } from "./prepare/texts.ts";

const [corpus, clones, ...parts] = process.argv.slice(2);
const isWanted = (part: string): boolean => parts.length === 0 || parts.includes(part);
if (isWanted("texts")) prepareTexts(corpus, clones);
if (isWanted("scans")) await prepareScans(corpus, clones);
if (isWanted("faces")) prepareFaces();
