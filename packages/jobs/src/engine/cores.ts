import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** The cores that this process may use. Node 20 counts the host's, whatever a container's CPU quota is. */
export function usableCores(root = "/", cores: number = availableParallelism()): number {
  const cgroups = join(root, "sys/fs/cgroup");
  // Version 1 keeps quota and period in two files; version 2 keeps them in one, at each level of the tree.
  const limits = [["cpu.cfs_quota_us", "cpu.cfs_period_us"].map((file) => readOrEmpty(join(cgroups, "cpu", file)))];
  const levels = (/^0::(.*)$/m.exec(readOrEmpty(join(root, "proc/self/cgroup")))?.[1] ?? "").split("/");
  for (let depth = 1; depth <= levels.length; depth++) {
    limits.push(readOrEmpty(join(cgroups, ...levels.slice(0, depth), "cpu.max")).split(" "));
  }
  const quotas = limits.map(([quota, period]) => Number(quota) / Number(period)).filter((quota) => quota > 0);
  return Math.min(cores, ...quotas.map(Math.ceil));
}
