import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The default leaves a processor idle, which on two is half of them.
    maxWorkers: "100%",
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The tests run the built package as it is, without transforming it again.
    server: { deps: { external: [/[\\/]dist[\\/]/] } },
  },
});
