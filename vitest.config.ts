import { defineConfig } from "vitest/config";

const everyTest = { testTimeout: 120_000, hookTimeout: 300_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          ...everyTest,
          name: "local",
          include: ["{apps,packages,training,test}/**/*.test.ts"],
          exclude: ["**/node_modules/**", "test/fleet/**"],
        },
      },
      {
        test: {
          ...everyTest,
          name: "fleet",
          include: ["test/fleet/**/*.test.ts"],
          globalSetup: "test/support/global-setup.ts",
        },
      },
    ],
    // Most fleet tests wait on timers and other processes, so even two cores have room for a second file.
    maxWorkers: 2,
  },
});
