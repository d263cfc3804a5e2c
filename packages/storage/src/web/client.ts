import { lookup } from "node:dns/promises";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { LookupFunction } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { createGunzip } from "node:zlib";
import { backoffMs } from "../backoff.ts";
import { isSourceFault, messageOf, ServiceError, SourceFailure } from "../errors.ts";
import { resolveReference } from "../sources/references.ts";
import { isPublicOnly, PUBLIC_ONLY } from "../store/location.ts";
import { checkPublicLiteral, isPublicAddress, onlyPublic } from "./addresses.ts";
import type { HostGate } from "./gate.ts";

const TRIES = 3;
const REDIRECTS = 10;
/** A longer Retry-After is waited out by the job, which then holds no place among the sources in hand. */
const LONGEST_REST_MS = 60_000;
/** A server that sends less than this is given up on, although it never falls silent. */
const SLOWEST_BYTES_A_SECOND = 8192;
const LASTING = /ENOTFOUND|CERT|SELF_SIGNED|UNABLE_TO_VERIFY|EPROTO/;

export interface Answer {
  status: number;
  headers: IncomingMessage["headers"];
  body: AsyncIterable<Buffer>;
  /** The address that answered, marked as public if it was. */
  location: string;
}

export interface Question<T> {
  method: "GET" | "HEAD";
  headers?: Record<string, string>;
  /** Gets any answer but a redirect or one that is worth another try. */
  take(answer: Answer): Promise<T>;
}

/** The server says that it is busy, or has failed in a way that may not last. */
class Setback extends Error {
  constructor(
    message: string,
    readonly busy = false,
  ) {
    super(message);
  }
}

const publicLookup: LookupFunction = (host, options, found) => {
  lookup(host, { ...options, all: true })
    .then((addresses) => onlyPublic(host, addresses))
    .then(
      (addresses) => (options.all ? found(null, addresses) : found(null, addresses[0].address, addresses[0].family)),
      (error) => found(error, ""),
    );
};

/** Retry-After is seconds or a date (RFC 9110, 10.2.3). */
function retryAfterMs(value = ""): number {
  return /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now() || 0;
}

export class WebClient {
  /** Connections that may be private are pooled apart, so that a guarded request never gets one. */
  private readonly agents = [{}, { lookup: publicLookup }].map((guard) => {
    const options = { keepAlive: true, timeout: 2000, ...guard };
    return { "http:": new http.Agent(options), "https:": new https.Agent(options) };
  });

  constructor(
    private readonly stallSeconds: number,
    private readonly gate: HostGate,
  ) {}

  /** @throws SourceFailure, or a passing ServiceError if the server keeps asking for time. */
  async ask<T>(uri: string, question: Question<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await this.follow(uri, question);
      } catch (error) {
        if (isSourceFault(error) || error instanceof ServiceError) throw error;
        const { code = "" } = error as NodeJS.ErrnoException;
        if (tries < TRIES && !LASTING.test(code)) {
          await sleep(backoffMs(tries));
          continue;
        }
        const message = `cannot fetch it from ${new URL(uri).host}: ${messageOf(error)}`;
        throw error instanceof Setback && error.busy
          ? new ServiceError(message, true)
          : new SourceFailure("unavailable", message);
      }
    }
  }

  private async follow<T>(uri: string, question: Question<T>): Promise<T> {
    for (let hops = 0, next = uri; hops <= REDIRECTS; hops++) {
      const at = next;
      const step = await this.gate.hold(new URL(at).host, () => this.send(at, question));
      if ("value" in step) return step.value;
      next = step.redirect;
    }
    throw new SourceFailure("refused", `the server redirected more than ${REDIRECTS} times`);
  }

  private async send<T>(uri: string, question: Question<T>): Promise<{ value: T } | { redirect: string }> {
    const { gate, stallSeconds } = this;
    const url = new URL(uri);
    const guarded = isPublicOnly(uri);
    if (guarded) checkPublicLiteral(url);
    for (let ms = await gate.restLeft(url.host); ms > 0; ms = await gate.restLeft(url.host)) {
      if (ms > LONGEST_REST_MS)
        throw new ServiceError(`${url.host} has asked for ${Math.ceil(ms / 1000)} s of rest`, true);
      await sleep(ms);
    }

    const request = (url.protocol === "https:" ? https : http).request(url, {
      method: question.method,
      headers: { "user-agent": "Galley (OCR for archives)", "accept-encoding": "identity", ...question.headers },
      agent: this.agents[Number(guarded)][url.protocol as "http:" | "https:"],
    });
    let response: IncomingMessage | undefined;
    const giveUp = (why: string): void => void (response ?? request).destroy(new Setback(why));
    const stall = setTimeout(() => giveUp(`no answer for ${stallSeconds} s`), stallSeconds * 1000);
    try {
      response = await new Promise<IncomingMessage>((resolve, reject) =>
        request.on("response", resolve).on("error", reject).end(),
      );
      const { statusCode: status = 0, headers, socket } = response.on("error", () => {});
      const isPublic = guarded || isPublicAddress(socket.remoteAddress ?? "");
      const location = url.href.replace(/#.*/, "") + (isPublic ? PUBLIC_ONLY : "");
      if ([301, 302, 303, 307, 308].includes(status) && headers.location)
        return { redirect: resolveReference(location, headers.location) };
      if (status === 429 || status === 503) {
        await gate.rest(url.host, Math.max(1000, retryAfterMs(headers["retry-after"])));
        throw new Setback(`it answered ${status}`, true);
      }
      if (status === 408 || (status >= 500 && status !== 501)) throw new Setback(`it answered ${status}`);

      const packed = headers["content-encoding"] === "gzip" && question.method === "GET";
      const stream = packed ? pipeline(response, createGunzip(), () => {}) : response;
      async function* body(): AsyncIterable<Buffer> {
        let deadline = Date.now() + 3000 * stallSeconds;
        for await (const chunk of stream) {
          stall.refresh();
          deadline += (1000 * chunk.length) / SLOWEST_BYTES_A_SECOND;
          if (Date.now() > deadline) throw new Setback("it sends too slowly");
          yield chunk;
        }
      }
      return { value: await question.take({ status, headers, body: body(), location }) };
    } finally {
      clearTimeout(stall);
      if (response?.complete || question.method === "HEAD") response?.resume();
      else request.destroy();
    }
  }
}
