import { createHash, randomUUID } from "node:crypto";
import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { checkBytes } from "@galley/formats";
import { SourceFailure } from "../errors.ts";
import { spoolCopy } from "../store/spool.ts";
import type { LocalCopy, Sources, Stamp } from "../store/store.ts";
import { type Answer, WebClient } from "./client.ts";
import { type HostGate, localGate } from "./gate.ts";

/** Gives false for a missing file. */
function isThere({ status }: Answer): boolean {
  if (status === 404 || status === 410) return false;
  if (status >= 200 && status < 300) return true;
  throw new SourceFailure(status === 401 || status === 403 ? "denied" : "refused", `the server answered ${status}`);
}

/** It leaves out the size, which a server that makes images on demand does not know beforehand. */
function revisionOf({ headers }: Answer): string | undefined {
  if (headers.etag) return `etag:${headers.etag}`;
  return headers["last-modified"] && `modified:${headers["last-modified"]}`;
}

function unlessChanged(known = ""): Record<string, string> {
  const [, kind, value] = /^(etag|modified):(.*)/.exec(known) ?? [];
  return kind ? { [kind === "etag" ? "if-none-match" : "if-modified-since"]: value } : {};
}

async function download(answer: Answer): Promise<LocalCopy | undefined> {
  if (!isThere(answer)) return undefined;
  checkBytes(Number(answer.headers["content-length"] ?? 0));
  const digest = createHash("sha256");
  const revision = revisionOf(answer);
  const copy = await spoolCopy(answer.body, (bytes, chunk) => {
    checkBytes(bytes);
    if (!revision) digest.update(chunk);
  });
  return { ...copy, revision: revision ?? `sha256:${digest.digest("hex").slice(0, 16)}`, location: answer.location };
}

export function webSources(stallSeconds: number, gate: HostGate = localGate()): Sources {
  const client = new WebClient(stallSeconds, gate);
  const localCopy: Sources["localCopy"] = (uri) => client.ask(uri, { method: "GET", take: download });
  return {
    async stat(uri, known) {
      const take = async (answer: Answer): Promise<Stamp | undefined> => {
        const { status, headers } = answer;
        if (status !== 304 && !isThere(answer)) return undefined;
        return {
          bytes: Number(headers["content-length"] ?? 0),
          // Without a validator, only a download can show that the file is the same.
          revision: (status === 304 ? known : revisionOf(answer)) ?? `unknown:${randomUUID()}`,
          type: headers["content-type"],
          hasRanges: headers["accept-ranges"] === "bytes",
        };
      };
      const headers = unlessChanged(known);
      const head = (answer: Answer): Promise<Stamp | undefined> => take(answer).catch(() => undefined);
      // Not every server knows HEAD. The GET is broken off after its headers.
      return (
        (await client.ask(uri, { method: "HEAD", headers, take: head })) ??
        client.ask(uri, { method: "GET", headers, take })
      );
    },

    async read(uri, lastBytes) {
      const copy = await localCopy(uri);
      const body = copy && (await readFile(copy.path).finally(copy.release));
      return lastBytes ? body?.subarray(-lastBytes) : body;
    },

    localCopy,

    range: (uri, start, length) =>
      client.ask(uri, {
        method: "GET",
        headers: { range: `bytes=${start}-${start + length - 1}` },
        async take(answer) {
          if (!isThere(answer)) return undefined;
          if (answer.status === 206 && Number(answer.headers["content-length"]) <= length) return buffer(answer.body);
          throw new SourceFailure("refused", "the server offers ranges, and does not send the one asked for");
        },
      }),
  };
}
