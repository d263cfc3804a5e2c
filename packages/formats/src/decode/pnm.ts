/** PBM, PGM and PPM, raw or plain, which sharp does not read. Each image of a file is a page, and becomes a TIFF. */
import type { Bytes } from "../bytes.ts";
import { cut, damaged } from "../errors.ts";
import { checkPageBytes, checkPages, checkPixels } from "./limits.ts";
import { plainTiff } from "./tiff-page.ts";

const GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const HEADER = new RegExp(String.raw`^\s*P(?:([14])|([2356]))${GAP}(\d+)${GAP}(\d+)`);
const MOST = new RegExp(String.raw`^${GAP}(\d+)`);

/** The numbers of a plain file, as a raw one would hold them. */
function parsePlain(text: Buffer, count: number, size: number, isBits: boolean): Buffer {
  const samples = Buffer.alloc(count * size);
  let found = 0;
  for (let at = 0, value = -1; at <= text.length && found < count; at++) {
    const digit = text[at] - 48;
    const isDigit = digit >= 0 && digit <= 9;
    if (isDigit) value = 10 * Math.max(0, value) + digit;
    if (value >= 0 && (isBits || !isDigit)) {
      samples.writeUIntBE(Math.min(value, 256 ** size - 1), size * found++, size);
      value = -1;
    }
    if (text[at] === 35) while (at < text.length && text[at] !== 10) at++;
  }
  if (found < count) throw cut("the PNM has too few pixels");
  return samples;
}

function stretched(samples: Buffer, most: number): Buffer {
  if (most === 255 || most === 65535) return samples;
  if (most < 255) return samples.map((value) => Math.min(255, (value * 255) / most + 0.5)) as Buffer;
  const wide = Buffer.allocUnsafe(samples.length);
  for (let at = 0; at < wide.length; at += 2)
    wide.writeUInt16BE(Math.min(65535, (samples.readUInt16BE(at) * 65535) / most), at);
  return wide;
}

export function pnmPages(bytes: Bytes): (() => Buffer)[] {
  const pages: (() => Buffer)[] = [];
  for (let offset = 0; offset < bytes.length; ) {
    const head = bytes.subarray(offset, offset + 4096).toString("latin1");
    const header = HEADER.exec(head);
    if (!header && pages.length > 0 && !/^\s*P\d/.test(head)) break;
    const range = header?.[1] ? ["", "1"] : header && MOST.exec(head.slice(header[0].length));
    if (!header || !range) throw damaged("the PNM's header cannot be read");
    const [kind, width, height, most] = [header[1] ?? header[2], header[3], header[4], range[1]].map(Number);
    if (!(width && height && most && most < 65536)) throw damaged("the PNM's header cannot be read");
    checkPixels(width, height);
    const [bands, size] = [kind % 3 ? 1 : 3, most > 255 ? 2 : 1];
    const start = offset + header[0].length + range[0].length + 1;
    // A plain file holds one image.
    const end = kind < 4 ? bytes.length : start + height * (kind === 4 ? Math.ceil(width / 8) : width * bands * size);
    checkPages(
      pages.push(() => {
        if (end > bytes.length) throw cut("the PNM has too few pixels");
        checkPageBytes(end - start);
        const data = bytes.subarray(start, end);
        if (kind === 4) return plainTiff(data, width, height, { bitsPerSample: [1], photometric: [0] });
        const samples = kind < 4 ? parsePlain(data, width * height * bands, size, kind === 1) : data;
        const tones = { bitsPerSample: Array(bands).fill(8 * size), samplesPerPixel: [bands] };
        return plainTiff(stretched(samples, most), width, height, {
          ...tones,
          photometric: [kind === 1 ? 0 : bands === 1 ? 1 : 2],
        });
      }),
    );
    offset = end;
  }
  return pages;
}
