import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

/** Installing from a git URL builds everything again, so it starts first and the rest run beside it. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const isSlowest = ({ moduleId }: TestSpecification): number =>
      Number(moduleId.endsWith("package.test.ts"));
    return (await super.sort(files)).sort((a, b) => isSlowest(b) - isSlowest(a));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // The default leaves a processor idle, which on two is half of them.
    maxWorkers: "100%",
    sequence: { sequencer: SlowestFirst },
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // The tests run the built package as it is, without transforming it again.
    server: { deps: { external: [/[\\/]dist[\\/]/] } },
  },
});
