/** The least PDF of one page, for having PDFium draw something. Its streams are objects 4 and up, the content first. */
export function leastPdf(page: string, streams: [entries: string, data: Buffer][]): Buffer {
  const parts: Buffer[] = [];
  let [length, table] = [0, "0000000000 65535 f \n"];
  const add = (...pieces: (string | Buffer)[]): void => {
    for (const piece of pieces)
      length += parts[parts.push(typeof piece === "string" ? Buffer.from(piece, "latin1") : piece) - 1].length;
  };
  const objects = [
    ["<</Type/Catalog/Pages 2 0 R>>"],
    ["<</Type/Pages/Kids[3 0 R]/Count 1>>"],
    [`<</Type/Page/Parent 2 0 R/Contents 4 0 R${page}>>`],
    ...streams.map(([entries, data]) => [`<<${entries}/Length ${data.length}>>stream\n`, data, "\nendstream "]),
  ];
  add("%PDF-1.5\n");
  for (const [i, pieces] of objects.entries()) {
    table += `${String(length).padStart(10, "0")} 00000 n \n`;
    add(`${i + 1} 0 obj`, ...pieces, "endobj\n");
  }
  const size = objects.length + 1;
  add(`xref\n0 ${size}\n${table}trailer<</Size ${size}/Root 1 0 R>>\nstartxref\n${length}\n%%EOF\n`);
  return Buffer.concat(parts);
}
