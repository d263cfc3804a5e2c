import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import {
  AbortMultipartUploadCommand,
  CompleteMultipartUploadCommand,
  CreateMultipartUploadCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  HeadObjectCommand,
  ListObjectsV2Command,
  type ListObjectsV2Output,
  PutObjectCommand,
  type S3Client,
  UploadPartCommand,
} from "@aws-sdk/client-s3";
import { allOf, type Bytes, checkBytes } from "@galley/formats";
import pRetry from "p-retry";
import { isPassing, TRIES } from "../backoff.ts";
import { isSourceFault, ServiceError } from "../errors.ts";
import { openFile } from "./folder.ts";
import { asFolder, splitS3 } from "./location.ts";
import { S3Clients } from "./s3-clients.ts";
import { type Access, classifyS3, isMissing } from "./s3-errors.ts";
import { spoolCopy } from "./spool.ts";
import type { Stamp, Store } from "./store.ts";

const CHECK_SECONDS = 4;
/** The slowest upload that does not count as stalled. The SDK does not report an upload's progress. */
const UPLOAD_BYTES_A_SECOND = 256 * 1024;

/** S3 takes 10,000 parts, so a file may have 160 GB. */
const PART_BYTES = 16 * 2 ** 20;

interface Attempt {
  client: S3Client;
  Bucket: string;
  Key: string;
  options: { abortSignal: AbortSignal };
  /** Starts the time limit afresh. */
  progress(): void;
}

function stampOf(bytes = 0, etag = ""): Stamp {
  return { bytes, revision: `${bytes}:${etag.replaceAll('"', "")}` };
}

