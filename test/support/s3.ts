import { randomUUID } from "node:crypto";
import {
  CreateBucketCommand,
  DeleteObjectCommand,
  GetObjectCommand,
  PutObjectCommand,
  paginateListObjectsV2,
  S3Client,
} from "@aws-sdk/client-s3";
import pMap from "p-map";
import { type Env, until } from "./galley.ts";
import { type Backend, freePort, type Program, type Server, startServer } from "./servers.ts";

const [KEY, SECRET] = ["galley-test", "galley-test-secret"];
export const CREDENTIALS: Env = { AWS_ACCESS_KEY_ID: KEY, AWS_SECRET_ACCESS_KEY: SECRET, AWS_REGION: "us-east-1" };

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";
process.env.AWS_EC2_METADATA_DISABLED = "true";

function minio(port: number): Program {
  const quiet = { MINIO_UPDATE: "off", MINIO_BROWSER: "off", MINIO_CALLHOME_ENABLE: "off" };
  return {
    ...{ conda: "minio-server", command: "minio", port },
    args: (host, data) => ["server", "--address", `${host}:${port}`, "--certs-dir", `${data}/certs`, `${data}/objects`],
    env: { MINIO_ROOT_USER: KEY, MINIO_ROOT_PASSWORD: SECRET, ...quiet },
  };
}

async function seaweedfs(port: number): Promise<Program> {
  const ports = [
    `-master.port=${await freePort()}`,
    `-volume.port=${await freePort()}`,
    `-filer.port=${await freePort()}`,
  ];
  const small = ["-master.volumeSizeLimitMB=64", "-volume.max=500", "-volume.preStopSeconds=0"];
  const alone = ["-ip=127.0.0.1", "-master.telemetry=false", "-master.peers=none", "-s3.port.iceberg=0"];
  return {
    ...{ conda: "seaweedfs", command: "weed", image: "chrislusf/seaweedfs:4.18", port },
    args: (host, data) => [
      "server",
      `-dir=${data}`,
      `-ip.bind=${host}`,
      "-s3",
      `-s3.port=${port}`,
      ...alone,
      ...ports,
      ...small,
    ],
    env: { ...CREDENTIALS, WEED_MASTER_VOLUME_GROWTH_COPY_1: "1" },
  };
}

/** A bucket of a test's own, reached without Galley's code. */
export class Bucket {
  readonly name = `test-${randomUUID()}`;
  readonly client: S3Client;

  constructor(endpoint: string) {
    this.client = new S3Client({
      endpoint,
      region: "us-east-1",
      forcePathStyle: true,
      credentials: { accessKeyId: KEY, secretAccessKey: SECRET },
      requestChecksumCalculation: "WHEN_REQUIRED",
      responseChecksumValidation: "WHEN_REQUIRED",
    });
  }

  uri(key: string): string {
    return `s3://${this.name}/${key}`;
  }

  async create(): Promise<this> {
    await this.client.send(new CreateBucketCommand({ Bucket: this.name }));
    return this;
  }

  async put(objects: Record<string, Uint8Array | string>): Promise<void> {
    const put = ([Key, Body]: [string, Uint8Array | string]): Promise<unknown> =>
      this.client.send(new PutObjectCommand({ Bucket: this.name, Key, Body: Buffer.from(Body) }));
    await pMap(Object.entries(objects), put, { concurrency: 8 });
  }

  async text(Key: string): Promise<string> {
    const { Body } = await this.client.send(new GetObjectCommand({ Bucket: this.name, Key }));
    return (await Body?.transformToString()) ?? "";
  }

  async remove(Key: string): Promise<void> {
    await this.client.send(new DeleteObjectCommand({ Bucket: this.name, Key }));
  }

  async keys(Prefix = ""): Promise<string[]> {
    const keys: string[] = [];
    for await (const page of paginateListObjectsV2({ client: this.client }, { Bucket: this.name, Prefix })) {
      keys.push(...(page.Contents ?? []).map(({ Key = "" }) => Key));
    }
    return keys.filter((key) => !key.includes("_galley/written/")).sort();
  }
}

export async function startS3(backend: Backend): Promise<Server & { endpoint: string }> {
  const port = await freePort();
  const server = await startServer(backend, backend === "processes" ? minio(port) : await seaweedfs(port));
  const endpoint = `http://127.0.0.1:${port}`;
  // SeaweedFS takes one write, and then stalls the next until its volumes are ready.
  const takesWrites = async (): Promise<boolean> => {
    if (backend === "processes" && !(await fetch(`${endpoint}/minio/health/cluster`)).ok) return false;
    const bucket = await new Bucket(endpoint).create();
    for (const key of ["first", "second"]) await bucket.put({ [key]: "ready?" });
    return true;
  };
  await until("the S3 server", () => takesWrites().catch(() => false), 120).catch(async (error) => {
    await server.stop();
    throw error;
  });
  return { ...server, endpoint };
}
