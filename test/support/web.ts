/** A web server on loopback, and the documents and packages that tests serve from it. */
import { hash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Uint8ArrayReader, Uint8ArrayWriter, ZipWriter } from "@zip.js/zip.js";
import { pack } from "tar-stream";

export type Files = Record<string, Uint8Array | string>;

export class WebServer {
  url = "";
  files: Files = {};
  /** The paths of which a body was sent. */
  readonly sent: string[] = [];
  mostAtOnce = 0;
  delayMs = 0;
  /** Gives true when it has dealt with the request. */
  intercept: (request: IncomingMessage, response: ServerResponse) => unknown = () => false;
  private atOnce = 0;
  private readonly server = createServer((request, response) => this.answer(request, response));

  async listen(): Promise<this> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (this.intercept(request, response)) return;
    this.mostAtOnce = Math.max(this.mostAtOnce, ++this.atOnce);
    if (this.delayMs) await sleep(this.delayMs);
    this.atOnce--;
    const path = decodeURIComponent(request.url as string);
    if (this.files[path] === undefined) return response.writeHead(404).end();
    const whole = Buffer.from(this.files[path]);
    const etag = `"${whole.length}-${hash("md5", whole.subarray(0, 2 ** 20))}"`;
    if (request.headers["if-none-match"] === etag) return response.writeHead(304).end();
    const [, from, to] = /bytes=(\d+)-(\d+)/.exec(request.headers.range ?? "") ?? [];
    const body = from ? whole.subarray(Number(from), Number(to) + 1) : whole;
    const type = whole[1] === 0x50 ? "image/png" : "application/octet-stream";
    if (request.method === "GET") this.sent.push(path);
    const headers = { etag, "content-length": body.length, "content-type": type, "accept-ranges": "bytes" };
    return response.writeHead(from ? 206 : 200, headers).end(body);
  }
}

export async function zipOf(files: Files, options = {}): Promise<Buffer> {
  const writer = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, ...options });
  for (const [name, body] of Object.entries(files))
    await writer.add(name, new Uint8ArrayReader(new Uint8Array(Buffer.from(body))));
  return Buffer.from(await writer.close());
}

export function tarOf(files: Files, links: Record<string, string> = {}): Promise<Buffer> {
  const tar = pack();
  for (const [name, body] of Object.entries(files)) tar.entry({ name }, Buffer.from(body));
  for (const [name, linkname] of Object.entries(links)) tar.entry({ name, type: "symlink", linkname });
  tar.finalize();
  return buffer(tar as unknown as AsyncIterable<Buffer>);
}

/** A Presentation 3 manifest whose canvases are 1400 x 260, and labelled "p. 1" and so on. */
export function manifestOf(images: string[], id = "https://example.org/book"): string {
  const items = images.map((image, i) => ({
    ...{ id: `${id}/canvas/${i + 1}`, type: "Canvas", label: { none: [`p. ${i + 1}`] }, width: 1400, height: 260 },
    items: [{ type: "AnnotationPage", items: [{ motivation: "painting", body: { id: image, type: "Image" } }] }],
  }));
  return JSON.stringify({ id, type: "Manifest", label: { en: ["A book"] }, items });
}

/** A METS file whose pages are labelled "p. 1" and so on, and whose file section is in another order. */
export function metsOf(images: string[]): string {
  const files = images.map(
    (href, i) => `<m:file ID="f${i}" MIMETYPE="image/png"><m:FLocat x:href="${href}"/></m:file>`,
  );
  const pages = images.map(
    (_, i) => `<m:div TYPE="page" ORDER="${i + 1}" ORDERLABEL="p. ${i + 1}"><m:fptr FILEID="f${i}"/></m:div>`,
  );
  return `<m:mets xmlns:m="http://www.loc.gov/METS/" xmlns:x="http://www.w3.org/1999/xlink" LABEL="A book">
    <m:fileSec><m:fileGrp>${files.reverse().join("")}</m:fileGrp></m:fileSec>
    <m:structMap TYPE="PHYSICAL"><m:div>${pages.reverse().join("")}</m:div></m:structMap></m:mets>`;
}
