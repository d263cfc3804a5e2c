/** Real Redis and S3 servers on loopback: containers when a Docker engine answers, and conda-forge's programs if not. */
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Env } from "./galley.ts";

/** `processes` has MinIO for S3. The other two have SeaweedFS. */
const BACKENDS = ["containers", "processes", "seaweedfs"] as const;
export type Backend = (typeof BACKENDS)[number];

export interface Program {
  /** The conda-forge package that holds the command. */
  conda: string;
  command: string;
  image?: string;
  /** `host` is the address to listen on, and `data` an empty folder that outlives a restart. */
  args(host: string, data: string): string[];
  env?: Env;
  port: number;
  /** Files that it must find under the same path. */
  files?: string[];
}

export interface Server {
  /** Ends it as kill -9 does, keeping its data. */
  kill(): Promise<void>;
  restart(): Promise<void>;
  stop(): Promise<void>;
}

async function dockerAnswers(): Promise<boolean> {
  const sockets = ["/var/run", process.env.XDG_RUNTIME_DIR ?? "/run", join(homedir(), ".docker/run")];
  if (!process.env.DOCKER_HOST && !sockets.some((folder) => existsSync(join(folder, "docker.sock")))) return false;
  const { getContainerRuntimeClient } = await import("testcontainers");
  return getContainerRuntimeClient().then(Boolean, () => false);
}

export async function chooseBackend(): Promise<Backend> {
  const asked = process.env.GALLEY_TEST_SERVERS;
  if (!asked) return (await dockerAnswers()) ? "containers" : "processes";
  if (BACKENDS.includes(asked as Backend)) return asked as Backend;
  throw new Error(`GALLEY_TEST_SERVERS must be one of ${BACKENDS.join(", ")}`);
}

/** Gives the command's path, installing its package on first use. */
export function install({ conda, command }: Pick<Program, "conda" | "command">): string {
  const prefix = fileURLToPath(new URL(`../../.cache/servers/${conda}`, import.meta.url));
  const path = join(prefix, "bin", command);
  if (existsSync(path)) return path;
  try {
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "-c", "conda-forge", conda];
    execFileSync("micromamba", args, { stdio: ["ignore", "inherit", "inherit"] });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    throw new Error(
      "These tests need real Redis and S3 servers, and neither a Docker engine nor micromamba was found. " +
        "Start Docker, or install micromamba so that the servers can come from conda-forge.",
    );
  }
  return path;
}

const handedOut = new Set<number>();

/** A port below the range that the system gives to clients, so that it stays free while its server restarts. */
export async function freePort(): Promise<number> {
  for (;;) {
    const server = createServer().listen(10_000 + Math.floor(Math.random() * 10_000), "127.0.0.1");
    if (!(await once(server, "listening").then(Boolean, () => false))) continue;
    const { port } = server.address() as AddressInfo;
    await once(server.close(), "close");
    if (handedOut.has(port)) continue;
    handedOut.add(port);
    return port;
  }
}

async function asProcess(program: Program): Promise<Server> {
  const command = install(program);
  const data = await mkdtemp(join(tmpdir(), `galley-${program.command}-`));
  let end = async (): Promise<unknown> => undefined;
  const restart = async (): Promise<void> => {
    const env = { ...process.env, ...program.env };
    const child = spawn(command, program.args("127.0.0.1", data), { cwd: data, env, stdio: "ignore" });
    const exited = once(child, "exit");
    const kill = (): void => void child.kill("SIGKILL");
    process.once("exit", kill);
    end = () => {
      process.off("exit", kill);
      kill();
      return exited;
    };
    await once(child, "spawn");
  };
  await restart();
  const kill = async (): Promise<void> => void (await end());
  return { kill, restart, stop: () => kill().then(() => rm(data, { recursive: true, force: true })) };
}

async function asContainer({ image = "", args, env = {}, port, files = [] }: Program): Promise<Server> {
  const { GenericContainer, getContainerRuntimeClient } = await import("testcontainers");
  class OnLoopback extends GenericContainer {
    constructor() {
      super(image);
      // The same port inside and out, so that it survives a restart and a Cluster node can announce it.
      this.withExposedPorts({ container: port, host: port });
      this.hostConfig.PortBindings = { [`${port}/tcp`]: [{ HostIp: "127.0.0.1", HostPort: String(port) }] };
    }
  }
  const started = await new OnLoopback()
    .withCommand(args("0.0.0.0", "/data"))
    .withEnvironment(env)
    .withCopyFilesToContainer(files.map((file) => ({ source: file, target: file, mode: 0o644 })))
    .start();
  const container = (await getContainerRuntimeClient()).container.getById(started.getId());
  return {
    kill: () => container.kill().then(() => container.wait()),
    restart: () => container.start(),
    stop: async () => void (await started.stop()),
  };
}

export function startServer(backend: Backend, program: Program): Promise<Server> {
  return backend === "containers" ? asContainer(program) : asProcess(program);
}
