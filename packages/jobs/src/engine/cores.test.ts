import { expect, test } from "vitest";
import { folderWith } from "../../../../test/support/fixtures.ts";
import { usableCores } from "./cores.ts";

test.each([
  ["no control groups", {}, 64],
  ["no quota", { "sys/fs/cgroup/cpu.max": "max 100000\n" }, 64],
  ["a container's quota", { "proc/self/cgroup": "0::/\n", "sys/fs/cgroup/cpu.max": "150000 100000\n" }, 2],
  ["a quota above this group", { "proc/self/cgroup": "0::/a/b\n", "sys/fs/cgroup/a/cpu.max": "400000 100000\n" }, 4],
  [
    "version 1",
    { "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "50000\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" },
    1,
  ],
  [
    "version 1, no quota",
    { "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n", "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n" },
    64,
  ],
])("%s", async (_, files, cores) => {
  expect(usableCores(await folderWith(files), 64)).toBe(cores);
});
