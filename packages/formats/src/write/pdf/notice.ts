import { leastPdf } from "../../decode/pdf/least.ts";
import { PdfFile } from "../../decode/pdf/pdfium.ts";
import { render } from "../../decode/pdf/render.ts";
import type { PictureSheet } from "./picture-page.ts";
import { bitonalPicture } from "./pictures.ts";
import type { LayerLine } from "./text-layer.ts";

/** US Letter, in points, and Courier of 12 on it. */
const [WIDTH, HEIGHT, MARGIN, ADVANCE, LEADING] = [612, 792, 72, 7.2, 16];
const PIXELS_A_POINT = 2;

/** A page that keeps the place of a lost one, and says so. It is a picture, since PDF/A would want its font embedded. */
export async function noticeSheet(message: string): Promise<PictureSheet> {
  const rows = (message.replace(/[^ -~]/g, "?").match(/\S.{0,63}(?= |$)|\S{64}/g) ?? []).slice(0, 40);
  const shown = rows.map((row) => `<${Buffer.from(row).toString("hex")}> Tj T*`).join(" ");
  const content = `BT /F 12 Tf ${LEADING} TL ${MARGIN} ${HEIGHT - MARGIN} Td ${shown} ET`;
  const page = `/MediaBox[0 0 ${WIDTH} ${HEIGHT}]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier-Bold>>>>>>`;
  const file = new PdfFile(leastPdf(page, [["", Buffer.from(content)]]));
  const image = await file
    .usePage(1, (pdfium, page) => render(pdfium, page, PIXELS_A_POINT * WIDTH, PIXELS_A_POINT * HEIGHT))
    .finally(() => file.close());
  const lines = rows.map((row, i): LayerLine => {
    const y = MARGIN + i * LEADING;
    const words = [...row.matchAll(/\S+/g)].map(({ 0: text, index }): LayerLine["words"][number] => ({
      text,
      box: [MARGIN + index * ADVANCE, y - 9, text.length * ADVANCE, 12],
    }));
    return {
      words,
      baseline: [
        [MARGIN, y],
        [WIDTH, y],
      ],
    };
  });
  const picture = { ...(await bitonalPicture(image)), resolution: { dpi: 72 * PIXELS_A_POINT } };
  return { picture, text: { width: WIDTH, height: HEIGHT, lines, language: "en", rotation: 0 } };
}
