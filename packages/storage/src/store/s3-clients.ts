/** How each bucket is reached: in which region, and with or without a signature. */
import { createHash } from "node:crypto";
import { S3Client } from "@aws-sdk/client-s3";
import { type Access, isTurnedAway, regionOf } from "./s3-errors.ts";

interface Route {
  region: string;
  /** Whether the bucket was last read as a public one. */
  unsigned: boolean;
}

interface Request {
  method: string;
  headers: Record<string, string>;
  body?: unknown;
}

async function configured(): Promise<{ region: string; endpoint?: string }> {
  // The SDK is pinned, so its notice about later releases is noise, and it is not JSON like a worker's log.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  const { config } = new S3Client({});
  return {
    region: await config.region().catch(() => process.env.AWS_DEFAULT_REGION || "us-east-1"),
    // From the variables, the profile's endpoint_url or its services section.
    endpoint: await config.serviceConfiguredEndpoint?.(),
  };
}

function connect({ region, unsigned }: Route, endpoint: string | undefined): S3Client {
  const client = new S3Client({
    region,
    // The SDK's retries stop at the headers. Ours cover the body too.
    maxAttempts: 1,
    requestHandler: { httpAgent: { maxSockets: 512 }, httpsAgent: { maxSockets: 512 } },
    // Other servers seldom have a DNS name for each bucket, and not all know the newer checksums.
    ...(endpoint && {
      endpoint,
      forcePathStyle: true,
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
    }),
    ...(unsigned && {
      credentials: { accessKeyId: "", secretAccessKey: "" },
      signer: { sign: async (request) => request },
    }),
  });
  const pays = !unsigned && process.env.AWS_REQUEST_PAYER?.toLowerCase() === "requester";
  client.middlewareStack.add(
    (next) => (args) => {
      const { method, headers, body } = args.request as Request;
      if (pays) headers["x-amz-request-payer"] = "requester";
      // Every server knows this checksum, and Object Lock refuses a PUT that has none.
      if (endpoint && method === "PUT" && body instanceof Uint8Array)
        headers["content-md5"] = createHash("md5").update(body).digest("base64");
      return next(args);
    },
    { step: "build" },
  );
  return client;
}

export class S3Clients {
  private settings?: ReturnType<typeof configured>;
  private readonly routes = new Map<string, Route>();
  private readonly clients = new Map<string, S3Client>();

  /** Sends by the way that last worked for this bucket. A reader who is turned away tries the other way too. */
  async send<T>(bucket: string, access: Access, send: (client: S3Client) => Promise<T>): Promise<T> {
    this.settings ??= configured();
    const { region, endpoint } = await this.settings;
    const route = this.routes.get(bucket) ?? { region, unsigned: false };
    this.routes.set(bucket, route);
    const by = async (unsigned: boolean, redirected = false): Promise<T> => {
      try {
        return await send(this.client({ region: route.region, unsigned }, endpoint));
      } catch (error) {
        const actual = regionOf(error);
        if (!actual || redirected) throw error;
        route.region = actual;
        return by(unsigned, true);
      }
    };
    if (access === "write" || access === "delete") return by(false);

    const { unsigned } = route;
    try {
      return await by(unsigned);
    } catch (first) {
      if (!isTurnedAway(first)) throw first;
      const value = await by(!unsigned).catch((second) => {
        // The signed request's error is the one that says what to mend.
        throw unsigned ? second : first;
      });
      route.unsigned = !unsigned;
      return value;
    }
  }

  private client(route: Route, endpoint: string | undefined): S3Client {
    const key = JSON.stringify(route);
    const client = this.clients.get(key) ?? connect(route, endpoint);
    this.clients.set(key, client);
    return client;
  }
}
