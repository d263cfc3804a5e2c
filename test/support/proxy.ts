import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** Answer 503; say nothing; drop the connection; or pass on half of the answer and then drop it or fall silent. */
export const FAULTS = ["error", "stall", "reset", "cut", "half"] as const;
export type Fault = (typeof FAULTS)[number];

export interface Seen {
  method: string;
  /** Decoded, with the bucket and any query. */
  path: string;
  headers: IncomingHttpHeaders;
}

/** An answer of the proxy's own, for what only AWS says. */
export interface Refusal {
  status: number;
  code: string;
  headers?: Record<string, string>;
}

/** Stands on loopback between Galley and a real S3 server, counting requests and spoiling those it is told to. */
export class S3Proxy {
  readonly seen: Seen[] = [];
  faults = 0;
  spoil: (seen: Seen) => Fault | Refusal | undefined = () => undefined;
  /** Milliseconds for which a request is held back. */
  delay?: (request: IncomingMessage) => number;
  private readonly server = createServer((incoming, outgoing) => {
    const wait = this.delay?.(incoming);
    if (wait) setTimeout(() => this.handle(incoming, outgoing), wait);
    else this.handle(incoming, outgoing);
  });

  constructor(private readonly upstream: string) {}

  async listen(): Promise<string> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private handle(incoming: IncomingMessage, outgoing: ServerResponse): void {
    const { method = "", url = "", headers } = incoming;
    const seen = { method, path: decodeURIComponent(url), headers };
    this.seen.push(seen);
    const fault = this.spoil(seen);
    if (fault) this.faults++;
    const drop = (): void => void outgoing.destroy();
    if (fault === "stall") return;
    if (fault === "reset") {
      drop();
    } else if (fault === "error" || typeof fault === "object") {
      const { status, code, headers }: Refusal = fault === "error" ? { status: 503, code: "SlowDown" } : fault;
      incoming.resume();
      outgoing.writeHead(status, headers).end(`<Error><Code>${code}</Code><Message>Refused</Message></Error>`);
    } else {
      const onward = request(this.upstream, { method, path: url, headers }, (answer) => {
        outgoing.writeHead(answer.statusCode ?? 502, answer.headers);
        answer.on("error", drop);
        outgoing.on("close", () => answer.resume());
        if (!fault) return void answer.pipe(outgoing);
        answer.once("data", (start) =>
          outgoing.write(start.subarray(0, start.length >> 1), () => fault === "cut" && drop()),
        );
        // A write that took effect, and whose empty answer is lost.
        if (fault === "cut") answer.once("end", () => setImmediate(drop));
      });
      incoming.on("error", () => onward.destroy()).pipe(onward.on("error", drop));
    }
  }
}
