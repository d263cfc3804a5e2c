/**
 * Makes the files beside this one from rendered pages. No library of ours encodes JPEG 2000, so it needs OpenJPEG's
 * opj_compress: `npx tsx test/formats/jpeg2000/write.ts`.
 */
import { writeFileSync } from "node:fs";
import type { Sharp } from "@galley/formats/decode";
import { PageComposer } from "#core/learn/render/page";
import { ENGLISH, roman } from "../../pages/type-case.ts";
import { card, grey, picture } from "../files.ts";
import { compress } from "./compress.ts";

async function write(name: string, image: Sharp, ...flags: string[]): Promise<void> {
  writeFileSync(new URL(name, import.meta.url), await compress(image, name.slice(-3), "-I", ...flags));
}

function largePage(xHeight: number): Sharp {
  const page = new PageComposer(4000, 3600);
  page.paragraph(
    ENGLISH[0],
    { left: 200, right: 200 + 60 * xHeight, top: 200, bottom: 3400 },
    { face: roman, xHeight },
  );
  return grey(page.finish());
}

const small = card();
await write("grey.jp2", grey(small), "-r", "30");
await write(
  "colour-16-bit-tiled.jp2",
  picture(small).tint("#c96").toColourspace("rgb16"),
  "-r",
  "150",
  "-t",
  "256,256",
);
await write("bare.j2k", picture(small), "-r", "90");
await write(
  "white-on-transparent.jp2",
  picture(small)
    .linear(0, 255)
    .joinChannel(await grey(small).negate().png().toBuffer()),
  "-r",
  "120",
);
// Each order of packets, with what else changes how their headers are read.
const STYLES = {
  LRCP: "-r 60,30,15 -t 100,70 -TP R",
  RLCP: "-r 40,15 -c [32,32] -b 16,8 -M 4 -d 7,3",
  RPCL: "-r 50,25,10 -c [64,64],[32,32] -SOP -EPH -PLT -TLM -M 1",
  PCRL: "-r 30,15 -c [64,32],[32,32],[16,16] -t 130,90 -d 21,13 -T 5,2",
  CPRL: "-r 15 -c [32,32] -b 8,8 -TP C",
};
for (const [order, flags] of Object.entries(STYLES)) {
  const image = picture(small).extract({ left: 20, top: 30, width: 203, height: 115 }).tint("#c96");
  await write(`${order.toLowerCase()}.jp2`, image, "-p", order, "-n", "4", ...flags.split(" "));
}
await write("large-text.jp2", largePage(48), "-r", "700");
await write("small-text.jp2", largePage(18), "-r", "1400");