/** `stallSeconds` is how long a request may go without progress: the SDK by itself would wait for ever. */
export function s3Store(stallSeconds: number): Store {
  const clients = new S3Clients();

  async function request<T>(
    access: Access,
    uri: string,
    send: (attempt: Attempt) => Promise<T>,
    { seconds = stallSeconds, retries = 2 } = {},
  ): Promise<T | undefined> {
    const { bucket, key } = splitS3(uri);
    const once = async (): Promise<T | undefined> => {
      const stall = new AbortController();
      const timer = setTimeout(() => stall.abort(), seconds * 1000);
      try {
        const progress = (): void => void timer.refresh();
        const attempt = { Bucket: bucket, Key: key, options: { abortSignal: stall.signal }, progress };
        return await clients.send(bucket, access, (client) => send({ client, ...attempt }));
      } catch (error) {
        if (isSourceFault(error) || error instanceof ServiceError) throw error;
        if (access === "read" && isMissing(error)) return undefined;
        throw classifyS3(
          stall.signal.aborted ? new Error(`no answer for ${Math.round(seconds)} s`) : error,
          access,
          uri,
        );
      } finally {
        clearTimeout(timer);
      }
    };
    const waits = { minTimeout: 100, maxTimeout: 30_000, randomize: true };
    return pRetry(once, { retries, ...waits, shouldRetry: ({ error }) => isPassing(error) });
  }

  function get<T>(
    uri: string,
    Range: string | undefined,
    consume: (body: AsyncIterable<Buffer>, stamp: Stamp) => Promise<T>,
  ): Promise<T | undefined> {
    return request("read", uri, async ({ client, Bucket, Key, options, progress }) => {
      const response = await client.send(new GetObjectCommand({ Bucket, Key, Range }), options);
      const body = response.Body as Readable;
      async function* watched(): AsyncIterable<Buffer> {
        for await (const chunk of body) {
          progress();
          yield chunk;
        }
      }
      try {
        return await consume(watched(), stampOf(response.ContentLength, response.ETag));
      } finally {
        // An unread body would keep its socket out of the pool.
        if (!body.readableEnded) body.destroy();
      }
    });
  }

  const patience = (bytes: number): { seconds: number } => ({ seconds: stallSeconds + bytes / UPLOAD_BYTES_A_SECOND });

  async function write(uri: string, body: Uint8Array | string, ContentType: string): Promise<void> {
    const Body = typeof body === "string" ? Buffer.from(body) : body;
    const send = ({ client, Bucket, Key, options }: Attempt): Promise<unknown> =>
      client.send(new PutObjectCommand({ Bucket, Key, Body, ContentType }), options);
    await request("write", uri, send, patience(Body.length));
  }

  async function writeInParts(uri: string, bytes: Bytes, ContentType: string): Promise<void> {
    const begun = await request("write", uri, ({ client, Bucket, Key, options }) =>
      client.send(new CreateMultipartUploadCommand({ Bucket, Key, ContentType, ChecksumAlgorithm: "CRC32" }), options),
    );
    const UploadId = begun?.UploadId;
    const Parts: { PartNumber: number; ETag?: string; ChecksumCRC32?: string }[] = [];
    try {
      for (let start = 0; start < bytes.length; start += PART_BYTES) {
        const [Body, PartNumber] = [bytes.subarray(start, start + PART_BYTES), Parts.length + 1];
        const part = { UploadId, PartNumber, Body, ChecksumAlgorithm: "CRC32" } as const;
        const sent = await request(
          "write",
          uri,
          ({ client, Bucket, Key, options }) => client.send(new UploadPartCommand({ Bucket, Key, ...part }), options),
          patience(Body.length),
        );
        Parts.push({ PartNumber, ETag: sent?.ETag, ChecksumCRC32: sent?.ChecksumCRC32 });
      }
      const send = ({ client, Bucket, Key, options }: Attempt): Promise<unknown> =>
        client.send(new CompleteMultipartUploadCommand({ Bucket, Key, UploadId, MultipartUpload: { Parts } }), options);
      await request("write", uri, send, patience(PART_BYTES));
    } catch (error) {
      // Abandoned parts are billed.
      await request("write", uri, ({ client, Bucket, Key, options }) =>
        client.send(new AbortMultipartUploadCommand({ Bucket, Key, UploadId }), options),
      ).catch(() => {});
      throw error;
    }
  }

  return {
    async check(folder) {
      const send = ({ client, Bucket, Key, options }: Attempt): Promise<unknown> =>
        client.send(new ListObjectsV2Command({ Bucket, Prefix: Key, MaxKeys: 1 }), options);
      await request("list", asFolder(folder), send, { seconds: CHECK_SECONDS, retries: 1 });
    },

    stat: (uri) =>
      request("read", uri, async ({ client, Bucket, Key, options }) => {
        const response = await client.send(new HeadObjectCommand({ Bucket, Key }), options);
        return stampOf(response.ContentLength, response.ETag);
      }),

    read: (uri, lastBytes) => get(uri, lastBytes ? `bytes=-${lastBytes}` : undefined, (body) => buffer(body)),

    range: (uri, start, length) => get(uri, `bytes=${start}-${start + length - 1}`, (body) => buffer(body)),

    localCopy: (uri) =>
      get(uri, undefined, async (body, stamp) => {
        checkBytes(stamp.bytes);
        return { ...(await spoolCopy(body)), ...stamp };
      }),

    write,

    async upload(uri, file, contentType) {
      const bytes = openFile(file);
      try {
        if (bytes.length > PART_BYTES) await writeInParts(uri, bytes, contentType);
        else await write(uri, allOf(bytes), contentType);
      } finally {
        bytes.close();
      }
    },

    async remove(uri) {
      await request("delete", uri, ({ client, Bucket, Key, options }) =>
        client.send(new DeleteObjectCommand({ Bucket, Key }), options),
      );
    },

    async *list(folder) {
      let ContinuationToken: string | undefined;
      do {
        const send = ({ client, Bucket, Key, options }: Attempt): Promise<ListObjectsV2Output> =>
          client.send(new ListObjectsV2Command({ Bucket, Prefix: Key, ContinuationToken }), options);
        // A listing that is under way is worth waiting for.
        const page = await request("list", asFolder(folder), send, ContinuationToken ? { retries: TRIES } : {});
        for (const { Key = "", Size, ETag } of page?.Contents ?? []) {
          // Consoles make an empty object to stand for a folder.
          if (Size || !Key.endsWith("/"))
            yield { uri: `s3://${splitS3(folder).bucket}/${Key}`, ...stampOf(Size, ETag) };
        }
        ContinuationToken = page?.IsTruncated ? page.NextContinuationToken : undefined;
      } while (ContinuationToken);
    },
  };
}
